//! Initialisation. Each form gives a prvalue of the type or, for a reference, the pointer that it holds.

use smallvec::SmallVec;
use warpsmith_base::Diagnostic;

use super::access::Access;
use super::conversion::{ReferenceBinding, Style, UserConversions};
use super::overload::{Callee, Choice, Request};
use super::{Checked, Failed, Sema, fail, with_stack};
use crate::entity::{ClassId, Flags, FunctionId, Traits};
use crate::names;
use crate::syntax::{Initializer, Pos};
use crate::tree::{Category, Comparison, Element, Expr, Kind, Node, Nodes};
use crate::types::Type;

/// An initialiser whose expressions have been checked.
pub(super) enum Arguments<'a> {
    None,
    Copy(Node<'a>),
    Direct(Nodes<'a>),
    /// A `List`.
    Braces(Node<'a>),
}

impl<'a> Sema<'a> {
    #[inline]
    pub(super) fn check_initializer(&mut self, initializer: Initializer<'a>) -> Checked<Arguments<'a>> {
        Ok(match initializer {
            Initializer::None => Arguments::None,
            Initializer::Copy(value) => Arguments::Copy(self.check(value)?),
            Initializer::Braces(list) => Arguments::Braces(self.check(list)?),
            Initializer::Parentheses(values) => Arguments::Direct(self.check_list(values)?),
        })
    }

    #[inline]
    pub(super) fn initialize(&mut self, ty: Type, arguments: &Arguments<'a>, pos: Pos) -> Checked<Node<'a>> {
        match *arguments {
            Arguments::None => self.default_initialize(ty, pos),
            Arguments::Copy(value) => self.copy_initialize(ty, value),
            Arguments::Direct(values) => self.direct_initialize(ty, values, pos),
            Arguments::Braces(list) => self.list_initialize(ty, list, Style::Direct),
        }
    }

    #[inline]
    pub(super) fn copy_initialize(&mut self, ty: Type, expr: Node<'a>) -> Checked<Node<'a>> {
        if ty.is_arithmetic() && expr.ty.is_arithmetic() {
            let value = self.load_scalar(expr);
            return Ok(self.convert(value, ty));
        }
        self.initialize_from(ty, expr, Style::Copy)
    }

    pub(super) fn direct_initialize(&mut self, ty: Type, arguments: &[Node<'a>], pos: Pos) -> Checked<Node<'a>> {
        match (arguments, self.types.class(ty)) {
            ([], _) => self.value_initialize(ty, pos),
            (_, Some(class)) => self.construct(class, arguments, Style::Direct, pos),
            (&[only], None) => self.initialize_from(ty, only, Style::Direct),
            _ => fail!(self, pos, "`{}` cannot be initialised from several values", self.show(ty)),
        }
    }

    fn initialize_from(&mut self, ty: Type, expr: Node<'a>, style: Style) -> Checked<Node<'a>> {
        if let Kind::List(_) = expr.kind {
            return self.list_initialize(ty, expr, Style::Copy);
        }
        if self.types.is_reference(ty) {
            return self.bind_reference(ty, expr, style);
        }
        if self.types.is_array(ty) {
            return self.array_from_string(ty, expr)?.ok_or_else(|| self.cannot_convert(expr, ty));
        }
        let class = self.types.class(ty);
        if let Some(class) = class {
            self.complete_class(class, expr.pos)?;
            if self.is_related(expr.ty, ty, expr.pos) {
                return self.construct(class, &[expr], style, expr.pos);
            }
        } else if !self.types.is_class(expr.ty) {
            return self.convert_scalar(ty, expr, style);
        }
        let candidates = self.user_conversions(expr, ty.unqualified(), style);
        match (self.choose(&candidates, 1), class) {
            (Choice::Best(Callee::Function(function)), Some(class))
                if self.functions[function].name == names::CONSTRUCTOR =>
            {
                self.construct_with(class, function, &[expr], expr.pos)
            }
            (Choice::Best(Callee::Function(function)), _) => {
                let converted = self.call_function(function, Some(expr), &[], expr.pos)?;
                self.direct_initialize(ty, &[converted], expr.pos)
            }
            (Choice::Ambiguous, _) => Err(self.report_ambiguity(names::CONVERSION, &[expr], &candidates, expr.pos)),
            _ => Err(self.cannot_convert(expr, ty)),
        }
    }

    #[cold]
    pub(super) fn cannot_convert(&mut self, expr: Node<'a>, ty: Type) -> Failed {
        if self.is_quiet {
            return Failed;
        }
        self.error(expr.pos, format!("`{}` cannot be converted to `{}`", self.show(expr.ty), self.show(ty)))
    }

    fn convert_scalar(&mut self, ty: Type, expr: Node<'a>, style: Style) -> Checked<Node<'a>> {
        let (ty, pos) = (ty.unqualified(), expr.pos);
        let expr = if expr.ty == Type::UNRESOLVED { self.resolved_for(expr, ty)? } else { expr };
        if ty == Type::BOOL && expr.ty.is(Type::NULLPTR) && style == Style::Direct {
            return Ok(self.after(expr, self.boolean(false, pos)));
        }
        if self.standard_conversion(expr, ty).is_none() {
            if self.is_c(pos)
                && let Some(pointer) = self.loose_pointer(expr, ty)?
            {
                return Ok(pointer);
            }
            return Err(self.cannot_convert(expr, ty));
        }
        if !ty.is_arithmetic() && self.is_null_pointer(expr) {
            let null = self.null_of(ty, pos);
            return Ok(self.after(expr, null));
        }
        let value = self.load(expr)?;
        if self.types.is_vector(ty) {
            return Ok(self.converted_to_vector(value, ty));
        }
        if let Some((class, _)) = self.types.member_pointer(value.ty) {
            return self.convert_member_pointer(value, class, ty);
        }
        match (self.types.pointee(value.ty), self.types.pointee(ty)) {
            (Some(have), Some(want)) => self.convert_pointer(value, have, want, ty),
            _ => Ok(self.convert(value, ty)),
        }
    }

    /// C converts a `void *` to any pointer into its address space, and any other pointer with a warning.
    fn loose_pointer(&mut self, expr: Node<'a>, ty: Type) -> Checked<Option<Node<'a>>> {
        let pointer = self.load(expr)?;
        let pointees = self.types.pointee(pointer.ty).zip(self.types.pointee(ty));
        let Some((have, want)) = pointees.filter(|&(have, want)| have.seen_as(want).space() == want.space()) else {
            return Ok(None);
        };
        if !have.is(Type::VOID) || !want.qualifiers().contains(have.seen_as(want).qualifiers()) {
            let message = format!("`{}` is converted to `{}` with no cast", self.show(pointer.ty), self.show(ty));
            self.report(Diagnostic::warning(self.span(expr.pos), message));
        }
        Ok(Some(self.retyped(pointer, ty)))
    }

    /// `value`, once `first` has been evaluated for its effects.
    fn after(&self, first: Node<'a>, value: Node<'a>) -> Node<'a> {
        match first.kind {
            Kind::Int(_) | Kind::Zero | Kind::Variable(_) => value,
            _ => self.value(Kind::Comma(first, value), value.ty, value.pos),
        }
    }

    /// Whether a type is or holds a pointer to a data member. That is an offset, so that its null is -1.
    pub fn holds_member_offset(&self, ty: Type) -> bool {
        let element = self.types.innermost_element(ty).0;
        match self.types.class(element) {
            Some(class) => self.classes[class].traits.contains(Traits::HOLDS_MEMBER_OFFSET),
            None => self.types.member_pointer(element).is_some() && !self.types.is_composite(element),
        }
    }

    /// The value that zero-initialisation gives.
    pub fn null_of(&self, ty: Type, pos: Pos) -> Node<'a> {
        let ty = ty.unqualified();
        let zero = self.value(Kind::Zero, ty, pos);
        if !self.holds_member_offset(ty) || self.types.is_unbounded_array(ty) {
            return zero;
        }
        let (element, count) = self.types.innermost_element(ty);
        let Some(id) = self.types.class(element) else {
            return self.repeated(self.int(-1, element.unqualified(), pos), count, ty);
        };
        let (class, mut fields) = (&self.classes[id], self.initialized_fields(id));
        if class.is_union() {
            fields.truncate(1);
        }
        let bases = class.bases.iter().map(|base| (base.offset, self.classes[base.class].ty));
        let fields = fields.iter().map(|&field| (self.fields[field].offset, self.fields[field].ty));
        let mut parts = vec![Element::at(0, self.retyped(zero, class.ty))];
        for (offset, part) in bases.chain(fields).filter(|&(_, part)| self.holds_member_offset(part)) {
            parts.push(Element::at(offset, with_stack(|| self.null_of(part, pos))));
        }
        self.repeated(self.aggregate_of(&parts, class.ty, pos), count, ty)
    }

    /// Converts a pointer, moving it if it goes from a class to a base.
    fn convert_pointer(&mut self, value: Node<'a>, have: Type, want: Type, ty: Type) -> Checked<Node<'a>> {
        let offset = match (self.types.class(have), self.types.class(want)) {
            (Some(derived), Some(base)) if derived != base => {
                self.base_offset(derived, base, Access::Checked, value.pos)?
            }
            _ => 0,
        };
        Ok(self.rebased(value, offset as i64, ty))
    }

    pub(super) fn rebased(&self, pointer: Node<'a>, offset: i64, ty: Type) -> Node<'a> {
        let kind = match pointer.kind {
            _ if offset == 0 => return self.retyped(pointer, ty),
            Kind::This | Kind::AddressOf(_) => {
                Kind::Offset(pointer, self.int(offset.into(), Type::LONG, pointer.pos), 1)
            }
            _ => Kind::Rebase(pointer, offset),
        };
        self.value(kind, ty, pointer.pos)
    }

    fn convert_member_pointer(&mut self, value: Node<'a>, class: Type, ty: Type) -> Checked<Node<'a>> {
        let Some((derived, _)) = self.types.member_pointer(ty) else {
            let (value, null) = (self.comparable(value), self.null_of(value.ty, value.pos));
            let kind = Kind::Compare(Comparison::NotEqual, value, self.retyped(null, value.ty));
            return Ok(self.value(kind, Type::BOOL, value.pos));
        };
        let (derived, base) = self.types.class(derived).zip(self.types.class(class)).ok_or(Failed)?;
        let offset = self.base_offset(derived, base, Access::Checked, value.pos)?;
        match value.kind {
            _ if offset == 0 => Ok(self.retyped(value, ty)),
            Kind::Int(own) if own.0 >= 0 => Ok(self.int(own.0 + i128::from(offset), ty, value.pos)),
            _ => fail!(self, value.pos, "this pointer to a member of a base that is not first cannot be converted"),
        }
    }

    pub(super) fn bind_reference(&mut self, ty: Type, mut expr: Node<'a>, style: Style) -> Checked<Node<'a>> {
        let referent = self.types.without_reference(ty);
        if expr.ty == Type::UNRESOLVED && !self.types.is_class(referent) && !matches!(expr.kind, Kind::List(_)) {
            expr = self.resolved_for(expr, ty)?;
        }
        let object = match self.reference_binding(expr, ty, Some(style)) {
            Some(ReferenceBinding::Direct) => expr,
            Some(ReferenceBinding::ThroughFunction(function)) => {
                self.call_function(function, Some(expr), &[], expr.pos)?
            }
            // A `const int *const &` refers to an `int *` itself, although overloads rank that as a conversion.
            Some(ReferenceBinding::Temporary)
                if self.types.is_pointer(expr.ty) && self.only_adds_qualifiers(expr.ty, referent) =>
            {
                expr
            }
            Some(ReferenceBinding::Temporary) => {
                self.check_destructible(referent, expr.pos)?;
                self.copy_initialize(referent.unqualified(), expr)?
            }
            None => {
                let what = if expr.is_lvalue() { "an lvalue" } else { "an rvalue" };
                fail!(self, expr.pos, "`{}` cannot refer to {what} of type `{}`", self.show(ty), self.show(expr.ty))
            }
        };
        let object = match self.types.class(referent) {
            Some(class) => self.base_object(object, class, Access::Checked)?,
            None => object,
        };
        let pointer = self.types.pointer(referent);
        Ok(self.address_as(object, pointer))
    }

    pub(super) fn default_initialize(&mut self, ty: Type, pos: Pos) -> Checked<Node<'a>> {
        if self.types.is_reference(ty) {
            fail!(self, pos, "a reference must be initialised");
        }
        self.layout(ty, pos)?;
        let (element, count) = self.types.innermost_element(ty);
        let Some(class) = self.types.class(element) else {
            return Ok(self.value(Kind::Uninitialized, ty.unqualified(), pos));
        };
        let one = self.construct(class, &[], Style::Direct, pos)?;
        Ok(self.repeated(one, count, ty))
    }

    /// An object, or an array of them, in which each is built as `one` is.
    fn repeated(&self, one: Node<'a>, count: u64, ty: Type) -> Node<'a> {
        match one.kind {
            _ if !self.types.is_array(ty) => one,
            Kind::Uninitialized | Kind::Zero => self.retyped(one, ty.unqualified()),
            _ => self.aggregate_of(&[Element { count, ..Element::at(0, one) }], ty.unqualified(), one.pos),
        }
    }

    pub(super) fn value_initialize(&mut self, ty: Type, pos: Pos) -> Checked<Node<'a>> {
        if ty.is(Type::VOID) {
            return Ok(self.value(Kind::Uninitialized, Type::VOID, pos));
        }
        let (element, count) = self.types.innermost_element(ty);
        let plain = self.default_initialize(element, pos)?;
        let zero = self.null_of(element, pos);
        let one = match plain.kind {
            Kind::Uninitialized => zero,
            Kind::Construct(constructor, _) if !self.functions[constructor].flags.contains(Flags::DEFAULTED) => plain,
            _ => self.aggregate_of(&[Element::at(0, zero), Element::at(0, plain)], plain.ty, pos),
        };
        self.layout(ty, pos)?;
        Ok(self.repeated(one, count, ty))
    }

    pub(super) fn construct(
        &mut self,
        class: ClassId,
        arguments: &[Node<'a>],
        style: Style,
        pos: Pos,
    ) -> Checked<Node<'a>> {
        self.complete_class(class, pos)?;
        let (ty, traits) = (self.classes[class].ty, self.classes[class].traits);
        match *arguments {
            [] if !traits.contains(Traits::COMPLEX_DEFAULT) => return Ok(self.value(Kind::Uninitialized, ty, pos)),
            [] if traits.contains(Traits::INCOMPLETE_DEFAULT) && self.is_probing() => return Err(Failed),
            [only] if only.ty.is(ty) && only.is_prvalue() => return Ok(self.retyped(only, ty)),
            [only] if only.ty.is(ty) && !traits.contains(Traits::COMPLEX_COPY) => {
                return Ok(self.value(Kind::Load(only), ty, pos));
            }
            _ => {}
        }
        let mut constructors = self.constructors(class);
        if style == Style::Copy {
            constructors.retain(|id| !self.functions[*id].flags.contains(Flags::EXPLICIT));
        }
        let request = Request::new(arguments, pos);
        let chosen = self.quietly(|sema| sema.select(names::CONSTRUCTOR, &constructors, &request));
        let constructor = match (chosen, arguments) {
            (Some(constructor), _) => constructor,
            (None, &[only]) if style == Style::Direct && self.converts_explicitly(only, ty) => {
                return self.initialize_from(ty, only, style);
            }
            (None, _) => self.select(names::CONSTRUCTOR, &constructors, &request)?,
        };
        self.construct_with(class, constructor, arguments, pos)
    }

    /// Whether an object of another class has a conversion function that gives a `ty`.
    fn converts_explicitly(&mut self, object: Node<'a>, ty: Type) -> bool {
        let is_other_class = self.types.is_class(object.ty) && !self.is_related(object.ty, ty, object.pos);
        is_other_class
            && self.user_conversions(object, ty, Style::Direct).iter().any(|candidate| candidate.result.is_some())
    }

    pub(super) fn construct_with(
        &mut self,
        class: ClassId,
        constructor: FunctionId,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Checked<Node<'a>> {
        self.use_function(constructor, pos)?;
        let converted = self.convert_arguments(constructor, None, arguments, pos)?;
        if self.functions[constructor].class != Some(class) {
            return self.construct_inherited(class, constructor, converted, pos);
        }
        // What a conversion function gives is the object itself, and is not copied.
        if let ([source], [Expr { kind: Kind::AddressOf(Expr { kind: Kind::Temporary(value), .. }), .. }]) =
            (arguments, converted)
            && matches!(value.kind, Kind::Call(..) | Kind::CallVirtual(..))
            && value.ty.is(self.classes[class].ty)
            && !source.ty.is(value.ty)
            && self.special_kind(constructor).is_some()
        {
            return Ok(self.retyped(value, self.classes[class].ty));
        }
        let kind = match *converted {
            _ if !self.functions[constructor].flags.contains(Flags::TRIVIAL) => Kind::Construct(constructor, converted),
            [source] => Kind::Load(self.deref(source, Category::Lvalue)),
            _ => Kind::Uninitialized,
        };
        Ok(self.value(kind, self.classes[class].ty, pos))
    }

    /// The constructors of a class, with those that it inherits.
    pub(super) fn constructors(&mut self, class: ClassId) -> SmallVec<[FunctionId; 16]> {
        self.add_implicit_constructors(class);
        let mut all = self.functions_in(self.classes[class].scope, names::CONSTRUCTOR);
        let bases = self.classes[class].extra.as_ref().map(|extra| extra.inherits_constructors_of.clone());
        for base in bases.unwrap_or_default() {
            let inherited = self.constructors(base);
            all.extend(inherited.into_iter().filter(|&id| self.special_kind(id).is_none()));
        }
        all
    }

    /// Fails if objects of a type cannot be made.
    pub(super) fn check_concrete(&mut self, ty: Type, pos: Pos) -> Checked<()> {
        let Some(class) = self.types.innermost_class(ty) else { return Ok(()) };
        self.complete_class(class, pos)?;
        if self.classes[class].traits.contains(Traits::ABSTRACT) {
            fail!(
                self,
                pos,
                "`{}` has a pure virtual function, so there are no objects of just that class",
                self.show(ty)
            );
        }
        Ok(())
    }

    /// Fails if objects of a type cannot be made and destroyed here.
    pub(super) fn check_destructible(&mut self, ty: Type, pos: Pos) -> Checked<()> {
        let Some(class) = self.types.innermost_class(ty) else { return Ok(()) };
        self.check_concrete(ty, pos)?;
        if self.classes[class].traits.contains(Traits::RESTRICTED_DESTRUCTOR) {
            let destructor = self.destructor(class);
            self.use_function(destructor, pos)?;
        }
        Ok(())
    }

    /// Whether an argument can initialise something with no braces around it.
    pub(super) fn is_convertible(&mut self, expr: Node<'a>, ty: Type) -> bool {
        self.implicit_conversion(expr, ty, UserConversions::Allowed).is_some()
    }
}
