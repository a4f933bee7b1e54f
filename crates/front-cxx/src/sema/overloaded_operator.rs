//! Operators with an operand of class or enumeration type, where functions compete with the built-in forms.

use smallvec::SmallVec;
use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind as T;

use super::conversion::Conversion;
use super::lookup::Want;
use super::operator::{Operation, operation};
use super::overload::{Callee, Candidate, Candidates, Choice, Request};
use super::{Checked, Sema, fail};
use crate::entity::{Entity, Flags, FunctionId, Traits};
use crate::names;
use crate::options::Standard;
use crate::syntax::Pos;
use crate::tree::{BinaryOp, Category, Kind, Node};
use crate::types::Type;

type TypeList = SmallVec<[Type; 4]>;
/// The parameter types of the built-in forms of an operator that could apply. A unary one has `void` second.
type Forms = SmallVec<[[Type; 2]; 4]>;

/// What overload resolution makes of an operator.
enum Outcome<'a> {
    Called(Node<'a>),
    /// The built-in operator applies, to these operands.
    Builtin(SmallVec<[Node<'a>; 2]>),
}

impl<'a> Sema<'a> {
    pub(super) fn overloaded_binary(
        &mut self,
        operator: T,
        left: Node<'a>,
        right: Node<'a>,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        if operator == T::Equal
            && let Some(class) = self.types.class(left.ty)
        {
            self.complete_class(class, pos)?;
            let is_plain = !self.classes[class].traits.contains(Traits::COMPLEX_ASSIGNMENT);
            if is_plain && right.ty.is(left.ty) && !left.ty.is_const() {
                return Ok(self.assign_bytes(left, right, pos));
            }
            return self.call_member(left, names::OPERATOR_ASSIGN, &[right], pos).map(|call| self.right_first(call));
        }
        if operator == T::BangEqual
            && self.options.standard >= Standard::Cxx20
            && self.called_comparison(T::BangEqual, left, right, pos).is_none()
            && let Some(equal) = self.called_comparison(T::EqualEqual, left, right, pos)
        {
            return self.builtin_prefix(T::Bang, equal, pos);
        }
        let name = if operator == T::OpenBracket { Some(names::OPERATOR_INDEX) } else { names::of_operator(operator) };
        let Some(name) = name.filter(|_| operator != T::Equal) else {
            return self.builtin_binary(operator, left, right, pos);
        };
        match self.resolve_operator(name, &[left, right], pos, |sema| sema.binary_forms(operator, left, right))? {
            Outcome::Called(call) if matches!(operation(operator), Operation::Compound(_)) => {
                Ok(self.right_first(call))
            }
            Outcome::Called(call) => Ok(call),
            Outcome::Builtin(operands) => self.builtin_binary(operator, operands[0], operands[1], pos),
        }
    }

    /// The call of an operator function that a comparison is, if it is one. In C++20, `==` stands in for a missing `!=`.
    fn called_comparison(&mut self, operator: T, left: Node<'a>, right: Node<'a>, pos: Pos) -> Option<Node<'a>> {
        let (name, forms) = (names::of_operator(operator)?, |sema: &mut Self| sema.binary_forms(operator, left, right));
        match self.quietly(|sema| sema.resolve_operator(name, &[left, right], pos, forms))? {
            Outcome::Called(call) => Some(call),
            Outcome::Builtin(_) => None,
        }
    }

    /// An assignment evaluates its right operand first, even when it is a call.
    fn right_first(&self, call: Node<'a>) -> Node<'a> {
        match call.kind {
            Kind::Deref(pointer) => self.node(Kind::Deref(self.right_first(pointer)), call.ty, call.category, call.pos),
            Kind::Call(..) | Kind::CallVirtual(..) => self.value(Kind::Reversed(call), call.ty, call.pos),
            _ => call,
        }
    }

    /// The trivial assignment of one object of a class to another.
    pub(super) fn assign_bytes(&mut self, target: Node<'a>, source: Node<'a>, pos: Pos) -> Node<'a> {
        self.mark_variables(target, Flags::REASSIGNED);
        let value =
            if source.is_prvalue() { source } else { self.value(Kind::Load(source), target.ty.unqualified(), pos) };
        self.node(Kind::Assign(self.materialize(target), value), target.ty, Category::Lvalue, pos)
    }

    /// A postfix operator has a second operand, which is 0.
    pub(super) fn overloaded_unary(&mut self, operator: T, operands: &[Node<'a>], pos: Pos) -> Checked<Node<'a>> {
        let Some(name) = names::of_operator(operator) else { return self.invalid_operand(operator, operands[0], pos) };
        let second = operands.get(1).map_or(Type::VOID, |zero| zero.ty);
        let forms =
            |sema: &mut Self| Ok(sema.unary_forms(operator, operands[0])?.into_iter().map(|ty| [ty, second]).collect());
        match self.resolve_operator(name, operands, pos, forms)? {
            Outcome::Called(call) => Ok(call),
            Outcome::Builtin(converted) if operands.len() == 2 => {
                self.step(operator, converted[0], Category::Prvalue, pos)
            }
            Outcome::Builtin(converted) => self.builtin_prefix(operator, converted[0], pos),
        }
    }

    fn resolve_operator(
        &mut self,
        name: Symbol,
        operands: &[Node<'a>],
        pos: Pos,
        forms: impl FnOnce(&mut Self) -> Checked<Forms>,
    ) -> Checked<Outcome<'a>> {
        let mut candidates = Candidates::new();
        if let Some(class) = self.types.class(operands[0].ty)
            && self.try_to_complete(class, pos)?
            && let Some(Entity::Functions(members)) = self.lookup_member(class, name, pos)?
        {
            let request = Request { object: Some(operands[0]), ..Request::new(&operands[1..], pos) };
            members.iter().for_each(|&member| self.add_candidate(&mut candidates, member, &request));
        }
        let has_class = operands.iter().any(|operand| self.types.is_class(operand.ty));
        if name != names::OPERATOR_INDEX {
            for function in self.free_operators(name, operands, pos)? {
                if has_class || self.takes_enumeration(function, operands) {
                    self.add_candidate(&mut candidates, function, &Request::new(operands, pos));
                }
            }
        }
        // A built-in form must convert each class, so it loses to a function that takes every operand as it is.
        let is_exact = |candidate: &Candidate| candidate.conversions.iter().all(Conversion::is_exact);
        let has_rivals = if has_class { !candidates.iter().any(is_exact) } else { !candidates.is_empty() };
        if has_rivals {
            let forms = forms(self)?;
            self.add_builtin_candidates(&mut candidates, &forms, operands);
        }
        Ok(match self.choose(&candidates, operands.len()) {
            Choice::None => Outcome::Builtin(SmallVec::from_slice(operands)),
            Choice::Best(Callee::Builtin(form)) => {
                let converted = operands.iter().zip(form).map(|(&operand, ty)| self.builtin_operand(operand, ty));
                Outcome::Builtin(converted.collect::<Checked<_>>()?)
            }
            Choice::Best(Callee::Function(function)) if self.functions[function].class.is_some() => {
                Outcome::Called(self.call_function(function, Some(operands[0]), &operands[1..], pos)?)
            }
            Choice::Best(Callee::Function(function)) => {
                Outcome::Called(self.call_function(function, None, operands, pos)?)
            }
            Choice::Ambiguous => return Err(self.report_ambiguity(name, operands, &candidates, pos)),
        })
    }

    fn builtin_operand(&mut self, operand: Node<'a>, ty: Type) -> Checked<Node<'a>> {
        if !self.types.is_class(operand.ty) {
            return Ok(operand);
        }
        let converted = self.direct_initialize(ty, &[operand], operand.pos)?;
        Ok(if self.types.is_reference(ty) { self.deref(converted, Category::Lvalue) } else { converted })
    }

    /// The operator functions that are not members. Lookup of those passes over classes.
    fn free_operators(&mut self, name: Symbol, operands: &[Node<'a>], pos: Pos) -> Checked<SmallVec<[FunctionId; 16]>> {
        let mut functions = SmallVec::new();
        let mut scope = self.scope;
        while let Some(Entity::Functions(found)) =
            self.in_scope(scope, |sema| sema.quietly(|sema| sema.lookup(name, pos, Want::Any))).flatten()
        {
            if self.functions[found[0]].class.is_none() || self.is_namespace(scope) {
                functions.extend_from_slice(found);
                break;
            }
            scope = self.enclosing_namespace(scope);
        }
        self.add_associated_functions(name, pos, operands, &mut functions);
        Ok(functions)
    }

    /// With no operand of class type, only functions written for the enumeration are candidates.
    fn takes_enumeration(&self, function: FunctionId, operands: &[Node<'a>]) -> bool {
        self.signature(function).parameters.iter().zip(operands).any(|(&parameter, operand)| {
            let parameter = self.types.without_reference(parameter);
            self.types.is_enum(operand.ty) && (parameter.is(operand.ty) || self.types.is_dependent(parameter))
        })
    }

    /// The types that an operand can have once it is converted, as references where it can be assigned to.
    fn operand_types(&mut self, operand: Node<'a>) -> Checked<TypeList> {
        if self.types.is_class(operand.ty) {
            return self.conversion_targets(operand);
        }
        Ok(SmallVec::from_slice(&[if operand.is_lvalue() { self.types.reference(operand.ty) } else { operand.ty }]))
    }

    /// The promoted arithmetic types, and the other scalar types, among those of an operand.
    fn value_types(&mut self, operand: Node<'a>) -> Checked<(TypeList, TypeList)> {
        let (mut arithmetic, mut others) = (TypeList::new(), TypeList::new());
        for ty in self.operand_types(operand)? {
            let ty = self.types.decayed(self.types.without_reference(ty));
            let promoted = self.promoted(ty);
            if promoted.is_arithmetic() && !arithmetic.contains(&promoted) {
                arithmetic.push(promoted);
            }
            if !ty.is_arithmetic() && !self.types.is_class(ty) && ty != Type::UNRESOLVED && !others.contains(&ty) {
                others.push(ty);
            }
        }
        Ok((arithmetic, others))
    }

    fn assignable_types(&mut self, operand: Node<'a>) -> Checked<TypeList> {
        let mut types = self.operand_types(operand)?;
        types.retain(|ty| {
            self.types
                .referent(*ty)
                .is_some_and(|it| !it.is_const() && (it.is_arithmetic() || self.types.is_pointer(it)))
        });
        Ok(types)
    }

    fn unary_forms(&mut self, operator: T, operand: Node<'a>) -> Checked<TypeList> {
        let (mut arithmetic, mut pointers) = self.value_types(operand)?;
        pointers.retain(|ty| self.types.is_pointer(*ty));
        match operator {
            T::PlusPlus | T::MinusMinus => return self.assignable_types(operand),
            T::Star => return Ok(pointers),
            T::Plus => arithmetic.extend(pointers),
            T::Tilde => arithmetic.retain(|ty| ty.is_integer()),
            T::Minus => {}
            // `!` falls back on the contextual conversion, and `&` on the object itself.
            _ => arithmetic.clear(),
        }
        Ok(arithmetic)
    }

    fn binary_forms(&mut self, operator: T, left: Node<'a>, right: Node<'a>) -> Checked<Forms> {
        let (mut lefts, left_others) = self.value_types(left)?;
        let (mut rights, right_others) = self.value_types(right)?;
        let pointers =
            |all: &TypeList| all.iter().copied().filter(|&ty| self.types.is_pointer(ty)).collect::<TypeList>();
        let (left_pointers, right_pointers) = (pointers(&left_others), pointers(&right_others));
        let mut forms = Forms::new();
        let op = match operation(operator) {
            Operation::Compare(_) => {
                let unique = right_others.iter().filter(|ty| !left_others.contains(ty));
                forms.extend(left_others.iter().chain(unique).map(|&ty| [ty, ty]));
                BinaryOp::Multiply
            }
            Operation::Compound(op) => {
                lefts = self.assignable_types(left)?;
                op
            }
            Operation::Arithmetic(op) => op,
            Operation::Other if operator == T::OpenBracket => {
                lefts.clear();
                BinaryOp::Add
            }
            Operation::Other => return Ok(forms),
        };
        if matches!(op, BinaryOp::Add | BinaryOp::Subtract) && !matches!(operation(operator), Operation::Compound(_)) {
            forms.extend(left_pointers.iter().map(|&ty| [ty, Type::POINTER_DIFFERENCE]));
            let first = |ty| if op == BinaryOp::Add { Type::POINTER_DIFFERENCE } else { ty };
            forms.extend(right_pointers.iter().map(|&ty| [first(ty), ty]));
        }
        if !op.takes_floats() {
            lefts.retain(|ty| self.types.without_reference(*ty).is_integer());
            rights.retain(|ty| ty.is_integer());
        }
        forms.extend(lefts.iter().flat_map(|&left| rights.iter().map(move |&right| [left, right])));
        Ok(forms)
    }

    /// The operands of `?:`, where neither converts to the other's class, as scalars.
    pub(super) fn converted_alternatives(
        &mut self,
        then: Node<'a>,
        otherwise: Node<'a>,
        pos: Pos,
    ) -> Checked<(Node<'a>, Node<'a>)> {
        let mut candidates = Candidates::new();
        let forms = self.binary_forms(T::EqualEqual, then, otherwise)?;
        self.add_builtin_candidates(&mut candidates, &forms, &[then, otherwise]);
        let Choice::Best(Callee::Builtin([left, right])) = self.choose(&candidates, 2) else {
            fail!(self, pos, "`{}` and `{}` have no common type", self.show(then.ty), self.show(otherwise.ty))
        };
        Ok((self.builtin_operand(then, left)?, self.builtin_operand(otherwise, right)?))
    }
}
