//! Implicit conversion sequences: whether one exists, and which of two is better. `initialize` carries them out.

use std::cmp::Ordering;

use smallvec::SmallVec;
use warpsmith_preprocess::TokenKind as T;

use super::overload::{Callee, Candidate, Candidates, Choice, Request};
use super::{Checked, Sema, fail};
use crate::entity::{ClassId, Flags, FunctionId, Traits};
use crate::names;
use crate::syntax::Pos;
use crate::tree::{Category, Integer, Kind, Node};
use crate::types::{Qualifiers, RefQualifier, Signature, Type, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UserConversions {
    Allowed,
    Forbidden,
}

/// Whether `explicit` constructors and conversion functions take part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Copy,
    Direct,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    Standard,
    User,
    Ellipsis,
    /// The object of a static member function, which is neither better nor worse than any.
    Ignored,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Identity,
    Qualification,
    Promotion,
    /// From an enumeration, past its fixed underlying type.
    SecondPromotion,
    Conversion,
    PointerToBool,
    /// From a scalar to every lane of a vector.
    Splat,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Binding {
    None,
    Lvalue,
    Rvalue,
    /// The object of a member function with no `&` or `&&`.
    Object,
}

/// The distance to `void`, which is further than any base.
const VOID_DISTANCE: u16 = u16::MAX;

/// For a user-defined conversion, the fields but `function` describe the standard conversion after it.
#[derive(Clone, Copy)]
pub(super) struct Conversion {
    pub form: Form,
    pub rank: Rank,
    binding: Binding,
    pub is_initializer_list: bool,
    /// How many derivations lie between the class and the base converted to.
    distance: u16,
    /// The type converted to, or referred to.
    target: Type,
    pub function: Option<FunctionId>,
}

impl Conversion {
    pub const ELLIPSIS: Conversion = Conversion { form: Form::Ellipsis, ..Conversion::new(Rank::Identity, Type::VOID) };

    pub const fn new(rank: Rank, target: Type) -> Conversion {
        Conversion {
            form: Form::Standard,
            rank,
            binding: Binding::None,
            is_initializer_list: false,
            distance: 0,
            target,
            function: None,
        }
    }

    pub const fn user(function: Option<FunctionId>, target: Type) -> Conversion {
        Conversion { form: Form::User, function, ..Conversion::new(Rank::Identity, target) }
    }

    pub fn is_exact(&self) -> bool {
        self.form == Form::Standard && self.rank == Rank::Identity
    }

    pub fn is_near_exact(&self) -> bool {
        self.form == Form::Standard && self.rank <= Rank::Qualification
    }

    fn to_base(distance: u16, target: Type) -> Conversion {
        Conversion {
            distance,
            ..Conversion::new(if distance == 0 { Rank::Identity } else { Rank::Conversion }, target)
        }
    }
}

/// How a reference is bound to an expression.
pub(super) enum ReferenceBinding {
    Direct,
    /// To the result of this conversion function.
    ThroughFunction(FunctionId),
    Temporary,
}

impl<'a> Sema<'a> {
    pub(super) fn is_null_pointer(&self, expr: Node<'a>) -> bool {
        let is_literal = || self.tokens[expr.pos.index()].kind == T::Number;
        expr.ty.is(Type::NULLPTR)
            || (matches!(expr.kind, Kind::Int(Integer(0))) && expr.ty.is_integer() && is_literal())
            || (matches!(expr.kind, Kind::Zero)
                && self.is_c(expr.pos)
                && self.types.pointee(expr.ty) == Some(Type::VOID))
    }

    /// How many derivations lead from `derived` to `base`, which may be the same type.
    fn derivations(&mut self, derived: Type, base: Type, pos: Pos) -> Option<u16> {
        if derived.is(base) {
            return Some(0);
        }
        let (derived, base) = self.types.class(derived).zip(self.types.class(base))?;
        self.try_to_complete(derived, pos).ok()?;
        self.base_path(derived, base).filter(|_| !self.is_defined_later(derived)).map(|path| path.steps)
    }

    /// Whether `derived` is `base`, or a class derived from it.
    pub(super) fn is_related(&mut self, derived: Type, base: Type, pos: Pos) -> bool {
        self.derivations(derived, base, pos).is_some()
    }

    /// Whether a pointer to `from` becomes a pointer to `to` by adding qualifiers alone.
    pub(super) fn only_adds_qualifiers(&self, mut from: Type, mut to: Type) -> bool {
        let mut is_all_const = true;
        from = from.seen_as(to);
        loop {
            let have = from.qualifiers() - Qualifiers::RESTRICT;
            let want = to.qualifiers() - Qualifiers::RESTRICT;
            if !want.contains(have) || (want != have && !is_all_const) || from.space() != to.space() {
                return false;
            }
            is_all_const &= to.is_const();
            match (self.types.kind(from), self.types.kind(to)) {
                _ if from.is(to) => return true,
                (TypeKind::Pointer(inner), TypeKind::Pointer(wanted)) => (from, to) = (inner, wanted),
                (TypeKind::Array(inner, length), TypeKind::Array(wanted, same)) if length == same => {
                    (from, to) = (inner.with(to.qualifiers()), wanted.with(to.qualifiers()));
                }
                (TypeKind::Function(one), TypeKind::Function(other)) => {
                    return one == Signature { is_noexcept: one.is_noexcept || other.is_noexcept, ..other };
                }
                _ => return false,
            }
        }
    }

    /// A conversion between types that are not classes.
    pub(super) fn standard_conversion(&mut self, expr: Node<'a>, to: Type) -> Option<Conversion> {
        let (from, to) = (self.types.decayed(expr.ty), to.unqualified());
        let ranked = |rank| Some(Conversion::new(rank, to));
        if from == to {
            return ranked(Rank::Identity).filter(|_| to != Type::VOID);
        }
        if to.is_arithmetic() {
            let enumeration = self.types.enumeration(from).map(|id| &self.enums[id]);
            return match enumeration {
                Some(enumeration) if enumeration.is_scoped => None,
                Some(enumeration) if enumeration.is_fixed && enumeration.underlying == to => ranked(Rank::Promotion),
                Some(enumeration) if enumeration.promoted == to => {
                    ranked(if enumeration.is_fixed { Rank::SecondPromotion } else { Rank::Promotion })
                }
                Some(_) => ranked(Rank::Conversion),
                None if self.promoted(from) == to || (from, to) == (Type::FLOAT, Type::DOUBLE) => {
                    ranked(Rank::Promotion)
                }
                None if from.is_arithmetic() => ranked(Rank::Conversion),
                None => ranked(Rank::PointerToBool).filter(|_| {
                    to == Type::BOOL && (self.types.is_pointer(from) || self.types.member_pointer(from).is_some())
                }),
            };
        }
        match (self.types.kind(from), self.types.kind(to)) {
            (TypeKind::Pointer(_), TypeKind::Pointer(_)) if self.is_null_pointer(expr) => ranked(Rank::Conversion),
            (TypeKind::Basic | TypeKind::Enum(_), TypeKind::Enum(_)) if self.is_c(expr.pos) => {
                ranked(Rank::Conversion).filter(|_| self.promoted(from).is_arithmetic())
            }
            (TypeKind::Pointer(have), TypeKind::Pointer(want)) => {
                // Old code gives string literals to `char *`, and NVIDIA's compiler lets it.
                let is_old_string = matches!(expr.kind, Kind::String(_)) && want == Type::CHAR && have.is(want);
                if is_old_string || self.only_adds_qualifiers(have, want) {
                    return ranked(Rank::Qualification);
                }
                let is_void = want.is(Type::VOID) && !self.types.is_function(have);
                let distance = if is_void { Some(VOID_DISTANCE) } else { self.derivations(have, want, expr.pos) };
                let have = have.seen_as(want);
                let keeps_qualifiers = want.qualifiers().contains(have.qualifiers() - Qualifiers::RESTRICT)
                    && have.space() == want.space();
                distance.filter(|_| keeps_qualifiers).map(|distance| Conversion::to_base(distance, to))
            }
            (TypeKind::MemberPointer { class, member }, TypeKind::MemberPointer { class: derived, member: wanted }) => {
                let distance =
                    self.derivations(derived, class, expr.pos).filter(|_| self.only_adds_qualifiers(member, wanted))?;
                if distance == 0 { ranked(Rank::Qualification) } else { Some(Conversion::to_base(distance, to)) }
            }
            (_, TypeKind::Vector(vector)) => ranked(self.vector_conversion(from, vector)?),
            (_, TypeKind::Pointer(_) | TypeKind::MemberPointer { .. }) => {
                ranked(Rank::Conversion).filter(|_| self.is_null_pointer(expr))
            }
            _ => ranked(Rank::Conversion).filter(|_| to == Type::NULLPTR && self.is_null_pointer(expr)),
        }
    }

    pub(super) fn implicit_conversion(
        &mut self,
        expr: Node<'a>,
        to: Type,
        user: UserConversions,
    ) -> Option<Conversion> {
        if let Some(referent) = self.types.referent(to) {
            return self.reference_conversion(expr, to, referent, user);
        }
        if let Kind::List(elements) = expr.kind {
            return self.list_conversion(expr, elements, to.unqualified(), user);
        }
        let has_class = self.types.is_class(to) || self.types.is_class(expr.ty);
        if !has_class && expr.ty == Type::UNRESOLVED {
            let function = self.quietly(|sema| sema.unevaluated(|sema| sema.resolved_for(expr, to)))?;
            return self.standard_conversion(function, to);
        }
        if !has_class {
            return self.standard_conversion(expr, to);
        }
        if let Some(distance) = self.derivations(expr.ty, to, expr.pos) {
            return Some(Conversion::to_base(distance, to.unqualified()));
        }
        if user == UserConversions::Forbidden {
            return None;
        }
        let candidates = self.user_conversions(expr, to.unqualified(), Style::Copy);
        self.best_user_conversion(&candidates, to)
    }

    fn best_user_conversion(&mut self, candidates: &[Candidate], to: Type) -> Option<Conversion> {
        match self.choose(candidates, 1) {
            Choice::Best(callee @ Callee::Function(function)) => {
                let after = candidates.iter().find(|candidate| candidate.callee == callee)?.result;
                Some(Conversion {
                    form: Form::User,
                    function: Some(function),
                    ..after.unwrap_or(Conversion::new(Rank::Identity, to))
                })
            }
            Choice::Ambiguous => Some(Conversion::user(None, to)),
            _ => None,
        }
    }

    /// An overloaded name as the function that suits a pointer or reference of type `to`.
    pub(super) fn resolved_for(&mut self, expr: Node<'a>, to: Type) -> Checked<Node<'a>> {
        let inner = self.types.without_reference(to);
        let wanted =
            self.types.pointee(inner).or(self.types.member_pointer(inner).map(|(_, member)| member)).unwrap_or(inner);
        match expr.kind {
            Kind::Overloads(set) if self.types.is_function(wanted) => {
                match self.addressed_function(set, Some(wanted), expr.pos) {
                    Some(function) => self.function_value(set, function, expr.pos),
                    None => {
                        fail!(self, expr.pos, "no `{}` has the type `{}`", self.show_name(set.name), self.show(wanted))
                    }
                }
            }
            _ => self.resolved(expr),
        }
    }

    /// The conversion functions of a class and its bases.
    fn conversion_functions(&self, class: ClassId, all: &mut SmallVec<[FunctionId; 16]>) {
        let nearer = all.len();
        for function in self.functions_in(self.classes[class].scope, names::CONVERSION) {
            let result = self.signature(function).result;
            let hides = |&other: &FunctionId| {
                let is_derived =
                    self.functions[other].class.is_some_and(|derived| self.base_path(derived, class).is_some());
                other == function || (is_derived && self.signature(other).result == result)
            };
            if !all[..nearer].iter().any(hides) {
                all.push(function);
            }
        }
        self.classes[class].bases.iter().for_each(|base| self.conversion_functions(base.class, all));
    }

    fn conversions_of(&mut self, expr: Node<'a>) -> SmallVec<[FunctionId; 16]> {
        let mut all = SmallVec::new();
        if let Some(class) = self.types.class(expr.ty)
            && self.try_to_complete(class, expr.pos).is_ok()
            && self.classes[class].traits.contains(Traits::HAS_CONVERSIONS)
            && !self.is_defined_later(class)
        {
            self.conversion_functions(class, &mut all);
        }
        all
    }

    /// The types that an object's implicit conversion functions give, templates apart.
    pub(super) fn conversion_targets(&mut self, expr: Node<'a>) -> Checked<SmallVec<[Type; 4]>> {
        let mut targets = SmallVec::new();
        for function in self.conversions_of(expr) {
            if self.functions[function].template_parameters.is_none()
                && !self.functions[function].flags.contains(Flags::EXPLICIT)
            {
                self.settle_result(function, expr.pos)?;
                let target = self.signature(function).result;
                if !targets.contains(&target) {
                    targets.push(target);
                }
            }
        }
        Ok(targets)
    }

    /// The viable constructors of `to` and conversion functions of the expression's class.
    pub(super) fn user_conversions(&mut self, expr: Node<'a>, to: Type, style: Style) -> Candidates {
        let mut candidates = Candidates::new();
        if let Some(class) = self.types.class(to)
            && self.try_to_complete(class, expr.pos).is_ok_and(|is_complete| is_complete)
            && !self.is_aggregate(to)
        {
            let arguments = [expr];
            let request = Request { first_argument: UserConversions::Forbidden, ..Request::new(&arguments, expr.pos) };
            for constructor in self.constructors(class) {
                if !self.functions[constructor].flags.contains(Flags::EXPLICIT) {
                    self.add_candidate(&mut candidates, constructor, &request);
                }
            }
        }
        self.add_conversion_functions(&mut candidates, expr, to, style);
        candidates
    }

    /// If `to` is a reference, only functions whose result it binds to directly are added.
    fn add_conversion_functions(&mut self, candidates: &mut Candidates, expr: Node<'a>, to: Type, style: Style) {
        let mut functions = self.conversions_of(expr);
        functions.extend(self.generic_lambda_conversion(expr.ty, to, expr.pos));
        for declared in functions {
            let is_explicit = self.functions[declared].flags.contains(Flags::EXPLICIT);
            let Some(object) =
                self.object_conversion(expr, declared).filter(|_| !is_explicit || style == Style::Direct)
            else {
                continue;
            };
            let function = match self.functions[declared].template_parameters {
                Some(_) => self.deduce_conversion(declared, to, expr.pos),
                None => Some(declared),
            };
            let Some(function) = function.filter(|&id| self.settle_result(id, expr.pos).is_ok()) else { continue };
            let value = self.invented(self.signature(function).result, expr.pos);
            let is_indirect =
                self.types.referent(to).is_some_and(|referent| !self.is_related(value.ty, referent, expr.pos));
            let result = self.implicit_conversion(value, to, UserConversions::Forbidden);
            if let Some(result) =
                result.filter(|result| !is_indirect && (!is_explicit || result.rank <= Rank::Qualification))
            {
                let conversions = SmallVec::from_slice(&[object]);
                candidates.push(Candidate { callee: Callee::Function(function), conversions, result: Some(result) });
            }
        }
    }

    /// How a reference of type `to` binds to an expression that has a type, if it can.
    pub(super) fn reference_binding(
        &mut self,
        expr: Node<'a>,
        to: Type,
        user: Option<Style>,
    ) -> Option<ReferenceBinding> {
        let referent = self.types.referent(to)?;
        let is_rvalue_reference = self.types.is_rvalue_reference(to) && !self.types.is_function(referent);
        let takes_rvalues = is_rvalue_reference || (referent.is_const() && !referent.is_volatile());
        let is_same_function = self.types.is_function(referent) && self.only_adds_qualifiers(expr.ty, referent);
        if is_same_function || self.is_related(expr.ty, referent, expr.pos) {
            let fits = referent.qualifiers().contains(expr.ty.seen_as(referent).qualifiers())
                && if expr.is_lvalue() { !is_rvalue_reference } else { takes_rvalues };
            return match expr.kind {
                _ if !fits => None,
                Kind::BitField(..) | Kind::Swizzle(..) => takes_rvalues.then_some(ReferenceBinding::Temporary),
                _ => Some(ReferenceBinding::Direct),
            };
        }
        if let Some(style) = user.filter(|_| self.types.is_class(expr.ty)) {
            let mut candidates = Candidates::new();
            self.add_conversion_functions(&mut candidates, expr, to, style);
            // An lvalue reference tries the functions that give lvalues first.
            let gives_lvalue = |candidate: &Candidate| {
                candidate.function().is_some_and(|id| self.category_of(self.signature(id).result) == Category::Lvalue)
            };
            if candidates.iter().any(gives_lvalue) {
                candidates.retain(|candidate| gives_lvalue(candidate));
            }
            if let Choice::Best(Callee::Function(function)) = self.choose(&candidates, 1) {
                return Some(ReferenceBinding::ThroughFunction(function));
            }
        }
        takes_rvalues.then_some(ReferenceBinding::Temporary)
    }

    fn reference_conversion(
        &mut self,
        mut expr: Node<'a>,
        to: Type,
        referent: Type,
        user: UserConversions,
    ) -> Option<Conversion> {
        match expr.kind {
            Kind::List(&[only]) if self.is_related(only.ty, referent, only.pos) => expr = only,
            Kind::Overloads(_) if !self.types.is_class(referent) => {
                expr = self.quietly(|sema| sema.unevaluated(|sema| sema.resolved_for(expr, to)))?;
            }
            _ => {}
        }
        let style = (user == UserConversions::Allowed).then_some(Style::Copy);
        let conversion = match self.reference_binding(expr, to, style)? {
            ReferenceBinding::Direct => {
                Conversion::to_base(self.derivations(expr.ty, referent, expr.pos).unwrap_or(0), referent)
            }
            ReferenceBinding::ThroughFunction(function) => Conversion::user(Some(function), referent),
            ReferenceBinding::Temporary => {
                let conversion = self.implicit_conversion(expr, referent.unqualified(), user)?;
                // An rvalue reference does not bind to the lvalue that a conversion function gives.
                let result = conversion.function.map(|function| self.types.kind(self.signature(function).result));
                if self.types.is_rvalue_reference(to)
                    && matches!(result, Some(TypeKind::Reference(ty)) if ty.is(referent))
                {
                    return None;
                }
                conversion
            }
        };
        let is_rvalue = self.types.is_rvalue_reference(to) != self.types.is_function(referent);
        Some(Conversion {
            binding: if is_rvalue { Binding::Rvalue } else { Binding::Lvalue },
            target: referent,
            ..conversion
        })
    }

    pub(super) fn object_conversion(&self, object: Node<'a>, function: FunctionId) -> Option<Conversion> {
        if !self.functions[function].flags.contains(Flags::METHOD) {
            return Some(Conversion { form: Form::Ignored, ..Conversion::ELLIPSIS });
        }
        let Signature { qualifiers, ref_qualifier, .. } = self.signature(function);
        let binding = match ref_qualifier {
            RefQualifier::None => Binding::Object,
            RefQualifier::Lvalue if object.is_lvalue() || qualifiers == Qualifiers::CONST => Binding::Lvalue,
            RefQualifier::Rvalue if !object.is_lvalue() => Binding::Rvalue,
            _ => return None,
        };
        let conversion =
            Conversion { binding, ..Conversion::new(Rank::Identity, object.ty.unqualified().with(qualifiers)) };
        // Implicit members work on volatile objects, as plain structs do in C.
        let needed = match self.functions[function].flags.contains(Flags::IMPLICIT) {
            true => object.ty.qualifiers() - Qualifiers::VOLATILE,
            false => object.ty.qualifiers(),
        };
        qualifiers.contains(needed - Qualifiers::SPACES).then_some(conversion)
    }

    /// `Less` means that the first is better.
    pub(super) fn compare_conversions(&self, one: &Conversion, other: &Conversion) -> Ordering {
        if one.form == Form::Ignored || other.form == Form::Ignored {
            return Ordering::Equal;
        }
        let order = other.is_initializer_list.cmp(&one.is_initializer_list).then(one.form.cmp(&other.form));
        let is_same_user = one.function == other.function && (one.function.is_some() || one.target.is(other.target));
        if order.is_ne() || one.form == Form::Ellipsis || (one.form == Form::User && !is_same_user) {
            return order;
        }
        let by_distance =
            if one.distance > 0 && other.distance > 0 { one.distance.cmp(&other.distance) } else { Ordering::Equal };
        let by_binding = match (one.binding, other.binding) {
            (Binding::Rvalue, Binding::Lvalue) => Ordering::Less,
            (Binding::Lvalue, Binding::Rvalue) => Ordering::Greater,
            _ => Ordering::Equal,
        };
        one.rank.cmp(&other.rank).then(by_distance).then(by_binding).then_with(|| self.compare_qualifiers(one, other))
    }

    fn compare_qualifiers(&self, one: &Conversion, other: &Conversion) -> Ordering {
        let are_references = one.binding != Binding::None && other.binding != Binding::None;
        let (mine, theirs) = match (self.types.pointee(one.target), self.types.pointee(other.target)) {
            _ if are_references && one.target.is(other.target) => (one.target, other.target),
            (Some(mine), Some(theirs)) => (mine, theirs),
            _ => return Ordering::Equal,
        };
        self.only_adds_qualifiers(theirs, mine).cmp(&self.only_adds_qualifiers(mine, theirs))
    }
}
