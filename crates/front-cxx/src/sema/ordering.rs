//! The partial ordering of function templates.

use smallvec::SmallVec;

use super::Sema;
use crate::entity::FunctionId;
use crate::names;
use crate::types::{Qualifiers, Type, TypeKind};

impl Sema<'_> {
    /// Whether one function template is more specialised than another, for a call with this many arguments or,
    /// with `None`, by their whole types.
    pub(super) fn is_more_specialized(&mut self, one: FunctionId, other: FunctionId, arguments: Option<usize>) -> bool {
        let mine = self.ordering_types(one, other, arguments);
        let theirs = self.ordering_types(other, one, arguments);
        let is_covered = self.covers_function(other, &theirs, &mine);
        let covers = self.covers_function(one, &mine, &theirs);
        if !(is_covered && covers) {
            return is_covered;
        }
        let has_pack = |sema: &Self, id: FunctionId| {
            sema.signature(id)
                .parameters
                .last()
                .is_some_and(|&last| matches!(sema.types.kind(last), TypeKind::Expansion(_)))
        };
        let (mut is_better, mut is_worse) = (false, false);
        for (&left, &right) in mine.iter().zip(&theirs) {
            let (left, right) = (self.without_expansion(left), self.without_expansion(right));
            let (Some(left_referent), Some(right_referent)) = (self.types.referent(left), self.types.referent(right))
            else {
                continue;
            };
            let left_rvalue = self.types.is_rvalue_reference(left);
            let right_rvalue = self.types.is_rvalue_reference(right);
            let exceeds = |a: Qualifiers, b: Qualifiers| a != b && a.contains(b);
            if left_rvalue != right_rvalue {
                is_better |= right_rvalue;
                is_worse |= left_rvalue;
            } else {
                is_better |= exceeds(left_referent.qualifiers(), right_referent.qualifiers());
                is_worse |= exceeds(right_referent.qualifiers(), left_referent.qualifiers());
            }
        }
        if is_better || is_worse { is_better && !is_worse } else { has_pack(self, other) && !has_pack(self, one) }
    }

    fn without_expansion(&self, ty: Type) -> Type {
        if let TypeKind::Expansion(pattern) = self.types.kind(ty) { pattern } else { ty }
    }

    fn ordering_types(
        &mut self,
        function: FunctionId,
        rival: FunctionId,
        arguments: Option<usize>,
    ) -> SmallVec<[Type; 8]> {
        let signature = self.signature(function);
        let mut types = SmallVec::from_slice(signature.parameters);
        match arguments {
            Some(_) if self.functions[function].name == names::CONVERSION => types.push(signature.result),
            Some(mut count) => {
                // A member operator meets a free one with its object as a first parameter.
                if let (Some(class), None) = (self.functions[function].class, self.functions[rival].class) {
                    types.insert(0, self.types.reference(self.classes[class].ty.with(signature.qualifiers)));
                }
                count += usize::from(self.functions[function].class.is_some() != self.functions[rival].class.is_some());
                types.truncate(count);
            }
            None => types.insert(0, signature.result),
        }
        types
    }

    fn covers_function(&mut self, general: FunctionId, patterns: &[Type], actuals: &[Type]) -> bool {
        let stripped = |sema: &mut Self, types: &[Type]| {
            let strip = |&ty: &Type| {
                let inner = sema.types.without_reference(sema.without_expansion(ty)).unqualified();
                if sema.without_expansion(ty) == ty { inner } else { sema.types.intern(TypeKind::Expansion(inner)) }
            };
            let types: SmallVec<[Type; 8]> = types.iter().map(strip).collect();
            sema.as_arguments(&types)
        };
        let (patterns, actuals) = (stripped(self, patterns), stripped(self, actuals));
        self.can_deduce(general, &patterns, &actuals)
    }
}
