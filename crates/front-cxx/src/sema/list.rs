//! Initialisation from braced lists: aggregates, `std::initializer_list` and constructors.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::conversion::{Conversion, Form, Rank, Style, UserConversions};
use super::designator::is_designated;
use super::overload::{Callee, Candidates, Choice, Request};
use super::{Checked, Failed, Sema, fail, with_stack};
use crate::entity::{ClassId, FieldId, Flags, FunctionId, ScopeKind, TemplateId, Traits};
use crate::names;
use crate::syntax::Pos;
use crate::tree::{Element, Integer, Kind, Node, Nodes, Written};
use crate::types::{Argument, Type, TypeKind};

pub(super) type Elements<'a> = SmallVec<[Element<'a>; 4]>;

/// What is left of a braced list, as an aggregate and those inside it take their values.
struct Supply<'a> {
    values: Nodes<'a>,
    pos: Pos,
}

impl<'a> Sema<'a> {
    pub(super) fn is_initializer_list(&self, template: TemplateId) -> bool {
        let is_standard = |scope| matches!(self.scopes[scope].kind, ScopeKind::Namespace { name: names::STD, .. });
        self.templates[template].name == names::INITIALIZER_LIST
            && self.enclosing(self.templates[template].scope).any(is_standard)
    }

    /// The `T` of `std::initializer_list<T>`.
    fn listed_type(&self, ty: Type) -> Option<Type> {
        match self.classes[self.types.class(ty)?].instance? {
            (template, &[Argument::Type(element)]) if self.is_initializer_list(template) => Some(element),
            _ => None,
        }
    }

    pub(super) fn initializer_list_of(&mut self, element: Type, pos: Pos) -> Checked<Type> {
        let Some(template) = self.standard_template(names::INITIALIZER_LIST) else {
            fail!(self, pos, "`std::initializer_list` is not declared")
        };
        self.specialize_type(template, &[Written::Argument(Argument::Type(element))], pos)
    }

    pub(super) fn is_aggregate(&self, ty: Type) -> bool {
        self.types.is_array(ty)
            || self.types.class(ty).is_some_and(|id| !self.classes[id].traits.contains(Traits::NOT_AGGREGATE))
    }

    pub(super) fn list_initialize(&mut self, ty: Type, list: Node<'a>, style: Style) -> Checked<Node<'a>> {
        let (Kind::List(values), pos) = (list.kind, list.pos) else { return Err(Failed) };
        if let Some(referent) = self.types.referent(ty) {
            let object = match *values {
                [only] if self.is_related(only.ty, referent, pos) => only,
                _ => self.list_initialize(referent.unqualified(), list, Style::Copy)?,
            };
            return self.bind_reference(ty, object, style);
        }
        let class = self.types.class(ty);
        if let Some(class) = class {
            self.complete_class(class, pos)?;
        }
        if let Some(element) = self.listed_type(ty).filter(|_| !matches!(values, [only] if only.ty.is(ty))) {
            return self.initializer_list(ty, element, list, values.len());
        }
        match (values, class) {
            (&[only], Some(class)) if self.is_aggregate(ty) && self.is_related(only.ty, ty, pos) => {
                self.construct(class, values, style, pos)
            }
            _ if self.is_aggregate(ty) => self.aggregate_from_list(ty, values, pos),
            (_, Some(class)) => self.construct_from_list(class, list, values, style),
            ([], None) => self.value_initialize(ty, pos),
            _ if self.types.is_vector(ty) => self.vector_from_list(ty, values, pos),
            (&[only], None) => self.scalar_from_list(ty, only, style),
            _ => fail!(self, values[1].pos, "`{}` cannot be initialised from several values", self.show(ty)),
        }
    }

    fn scalar_from_list(&mut self, ty: Type, value: Node<'a>, style: Style) -> Checked<Node<'a>> {
        if let Some(id) = self.types.enumeration(ty)
            && self.enums[id].is_fixed
            && value.ty.is_integer()
            && style == Style::Direct
        {
            let integer = self.element_from(self.enums[id].underlying, value)?;
            return Ok(self.convert(integer, ty));
        }
        if style == Style::Direct && self.types.is_class(value.ty) {
            return self.direct_initialize(ty, &[value], value.pos);
        }
        self.element_from(ty, value)
    }

    #[inline]
    fn element_from(&mut self, ty: Type, value: Node<'a>) -> Checked<Node<'a>> {
        self.check_list_narrowing(value, ty)?;
        self.copy_initialize(ty, value)
    }

    /// NVIDIA's compiler accepts narrowing in a list, though not where it would decide a substitution.
    #[inline]
    fn check_list_narrowing(&mut self, value: Node<'a>, ty: Type) -> Checked<()> {
        if self.is_probing() && !self.is_ranking { self.check_narrowing(value, ty) } else { Ok(()) }
    }

    pub(super) fn check_narrowing(&mut self, value: Node<'a>, to: Type) -> Checked<()> {
        let from = self.types.enumeration(value.ty).map_or(value.ty.unqualified(), |id| self.enums[id].underlying);
        if !from.is_arithmetic() || !to.is_arithmetic() || from.is(to) {
            return Ok(());
        }
        let digits = |ty: Type| if ty.is(Type::BOOL) { 1 } else { ty.bits() - u32::from(ty.is_signed()) };
        let fits = match (from.is_float(), to.is_float()) {
            (true, false) => false,
            (true, true) => to.bits() >= from.bits() || matches!(value.kind, Kind::Float(_)),
            (false, false) if digits(to) >= digits(from) && (to.is_signed() || !from.is_signed()) => true,
            (false, is_float) => {
                self.quietly(|sema| sema.integer_value(value)).is_some_and(|it| is_float || to.wrap(it) == it)
            }
        };
        if !fits {
            fail!(self, value.pos, "this value of type `{}` may not fit in `{}`", self.show(value.ty), self.show(to));
        }
        Ok(())
    }

    /// The array that a string literal initialises, if `expr` is one and `ty` an array of its kind of character.
    pub(super) fn array_from_string(&mut self, ty: Type, expr: Node<'a>) -> Checked<Option<Node<'a>>> {
        let (Kind::String(_), Some((unit, Some(needed))), Some((element, length))) =
            (expr.kind, self.types.element(expr.ty), self.types.element(ty))
        else {
            return Ok(None);
        };
        if !element.is_integer() || element.is(Type::BOOL) || element.bits() != unit.bits() {
            return Ok(None);
        }
        let length = length.unwrap_or(needed);
        // C leaves out a terminator that has no room.
        let needed = needed - u64::from(length + 1 == needed && self.is_c(expr.pos));
        if length < needed {
            fail!(
                self,
                expr.pos,
                "this string needs {needed} elements with its terminator, and the array has {length}"
            );
        }
        let array = self.types.array(element.unqualified(), Some(length));
        let text = self.types.array(unit.unqualified(), Some(needed));
        let text = self.value(Kind::Load(expr), text, expr.pos);
        let (zeros, text) = (Element::at(0, self.value(Kind::Zero, array, expr.pos)), Element::at(0, text));
        let parts: &[Element] = if length == needed { &[text] } else { &[zeros, text] };
        Ok(Some(self.aggregate_of(parts, array, expr.pos)))
    }

    fn aggregate_from_list(&mut self, ty: Type, values: Nodes<'a>, pos: Pos) -> Checked<Node<'a>> {
        if let [only] = *values
            && let Some(array) = self.array_from_string(ty, only)?
        {
            return Ok(array);
        }
        if self.is_c(pos) && values.iter().any(|value| is_designated(value)) {
            return self.designated_aggregate(ty, values, pos);
        }
        let mut supply = Supply { values, pos };
        let aggregate = with_stack(|| self.aggregate(ty, &mut supply))?;
        match supply.values.first().map(|extra| (extra.kind, extra.pos)) {
            None => Ok(aggregate),
            Some((Kind::Designated(name, _), pos)) => {
                fail!(self, pos, "`{}` has no member `{}` at this place in its order", self.show(ty), self.text(name))
            }
            Some((_, pos)) => fail!(self, pos, "there are too many values for `{}`", self.show(ty)),
        }
    }

    /// Builds an aggregate from as many values as it has parts.
    fn aggregate(&mut self, ty: Type, supply: &mut Supply<'a>) -> Checked<Node<'a>> {
        let mut elements = Elements::new();
        let ty = match (self.types.element(ty), self.types.class(ty)) {
            (Some((element, length)), _) => {
                self.array_elements(element.unqualified(), length, supply, &mut elements)?
            }
            (None, class) => {
                self.class_elements(class.ok_or(Failed)?, supply, &mut elements).map(|()| ty.unqualified())?
            }
        };
        // `{0}` is the usual way to clear an array of any size.
        let is_zero = elements.last().is_some_and(|last| matches!(last.value.kind, Kind::Zero))
            && elements.iter().all(|element| is_zero(element.value));
        Ok(self.value(if is_zero { Kind::Zero } else { Kind::Aggregate(self.list(&elements)) }, ty, supply.pos))
    }

    fn array_elements(
        &mut self,
        element: Type,
        length: Option<u64>,
        supply: &mut Supply<'a>,
        all: &mut Elements<'a>,
    ) -> Checked<Type> {
        let size = self.layout(element, supply.pos)?.size;
        let mut count = 0;
        while !supply.values.is_empty() && length.is_none_or(|length| count < length) {
            let before = supply.values.len();
            all.push(Element::at(count * size, self.next_part(element, supply)?));
            count += 1;
            if supply.values.len() == before {
                fail!(
                    self,
                    supply.values[0].pos,
                    "`{}` takes no value, so it needs braces of its own",
                    self.show(element)
                );
            }
        }
        if let Some(length) = length.filter(|&length| count < length) {
            let missing = self.missing_part(element, supply.pos)?;
            all.push(Element { count: length - count, ..Element::at(count * size, missing) });
        }
        let ty = self.types.array(element, Some(length.unwrap_or(count)));
        self.layout(ty, supply.pos).map(|_| ty)
    }

    fn class_elements(&mut self, class: ClassId, supply: &mut Supply<'a>, all: &mut Elements<'a>) -> Checked<()> {
        let (is_union, pos) = (self.classes[class].is_union(), supply.pos);
        let designated = |supply: &Supply<'a>| match supply.values.first()?.kind {
            Kind::Designated(name, value) => Some((name, value)),
            _ => None,
        };
        let has_padding_to_clear =
            is_union || self.classes[class].fields.iter().any(|&id| self.fields[id].bits.is_some());
        if has_padding_to_clear {
            all.push(Element::at(0, self.null_of(self.classes[class].ty, pos)));
        }
        for base in self.classes[class].bases {
            let ty = self.classes[base.class].ty;
            let is_given = !supply.values.is_empty() && designated(supply).is_none();
            let value = if is_given { self.next_part(ty, supply)? } else { self.missing_part(ty, pos)? };
            all.push(Element::at(base.offset, value));
        }
        for id in self.initialized_fields(class) {
            let field = self.fields[id];
            let value = match designated(supply) {
                Some((name, value)) if name == field.name => {
                    supply.values = &supply.values[1..];
                    self.element_from(field.ty, value)?
                }
                Some((name, _)) if field.name == names::UNNAMED && self.field_number(field.ty, name).is_some() => {
                    with_stack(|| self.aggregate(field.ty, supply))?
                }
                None if !supply.values.is_empty() => self.next_part(field.ty, supply)?,
                Some(_) if is_union => continue,
                _ if !field.initializer.is_none() => {
                    all.push(self.default_member(id, pos)?);
                    continue;
                }
                _ if is_union || self.types.is_unbounded_array(field.ty) => continue,
                _ => self.missing_part(field.ty, pos)?,
            };
            all.push(self.field_element(id, value));
            if is_union {
                break;
            }
        }
        Ok(())
    }

    /// The fields of a class but for its unnamed bit-fields, which are only padding.
    pub(super) fn initialized_fields(&self, class: ClassId) -> SmallVec<[FieldId; 8]> {
        let is_padding = |id: FieldId| self.fields[id].name == names::UNNAMED && self.fields[id].bits.is_some();
        self.classes[class].fields.iter().copied().filter(|&id| !is_padding(id)).collect()
    }

    pub(super) fn field_element(&self, id: FieldId, value: Node<'a>) -> Element<'a> {
        Element { bits: self.fields[id].bits, ..Element::at(self.fields[id].offset, value) }
    }

    /// One part of an aggregate. If it is an aggregate itself, its braces may have been left out.
    fn next_part(&mut self, ty: Type, supply: &mut Supply<'a>) -> Checked<Node<'a>> {
        let value = supply.values[0];
        if let Kind::Designated(name, _) = value.kind {
            fail!(self, value.pos, "there is no member `{}` to initialise here", self.text(name));
        }
        if self.has_elided_braces(ty, value)? {
            return with_stack(|| self.aggregate(ty, supply));
        }
        supply.values = &supply.values[1..];
        self.element_from(ty, value)
    }

    /// Whether a value in a list is for the first part of a `ty`, and not for all of it.
    pub(super) fn has_elided_braces(&mut self, ty: Type, value: Node<'a>) -> Checked<bool> {
        if !self.is_aggregate(ty) || matches!(value.kind, Kind::List(_)) {
            return Ok(false);
        }
        Ok(if self.types.is_array(ty) {
            self.array_from_string(ty, value)?.is_none()
        } else {
            !self.is_convertible(value, ty)
        })
    }

    fn missing_part(&mut self, ty: Type, pos: Pos) -> Checked<Node<'a>> {
        if self.types.is_reference(ty) {
            fail!(self, pos, "a member of type `{}` is given no value", self.show(ty));
        }
        self.list_initialize(ty, self.value(Kind::List(&[]), Type::UNRESOLVED, pos), Style::Copy)
    }

    /// The library's class holds a pointer to the elements, then their number.
    fn initializer_list(&mut self, ty: Type, element: Type, list: Node<'a>, length: usize) -> Checked<Node<'a>> {
        let class = self.types.class(ty).ok_or(Failed)?;
        let fields = self.initialized_fields(class);
        let pos = list.pos;
        let (first, second) = match fields[..] {
            [first, second] if self.types.is_pointer(self.fields[first].ty) && self.fields[second].ty.is_integer() => {
                (first, second)
            }
            _ => fail!(self, pos, "`std::initializer_list` must hold a pointer and a length"),
        };
        let array = self.types.array(element, Some(length as u64));
        let array = self.list_initialize(array, list, Style::Copy)?;
        let start = self.address_as(array, self.fields[first].ty.unqualified());
        let length = self.int(length as i128, self.fields[second].ty.unqualified(), pos);
        let parts = [self.field_element(first, start), self.field_element(second, length)];
        Ok(self.aggregate_of(&parts, ty.unqualified(), pos))
    }

    /// The viable constructors for a list, and whether they take it whole, as an `initializer_list`.
    fn list_candidates(
        &mut self,
        constructors: &[FunctionId],
        list: Node<'a>,
        values: Nodes<'a>,
        class: Type,
    ) -> (Candidates, bool) {
        let mut candidates = Candidates::new();
        let takes_default = values.is_empty() && constructors.iter().any(|&id| self.functions[id].required == 0);
        let first_parameter = |sema: &Self, id| sema.signature(id).parameters.first().copied();
        for &id in constructors {
            if !takes_default && first_parameter(self, id).is_some_and(|first| self.is_list_parameter(first)) {
                self.add_candidate(&mut candidates, id, &Request::new(&[list], list.pos));
            }
        }
        if !candidates.is_empty() {
            return (candidates, true);
        }
        let is_nested = matches!(values, [only] if matches!(only.kind, Kind::List(_)));
        for &id in constructors {
            // A list of one list does not go through a second conversion to the class.
            let is_copy = first_parameter(self, id).is_some_and(|first| self.types.without_reference(first).is(class));
            let first_argument =
                if is_copy && is_nested { UserConversions::Forbidden } else { UserConversions::Allowed };
            self.add_candidate(&mut candidates, id, &Request { first_argument, ..Request::new(values, list.pos) });
        }
        (candidates, false)
    }

    pub(super) fn is_list_parameter(&self, parameter: Type) -> bool {
        let ty = self.types.without_reference(parameter);
        match self.types.kind(ty) {
            TypeKind::Specialization(&Argument::Template(id), _) => self.is_initializer_list(id),
            _ => self.listed_type(ty).is_some(),
        }
    }

    fn construct_from_list(
        &mut self,
        class: ClassId,
        list: Node<'a>,
        values: Nodes<'a>,
        style: Style,
    ) -> Checked<Node<'a>> {
        let ty = self.classes[class].ty;
        let pos = list.pos;
        let constructors = self.constructors(class);
        let (candidates, takes_list) = self.list_candidates(&constructors, list, values, ty);
        let arguments = if takes_list { self.list(&[list]) } else { values };
        match self.choose(&candidates, arguments.len()) {
            _ if matches!(arguments, [only] if only.ty.is(ty)) => self.construct(class, arguments, style, pos),
            Choice::Best(Callee::Function(constructor)) => {
                if style == Style::Copy
                    && self.functions[constructor].flags.contains(Flags::EXPLICIT)
                    && !arguments.is_empty()
                {
                    fail!(
                        self,
                        pos,
                        "the constructor that suits this list is `explicit`: `{}`",
                        self.show_function(constructor)
                    );
                }
                for (&value, &parameter) in arguments.iter().zip(self.signature(constructor).parameters) {
                    self.check_list_narrowing(value, self.types.without_reference(parameter))?;
                }
                if arguments.is_empty() {
                    self.value_initialize(ty, pos)
                } else {
                    self.construct_with(class, constructor, arguments, pos)
                }
            }
            Choice::Ambiguous => Err(self.report_ambiguity(names::CONSTRUCTOR, values, &candidates, pos)),
            _ => self.construct(class, values, style, pos),
        }
    }

    /// How well a list initialises a parameter that is not a reference.
    pub(super) fn list_conversion(
        &mut self,
        list: Node<'a>,
        values: Nodes<'a>,
        to: Type,
        user: UserConversions,
    ) -> Option<Conversion> {
        if let Some(element) = self.listed_type(to) {
            let mut worst = self.worst_conversion(values, element)?;
            worst.is_initializer_list = true;
            return Some(worst);
        }
        if let Some((element, length)) = self.types.element(to) {
            return self
                .worst_conversion(values, element)
                .filter(|_| length.is_some_and(|length| values.len() as u64 <= length));
        }
        let Some(class) = self.types.class(to) else {
            return match *values {
                [] => Some(Conversion::new(Rank::Identity, to)),
                _ if self.types.is_vector(to) => self.fits_aggregate(to, list).then_some(Conversion::user(None, to)),
                [only] if !matches!(only.kind, Kind::List(_)) => self.implicit_conversion(only, to, user),
                _ => None,
            };
        };
        self.try_to_complete(class, list.pos).ok().filter(|&is_complete| is_complete)?;
        match *values {
            [only] if self.is_related(only.ty, to, list.pos) => self.implicit_conversion(only, to, user),
            _ if user == UserConversions::Forbidden => None,
            _ if self.is_aggregate(to) => self.fits_aggregate(to, list).then_some(Conversion::user(None, to)),
            _ => {
                let constructors = self.constructors(class);
                let (candidates, _) = self.list_candidates(&constructors, list, values, to);
                (!candidates.is_empty()).then_some(Conversion::user(None, to))
            }
        }
    }

    fn fits_aggregate(&mut self, ty: Type, list: Node<'a>) -> bool {
        let was_ranking = std::mem::replace(&mut self.is_ranking, true);
        let fits = self.quietly(|sema| sema.unevaluated(|sema| sema.list_initialize(ty, list, Style::Copy))).is_some();
        self.is_ranking = was_ranking;
        fits
    }

    fn worst_conversion(&mut self, values: Nodes<'a>, element: Type) -> Option<Conversion> {
        let mut worst = Conversion::new(Rank::Identity, element);
        for &value in values {
            let conversion = self.implicit_conversion(value, element, UserConversions::Allowed)?;
            if self.compare_conversions(&conversion, &worst) == Ordering::Greater || conversion.form == Form::User {
                worst = conversion;
            }
        }
        Some(worst)
    }
}

fn is_zero(value: Node) -> bool {
    match value.kind {
        Kind::Zero | Kind::Int(Integer(0)) => true,
        Kind::Float(value) => value.to_bits() == 0,
        Kind::Convert(inner) => matches!(inner.kind, Kind::Int(Integer(0))),
        _ => false,
    }
}
