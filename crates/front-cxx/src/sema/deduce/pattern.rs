//! Matches types and template arguments against patterns that name parameters.

use smallvec::SmallVec;

use super::{Deduction, Leeway, same_argument};
use crate::entity::{ClassId, TemplateKind};
use crate::sema::template::ArgumentList;
use crate::sema::{Sema, with_stack};
use crate::types::{Argument, Arguments, Placeholder, Signature, Type, TypeKind, VectorStyle};

impl<'a> Sema<'a> {
    pub(super) fn deduce_type(
        &mut self,
        deduction: &mut Deduction<'a>,
        pattern: Type,
        actual: Type,
        leeway: Leeway,
    ) -> bool {
        if !self.types.is_dependent(pattern) && !self.types.has_auto(pattern) {
            return leeway != Leeway::None || pattern == actual;
        }
        with_stack(|| self.deduce_dependent(deduction, pattern, actual, leeway))
    }

    fn deduce_dependent(&mut self, deduction: &mut Deduction<'a>, pattern: Type, actual: Type, leeway: Leeway) -> bool {
        use TypeKind as K;
        let is_exact = leeway == Leeway::None;
        let (pattern_kind, actual_kind) = (self.types.kind(pattern), self.types.kind(actual));
        if let K::Parameter(_) | K::Basic = pattern_kind {
            let index = if let K::Parameter(placeholder) = pattern_kind { placeholder.index } else { 0 };
            let actual = if is_exact { actual } else { actual.seen_as(pattern) };
            return (!is_exact || actual.qualifiers().contains(pattern.qualifiers()))
                && deduction.record(index, Argument::Type(actual.without(pattern.qualifiers())));
        }
        if self.is_opaque(pattern) {
            return !(deduction.is_ordering && matches!(actual_kind, K::Parameter(_)));
        }
        if is_exact
            && pattern.qualifiers() != actual.qualifiers()
            && !matches!(pattern_kind, K::Array(..) | K::DependentArray(..))
        {
            return false;
        }
        let element = |sema: &mut Self, deduction: &mut Deduction<'a>, inner: Type, actual_inner: Type| {
            let leeway = if is_exact { leeway } else { Leeway::Qualifiers };
            let inner = inner.with(pattern.qualifiers());
            sema.deduce_type(deduction, inner, actual_inner.with(actual.qualifiers()), leeway)
        };
        match (pattern_kind, actual_kind) {
            (K::Pointer(inner), K::Pointer(actual_inner)) => self.deduce_type(deduction, inner, actual_inner, leeway),
            (K::Reference(inner), K::Reference(actual_inner))
            | (K::RvalueReference(inner), K::RvalueReference(actual_inner))
            | (K::Expansion(inner), K::Expansion(actual_inner)) => {
                self.deduce_type(deduction, inner, actual_inner, Leeway::None)
            }
            (K::Array(inner, length), K::Array(actual_inner, actual_length)) => {
                length == actual_length && element(self, deduction, inner, actual_inner)
            }
            (K::DependentArray(inner, length), K::Array(actual_inner, Some(actual_length))) => {
                self.deduce_length(deduction, *length, Type::SIZE, actual_length)
                    && element(self, deduction, inner, actual_inner)
            }
            (K::DependentArray(inner, length), K::DependentArray(actual_inner, actual_length)) => {
                self.deduce_argument(deduction, *length, *actual_length)
                    && element(self, deduction, inner, actual_inner)
            }
            (K::DependentVector(inner, length, style), K::Vector(vector)) if style == vector.style => {
                let actual_length = if style == VectorStyle::Gnu { vector.size() } else { vector.lanes.into() };
                self.deduce_length(deduction, *length, Type::INT, actual_length)
                    && self.deduce_type(deduction, inner, vector.element, Leeway::None)
            }
            (K::DependentVector(inner, length, _), K::DependentVector(actual_inner, actual_length, _)) => {
                self.deduce_argument(deduction, *length, *actual_length)
                    && self.deduce_type(deduction, inner, actual_inner, Leeway::None)
            }
            (K::Function(signature), K::Function(actual)) => {
                self.deduce_signature(deduction, signature, actual, is_exact)
            }
            (K::MemberPointer { class, member }, K::MemberPointer { class: actual_class, member: actual_member }) => {
                self.deduce_type(deduction, class, actual_class, Leeway::None)
                    && self.deduce_type(deduction, member, actual_member, leeway)
            }
            (K::Specialization(template, arguments), K::Specialization(actual_template, actual_arguments)) => {
                self.deduce_argument(deduction, *template, *actual_template)
                    && self.deduce_list(deduction, arguments, actual_arguments)
            }
            (K::Specialization(template, arguments), K::Class(class)) => {
                self.deduce_from_class(deduction, *template, arguments, class, leeway == Leeway::Base)
            }
            _ => false,
        }
    }

    /// Whether nothing can be deduced from a pattern.
    fn is_opaque(&self, pattern: Type) -> bool {
        match self.types.kind(pattern) {
            TypeKind::Member(..) | TypeKind::Decltype(_) | TypeKind::Specialization(Argument::Expression(_), _) => true,
            TypeKind::Specialization(&Argument::Template(id), _) => {
                matches!(self.templates[id].kind, TemplateKind::Alias(_))
            }
            _ => false,
        }
    }

    pub(super) fn deduce_signature(
        &mut self,
        deduction: &mut Deduction<'a>,
        pattern: Signature<'a>,
        actual: Signature<'a>,
        is_exact: bool,
    ) -> bool {
        let shape = |it: Signature| (it.is_variadic, it.qualifiers, it.ref_qualifier, is_exact && it.is_noexcept);
        let patterns = self.as_arguments(pattern.parameters);
        let actuals = self.as_arguments(actual.parameters);
        shape(pattern) == shape(actual)
            && self.deduce_type(deduction, pattern.result, actual.result, Leeway::None)
            && self.deduce_list(deduction, &patterns, &actuals)
    }

    pub(in crate::sema) fn as_arguments(&self, types: &[Type]) -> ArgumentList<'a> {
        let as_argument = |&ty| match self.types.kind(ty) {
            TypeKind::Expansion(pattern) => Argument::Expansion(self.alloc(Argument::Type(pattern))),
            _ => Argument::Type(ty),
        };
        types.iter().map(as_argument).collect()
    }

    fn deduce_from_class(
        &mut self,
        deduction: &mut Deduction<'a>,
        template: Argument<'a>,
        arguments: Arguments<'a>,
        class: ClassId,
        may_use_base: bool,
    ) -> bool {
        if let Some((actual_template, actual_arguments)) = self.classes[class].instance {
            let before = deduction.slots.clone();
            if self.deduce_argument(deduction, template, Argument::Template(actual_template))
                && self.deduce_list(deduction, arguments, actual_arguments)
            {
                return true;
            }
            deduction.slots = before;
        }
        if !may_use_base || self.try_to_complete(class, deduction.pos).is_err() {
            return false;
        }
        let mut found: Option<Deduction> = None;
        for base in self.known_bases(class) {
            let mut attempt = deduction.clone();
            if self.deduce_from_class(&mut attempt, template, arguments, base.class, true) {
                if found.is_some_and(|other| other.slots != attempt.slots) {
                    return false;
                }
                found = Some(attempt);
            }
        }
        found.map(|found| *deduction = found).is_some()
    }

    pub(super) fn deduce_argument(
        &mut self,
        deduction: &mut Deduction<'a>,
        pattern: Argument<'a>,
        actual: Argument<'a>,
    ) -> bool {
        match (pattern, actual) {
            (Argument::Type(pattern), Argument::Type(actual)) => {
                self.deduce_type(deduction, pattern, actual, Leeway::None)
            }
            (Argument::Expression(_), _) => !(deduction.is_ordering && matches!(actual, Argument::ValueParameter(_))),
            (_, Argument::Type(_) | Argument::Expansion(_)) => false,
            (Argument::ValueParameter(Placeholder { index, .. }), _) => {
                !matches!(actual, Argument::Template(_)) && deduction.record(index, actual)
            }
            (Argument::TemplateParameter(Placeholder { index, .. }), _) => deduction.record(index, actual),
            _ => same_argument(pattern, actual),
        }
    }

    pub(super) fn deduce_list(
        &mut self,
        deduction: &mut Deduction<'a>,
        patterns: &[Argument<'a>],
        actuals: &[Argument<'a>],
    ) -> bool {
        for (index, &pattern) in patterns.iter().enumerate() {
            let is_deduced = match (pattern, actuals.get(index)) {
                (Argument::Expansion(_), _) if index + 1 < patterns.len() => return true,
                (Argument::Expansion(&pattern), _) => {
                    let rest = &actuals[index..];
                    return self.deduce_pack(deduction, rest.len(), |sema, deduction, element| match rest[element] {
                        Argument::Expansion(&inner) => sema.deduce_argument(deduction, pattern, inner),
                        actual => sema.deduce_argument(deduction, pattern, actual),
                    });
                }
                (_, Some(&actual)) => self.deduce_argument(deduction, pattern, actual),
                (_, None) => false,
            };
            if !is_deduced {
                return false;
            }
        }
        actuals.len() == patterns.len()
    }

    /// Deduces each of `count` elements of an expansion afresh, and gathers the results into packs.
    pub(super) fn deduce_pack(
        &mut self,
        deduction: &mut Deduction<'a>,
        count: usize,
        mut deduce_element: impl FnMut(&mut Self, &mut Deduction<'a>, usize) -> bool,
    ) -> bool {
        let packs = deduction.parameters.iter().enumerate().filter(|(_, parameter)| parameter.is_pack);
        let mut packs: SmallVec<[_; 2]> =
            packs.map(|(index, _)| (index, deduction.slots[index].take(), ArgumentList::new())).collect();
        for element in 0..count {
            if !deduce_element(self, deduction, element) {
                return false;
            }
            for (index, _, elements) in &mut packs {
                elements.extend(deduction.slots[*index].take());
            }
        }
        packs.into_iter().all(|(index, earlier, elements)| {
            deduction.slots[index] = earlier;
            elements.is_empty() || deduction.record(index as u16, Argument::Pack(self.list(&elements)))
        })
    }
}
