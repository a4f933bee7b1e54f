//! Checking expressions: the dispatch on syntax, names, and the forms that need no overload resolution.

use smallvec::SmallVec;
use warpsmith_preprocess::TokenKind as T;

use super::lookup::Want;
use super::{Checked, Failed, Sema, TREE_DEPTH, fail, with_stack};
use crate::entity::*;
use crate::syntax::{self, Fold, Kind as Syntax, Name, Pos};
use crate::tree::{Category, Kind, Node, Nodes, Overloads};
use crate::types::{Argument, Qualifiers, Type};

impl<'a> Sema<'a> {
    #[inline]
    pub fn check(&mut self, expr: &'a syntax::Expr<'a>) -> Checked<Node<'a>> {
        self.expression_depth += 1;
        let result =
            if self.expression_depth.is_multiple_of(16) { self.check_deep(expr) } else { self.check_kind(expr) };
        self.expression_depth -= 1;
        result
    }

    #[cold]
    fn check_deep(&mut self, expr: &'a syntax::Expr<'a>) -> Checked<Node<'a>> {
        if self.expression_depth > TREE_DEPTH {
            fail!(self, expr.pos, "this expression is more than {TREE_DEPTH} operators deep");
        }
        with_stack(|| self.check_kind(expr))
    }

    fn check_kind(&mut self, expr: &'a syntax::Expr<'a>) -> Checked<Node<'a>> {
        let pos = expr.pos;
        match expr.kind {
            Syntax::Literal => self.literal(pos),
            Syntax::Variable(variable) => self.variable_expression(variable, pos),
            Syntax::Parenthesized(inner) => self.check(inner),
            Syntax::Binary(operator, left, right) => {
                let left = self.check(left)?;
                let right = self.check(right)?;
                self.binary(operator, left, right, pos)
            }
            Syntax::Index(array, index) => {
                let array = self.check(array)?;
                let index = self.check(index)?;
                self.binary(T::OpenBracket, array, index, pos)
            }
            Syntax::Prefix(T::Amp, operand) => self.address_expression(operand, pos),
            Syntax::Prefix(operator, operand) => {
                let operand = self.check(operand)?;
                self.prefix(operator, operand, pos)
            }
            Syntax::Postfix(operator, operand) => {
                let operand = self.check(operand)?;
                self.postfix(operator, operand, pos)
            }
            Syntax::Name(name) => self.name_expression(name),
            Syntax::Call(callee, arguments) => self.call_expression(callee, arguments, pos),
            Syntax::Member(access, object, name) => self.member_expression(access, object, name),
            Syntax::Conditional(&[condition, then, otherwise]) => {
                let condition = self.check(condition)?;
                let then = self.check(then)?;
                let otherwise = self.check(otherwise)?;
                if self.types.is_vector(condition.ty) {
                    return self.vector_choice(condition, then, otherwise, pos);
                }
                let condition = self.truth(condition)?;
                self.conditional(condition, then, otherwise, pos)
            }
            Syntax::Cast(keyword, ty, operand) => {
                let ty = self.type_of(ty)?;
                let operand = self.check(operand)?;
                self.cast(keyword, ty, operand, pos)
            }
            _ => self.check_rare(expr),
        }
    }

    fn check_rare(&mut self, expr: &'a syntax::Expr<'a>) -> Checked<Node<'a>> {
        let pos = expr.pos;
        match expr.kind {
            Syntax::Strings(count) => self.string_literal(pos, count),
            Syntax::This => match self.this_pointer(pos)? {
                Some(this) => Ok(this),
                None => fail!(self, pos, "there is no `this` here"),
            },
            Syntax::BracedCast(ty, list) => {
                let list = self.check(list)?;
                let value = self.braced_cast(ty, list, pos)?;
                // C's compound literal is an object.
                let is_object = self.is_c(pos) && !self.types.is_vector(value.ty);
                Ok(if is_object { self.node(Kind::Temporary(value), value.ty, Category::Lvalue, pos) } else { value })
            }
            Syntax::List(elements) => {
                let elements = self.check_list(elements)?;
                Ok(self.value(Kind::List(elements), Type::UNRESOLVED, pos))
            }
            Syntax::Designated(member, value) => {
                let value = self.check(value)?;
                Ok(self.value(Kind::Designated(member, value), Type::UNRESOLVED, pos))
            }
            Syntax::DesignatedIndex(index, value) => {
                let Ok(index) = u64::try_from(self.integer_constant(index)?) else {
                    fail!(self, pos, "an index cannot be negative")
                };
                let value = self.check(value)?;
                Ok(self.value(Kind::DesignatedIndex(index, value), Type::UNRESOLVED, pos))
            }
            Syntax::VectorLiteral(ty, parts) => {
                let parts = self.check_list(parts)?;
                self.vector_literal(ty, parts, pos)
            }
            Syntax::Checked(node) => Ok(node),
            Syntax::Query(keyword, operand) => self.query(keyword, operand, pos),
            Syntax::PackSize(pack) => match self.lookup(pack, pos, Want::WholePack)? {
                Some(Entity::Pack(_, elements)) => Ok(self.int(elements.len() as i128, Type::SIZE, pos)),
                Some(Entity::VariablePack(elements)) => Ok(self.int(elements.len() as i128, Type::SIZE, pos)),
                _ => fail!(self, pos, "`{}` is not a parameter pack", self.text(pack)),
            },
            Syntax::Fold(fold) => self.fold(fold, pos),
            Syntax::Lambda(lambda) => self.lambda(lambda, pos),
            Syntax::New(new) => self.new_expression(new, pos),
            Syntax::Delete(pointer, allocator) => self.delete_expression(pointer, allocator, pos),
            Syntax::Builtin(builtin, operands) => self.type_builtin(builtin, operands, pos),
            Syntax::Unsupported(message) => fail!(self, pos, "{message}"),
            Syntax::Expansion(..) => fail!(self, pos, "a pack cannot be expanded here"),
            _ => fail!(self, pos, "a type stands where a value is needed"),
        }
    }

    pub(super) fn check_list(&mut self, list: syntax::Exprs<'a>) -> Checked<Nodes<'a>> {
        let mut nodes = SmallVec::<[Node; 8]>::new();
        self.for_each_element(list, |sema, element| sema.check(element).map(|node| nodes.push(node)))?;
        Ok(self.list(&nodes))
    }

    pub(super) fn name_expression(&mut self, name: &Name<'a>) -> Checked<Node<'a>> {
        let entity = self.resolve(name, Want::Any)?;
        self.entity_expression(entity, name)
    }

    /// What `name` means as an expression, where it stands for `entity`.
    pub(super) fn entity_expression(&mut self, entity: Entity<'a>, name: &Name<'a>) -> Checked<Node<'a>> {
        let pos = name.pos;
        match entity {
            Entity::Variable(variable) => {
                let Variable { flags, scope, ty, .. } = self.variables[variable];
                if flags.intersects(Flags::ACCESS)
                    && let Some(class) = self.class_of_scope(scope)
                {
                    self.check_access(flags, class, name.symbol, pos)?;
                }
                if self.types.is_unbounded_array(ty) {
                    // A definition outside its class template may give the length.
                    self.variable_initializer(variable, pos)?;
                }
                self.variable_expression(variable, pos)
            }
            Entity::Functions(functions) => self.overload_set(functions, name, None),
            Entity::Enumerator(ty, bits) => Ok(self.enumerator(ty, bits, name)),
            Entity::Field(field) => self.implicit_member(field, pos),
            Entity::Argument(argument) => self.argument_expression(argument, pos),
            Entity::Builtin(builtin) => self.builtin_name(builtin, pos),
            Entity::Alias(holder, part) => self.binding_expression(holder, part, pos),
            Entity::Template(id)
                if name.arguments.is_some() && matches!(self.templates[id].kind, TemplateKind::Variable(..)) =>
            {
                let written = self.written_arguments(name.arguments.unwrap_or_default())?;
                let variable = self.specialize_variable(id, &written, pos)?;
                self.variable_expression(variable, pos)
            }
            Entity::Pack(..) | Entity::VariablePack(_) => {
                fail!(self, pos, "the pack `{}` must be expanded", self.text(name.symbol))
            }
            Entity::Poisoned => Err(Failed),
            _ => fail!(self, pos, "`{}` is not a value", self.text(name.symbol)),
        }
    }

    pub(super) fn overload_set(
        &mut self,
        functions: &'a [FunctionId],
        name: &Name<'a>,
        object: Option<Node<'a>>,
    ) -> Checked<Node<'a>> {
        let set = self.overloads(functions, name, object)?;
        Ok(self.node(Kind::Overloads(self.alloc(set)), Type::UNRESOLVED, Category::Lvalue, name.pos))
    }

    #[inline]
    pub(super) fn overloads(
        &mut self,
        mut functions: &'a [FunctionId],
        name: &Name<'a>,
        object: Option<Node<'a>>,
    ) -> Checked<Overloads<'a>> {
        let mut template_arguments = None;
        if let Some(operands) = name.arguments {
            let written = self.written_arguments(operands)?;
            template_arguments = Some(self.list(&written));
        }
        if let Some(target) = name.conversion {
            let target = self.type_of(target)?;
            let gives_target = |&id: &FunctionId| match self.functions[id].template_parameters {
                Some(_) => self.deduce_conversion(id, target, name.pos),
                None => (self.signature(id).result == target).then_some(id),
            };
            let matching: SmallVec<[FunctionId; 2]> = functions.iter().filter_map(gives_target).collect();
            functions = self.list(&matching);
        }
        Ok(Overloads {
            name: name.symbol,
            functions,
            template_arguments,
            object,
            is_qualified: name.is_qualified(),
            is_address: false,
        })
    }

    pub(super) fn argument_expression(&mut self, argument: &Argument<'a>, pos: Pos) -> Checked<Node<'a>> {
        let (ty, object) = match *argument {
            Argument::Value(ty, bits) => {
                return Ok(match self.integer_type(ty) {
                    Some(integer) => self.int(integer.wrap(bits.into()), ty, pos),
                    None if self.types.member_pointer(ty).is_some() => self.int(bits.into(), ty, pos),
                    None => self.value(Kind::Zero, ty, pos),
                });
            }
            Argument::Function(ty, function) if self.types.member_pointer(ty).is_some() => {
                return self.method_pointer(function, pos);
            }
            Argument::Function(ty, id) => {
                (ty, self.node(Kind::Function(id), self.functions[id].ty, Category::Lvalue, pos))
            }
            Argument::Variable(ty, variable) => (ty, self.variable_expression(variable, pos)?),
            _ => fail!(self, pos, "this value is not known until the template is instantiated"),
        };
        Ok(match self.types.referent(ty) {
            Some(referent) => self.viewed_as(object, referent, Category::Lvalue),
            None => self.address_as(object, ty),
        })
    }

    #[inline]
    pub(super) fn variable_expression(&mut self, id: VariableId, pos: Pos) -> Checked<Node<'a>> {
        if self.is_outer_variable(id)
            && let Some(captured) = self.outer_local(Captured::Variable(id), id, pos)?
        {
            return Ok(captured);
        }
        let ty = self.variables[id].ty;
        if ty.is_arithmetic() {
            return Ok(self.node(Kind::Variable(id), ty, Category::Lvalue, pos));
        }
        if self.types.has_auto(ty) {
            if matches!(self.variables[id].initializer, VariableInitializer::Failed) {
                return Err(Failed);
            }
            fail!(self, pos, "`{}` is used before its type is known", self.text(self.variables[id].name));
        }
        Ok(self.stored_object(Kind::Variable(id), ty, Category::Lvalue, pos))
    }

    /// The object that a variable or member of this declared type is or, being a reference, refers to.
    pub(super) fn stored_object(&mut self, kind: Kind<'a>, ty: Type, category: Category, pos: Pos) -> Node<'a> {
        let Some(referent) = self.types.referent(ty) else {
            return self.node(kind, ty.without(Qualifiers::RESTRICT), category, pos);
        };
        let pointer = self.types.pointer(referent);
        let stored = self.node(kind, pointer, Category::Lvalue, pos);
        self.deref(self.value(Kind::Load(stored), pointer, pos), Category::Lvalue)
    }

    fn query(&mut self, keyword: T, operand: &'a syntax::Expr<'a>, pos: Pos) -> Checked<Node<'a>> {
        if keyword == T::Noexcept {
            let expr = self.unevaluated(|sema| sema.check(operand))?;
            let cannot_throw = self.cannot_throw(expr)?;
            return Ok(self.boolean(cannot_throw, pos));
        }
        if keyword == T::Alignof {
            return self.alignment_of(operand).map(|align| self.int(align.into(), Type::SIZE, pos));
        }
        let ty = self.type_of_operand(operand)?;
        let size = self.layout(self.types.without_reference(ty), pos)?.size;
        Ok(self.int(size.into(), Type::SIZE, pos))
    }

    fn fold(&mut self, fold: &'a Fold<'a>, pos: Pos) -> Checked<Node<'a>> {
        let mut operands = SmallVec::<[Node; 8]>::new();
        self.expand(fold.packs, pos, |sema| sema.check(fold.pattern).map(|operand| operands.push(operand)))?;
        if let Some(initial) = fold.initial {
            operands.insert(if fold.is_left { 0 } else { operands.len() }, self.check(initial)?);
        }
        if !fold.is_left {
            operands.reverse();
        }
        let Some((&first, rest)) = operands.split_first() else {
            return match fold.operator {
                T::AmpAmp | T::PipePipe => Ok(self.boolean(fold.operator == T::AmpAmp, pos)),
                T::Comma => Ok(self.value(Kind::Uninitialized, Type::VOID, pos)),
                _ => fail!(self, pos, "a fold over an empty pack needs an initial value"),
            };
        };
        rest.iter().try_fold(first, |all, &next| match fold.is_left {
            true => self.binary(fold.operator, all, next, pos),
            false => self.binary(fold.operator, next, all, pos),
        })
    }

    pub(super) fn integer_constant(&mut self, expr: &'a syntax::Expr<'a>) -> Checked<i128> {
        Ok(self.typed_constant(expr)?.0)
    }

    /// An integer constant, with the integer type that holds it.
    #[inline]
    pub(super) fn typed_constant(&mut self, expr: &'a syntax::Expr<'a>) -> Checked<(i128, Type)> {
        let was_unevaluated = std::mem::replace(&mut self.is_unevaluated, false);
        let value = self.check(expr);
        self.is_unevaluated = was_unevaluated;
        let value = self.integer_operand(value?)?;
        let ty = if value.ty.is_integer() { value.ty } else { self.promoted(value.ty) };
        Ok((self.integer_value(value)?, self.integer_type(ty).ok_or(Failed)?))
    }

    pub(super) fn integer_value(&mut self, expr: Node<'a>) -> Checked<i128> {
        let value = self.integer_operand(expr)?;
        match value.kind {
            Kind::Int(integer) => Ok(integer.0),
            _ => self.evaluate_integer(value),
        }
    }

    /// The value of an integer, an enumeration or a class that converts to just one of those.
    pub(super) fn integer_operand(&mut self, mut expr: Node<'a>) -> Checked<Node<'a>> {
        if self.types.is_class(expr.ty) {
            let mut targets = self.conversion_targets(expr)?;
            targets.retain(|ty| self.integer_type(self.types.without_reference(*ty)).is_some());
            if let [target] = targets[..] {
                expr = self.copy_initialize(self.types.without_reference(target).unqualified(), expr)?;
            }
        }
        let value = self.load(expr)?;
        if self.integer_type(value.ty).is_none() {
            fail!(self, expr.pos, "an integer is needed here, not `{}`", self.show(value.ty));
        }
        Ok(value)
    }
}
