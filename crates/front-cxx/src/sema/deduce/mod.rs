//! Template argument deduction: its state, what a value adds to it, and the arguments that it ends with.

mod auto;
mod function;
mod pattern;

use smallvec::{SmallVec, smallvec};

use super::template::{ArgumentList, Parameters, WrittenList};
use super::{Checked, Failed, Sema};
use crate::entity::{Function, FunctionId, TemplateId};
use crate::syntax::{Pos, TemplateParameter};
use crate::tree::{Kind, Node, Written};
use crate::types::{Argument, Arguments, Type, TypeKind};

#[derive(Clone)]
struct Deduction<'a> {
    parameters: &'a [TemplateParameter<'a>],
    slots: SmallVec<[Option<Argument<'a>>; 4]>,
    /// The arguments that were written out. A pack among them may still grow.
    explicit: Arguments<'a>,
    /// Whether the arguments are another partial specialisation's, whose bare parameters no opaque pattern covers.
    is_ordering: bool,
    /// Whether a value has come from a length, which suits a parameter of any integer type.
    has_length: bool,
    pos: Pos,
}

impl<'a> Deduction<'a> {
    fn new(parameters: &'a [TemplateParameter<'a>], pos: Pos) -> Deduction<'a> {
        Deduction {
            parameters,
            slots: smallvec![None; parameters.len()],
            explicit: &[],
            is_ordering: false,
            has_length: false,
            pos,
        }
    }

    fn record(&mut self, index: u16, argument: Argument<'a>) -> bool {
        self.slots
            .get_mut(usize::from(index))
            .is_some_and(|slot| same_argument(*slot.get_or_insert(argument), argument))
    }
}

/// Values are equal whatever their types, which the parameter decides later.
fn same_argument(left: Argument, right: Argument) -> bool {
    match (left, right) {
        (Argument::Value(_, left), Argument::Value(_, right)) => left == right,
        _ => left == right,
    }
}

/// Whether a deduced value had to be converted for its parameter, as that of `Box<1u>` is for `template <int N>`.
fn changes_type(deduced: Argument, converted: Argument) -> bool {
    match (deduced, converted) {
        (Argument::Value(own, _), Argument::Value(wanted, _)) => !own.is(wanted),
        (Argument::Pack([.., own]), Argument::Pack([.., wanted])) => changes_type(*own, *wanted),
        _ => false,
    }
}

/// How far an argument's type may differ from the pattern, as it may at the top of a call's parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Leeway {
    None,
    /// The pattern may have more qualifiers, here and under pointers.
    Qualifiers,
    /// It may also name a base class, here or under one pointer.
    Base,
}

impl<'a> Sema<'a> {
    /// Deduces from one argument of a call.
    fn deduce_from_value(&mut self, deduction: &mut Deduction<'a>, parameter: Type, argument: Node<'a>) -> bool {
        if !self.types.is_dependent(parameter) && !self.types.has_auto(parameter) {
            return true;
        }
        let referent = self.types.referent(parameter);
        let pattern = referent.unwrap_or(parameter.unqualified());
        match argument.kind {
            Kind::List(elements) => return self.deduce_from_list(deduction, pattern, elements),
            Kind::Overloads(_) => return self.deduce_from_overloads(deduction, parameter, argument),
            _ => {}
        }
        let is_forwarding = self.types.is_rvalue_reference(parameter)
            && pattern.qualifiers().is_empty()
            && matches!(self.types.kind(pattern), TypeKind::Parameter(_) | TypeKind::Basic);
        let actual = match referent {
            Some(_) if is_forwarding && argument.is_lvalue() => self.types.reference(argument.ty),
            Some(_) => argument.ty,
            None => self.types.decayed(argument.ty),
        };
        self.deduce_type(deduction, pattern, actual, Leeway::Base)
    }

    fn deduce_from_list(&mut self, deduction: &mut Deduction<'a>, pattern: Type, elements: &[Node<'a>]) -> bool {
        let element = match self.types.kind(pattern) {
            _ if elements.is_empty() => return true,
            TypeKind::Array(element, _) => element,
            TypeKind::DependentArray(element, length) => {
                if !self.deduce_length(deduction, *length, Type::SIZE, elements.len() as u64) {
                    return false;
                }
                element
            }
            TypeKind::Specialization(&Argument::Template(id), &[Argument::Type(element)])
                if self.is_initializer_list(id) =>
            {
                element
            }
            _ => return true,
        };
        elements.iter().all(|&value| self.deduce_from_value(deduction, element, value))
    }

    fn deduce_length(&mut self, deduction: &mut Deduction<'a>, pattern: Argument<'a>, ty: Type, length: u64) -> bool {
        deduction.has_length = true;
        self.deduce_argument(deduction, pattern, Argument::Value(ty, length as i64))
    }

    /// An overloaded name deduces only if exactly one of its functions does.
    fn deduce_from_overloads(&mut self, deduction: &mut Deduction<'a>, parameter: Type, argument: Node<'a>) -> bool {
        let Kind::Overloads(set) = argument.kind else { return true };
        if let Some(single) = self.quietly(|sema| sema.resolved(argument)) {
            return self.deduce_from_value(deduction, parameter, single);
        }
        let mut found = None;
        for &function in set.functions {
            if self.functions[function].template_parameters.is_some() {
                return true;
            }
            let mut attempt = deduction.clone();
            let value = self.quietly(|sema| sema.function_value(set, function, argument.pos));
            if value.is_some_and(|value| self.deduce_from_value(&mut attempt, parameter, value))
                && found.replace(attempt).is_some()
            {
                return true;
            }
        }
        found.map(|found| *deduction = found).is_some()
    }

    /// Fills in defaults, converts values to their parameters' types, and gives all the arguments.
    fn finish_deduction(&mut self, deduction: &Deduction<'a>, parameters: Parameters<'a>) -> Checked<Arguments<'a>> {
        let (mut bound, pos) = (ArgumentList::new(), deduction.pos);
        for (index, parameter) in parameters.list.iter().enumerate() {
            let explicit = deduction.explicit.get(index).copied();
            let deduced = deduction.slots[index];
            let argument = match (explicit, deduced) {
                _ if parameter.is_pack => {
                    let elements = |pack| if let Some(Argument::Pack(elements)) = pack { elements } else { &[][..] };
                    let all: WrittenList =
                        elements(explicit).iter().chain(elements(deduced)).map(|&it| Written::Argument(it)).collect();
                    self.convert_pack(parameters, &bound, &all, pos)?
                }
                (Some(argument), _) | (None, Some(argument @ Argument::Type(_))) => argument,
                (None, Some(argument)) => {
                    self.convert_argument(parameters, &bound, Written::Argument(argument), pos)?
                }
                (None, None) => self.default_template_argument(parameters, &bound, pos)?,
            };
            if deduced.is_some_and(|deduced| !deduction.has_length && changes_type(deduced, argument)) {
                return Err(Failed);
            }
            bound.push(argument);
        }
        Ok(self.list(&bound))
    }

    pub(super) fn deduce_from_arguments(
        &mut self,
        parameters: Parameters<'a>,
        patterns: Arguments<'a>,
        actuals: Arguments<'a>,
        pos: Pos,
    ) -> Checked<Arguments<'a>> {
        let mut deduction = Deduction::new(parameters.list, pos);
        if self.deduce_list(&mut deduction, patterns, actuals) {
            self.finish_deduction(&deduction, parameters)
        } else {
            Err(Failed)
        }
    }

    /// Whether the parameters of a function template can be deduced from `patterns` so as to give `actuals`.
    pub(super) fn can_deduce(
        &mut self,
        template: FunctionId,
        patterns: &[Argument<'a>],
        actuals: &[Argument<'a>],
    ) -> bool {
        let Function { template_parameters, pos, .. } = self.functions[template];
        self.deduce_list(&mut Deduction::new(template_parameters.unwrap_or_default(), pos), patterns, actuals)
    }

    /// Whether everything that matches the partial specialisation `special` also matches `general`.
    pub(super) fn covers_partial(&mut self, general: TemplateId, special: TemplateId) -> bool {
        let pattern = |id: TemplateId| self.templates[id].specializes.map_or(&[][..], |(_, pattern)| pattern);
        let (patterns, actuals) = (pattern(general), pattern(special));
        let mut deduction = Deduction::new(self.templates[general].parameters, self.templates[general].pos);
        deduction.is_ordering = true;
        self.deduce_list(&mut deduction, patterns, actuals)
    }
}
