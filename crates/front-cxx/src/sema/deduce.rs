//! Template argument deduction, and the instances of function templates.

use smallvec::{SmallVec, smallvec};

use super::template::{ArgumentList, Parameters, WrittenList};
use super::{Checked, Failed, Sema, fail, with_stack};
use crate::entity::{ClassId, Definition, Flags, Function, FunctionId, Progress, ScopeId, TemplateId, TemplateKind};
use crate::names;
use crate::syntax::{self, ParameterKind, Pos, TemplateParameter};
use crate::tree::{Kind, Node, Written};
use crate::types::{Argument, Arguments, Placeholder, Signature, Type, TypeKind, VectorStyle};

const AUTO_PARAMETER: &[TemplateParameter] =
    &[TemplateParameter { name: names::UNNAMED, kind: ParameterKind::Type, is_pack: false, default: None }];

#[derive(Clone)]
struct Deduction<'a> {
    parameters: &'a [TemplateParameter<'a>],
    slots: SmallVec<[Option<Argument<'a>>; 4]>,
    /// The arguments that were written out. A pack among them may still grow.
    explicit: Arguments<'a>,
    /// Whether the arguments are another partial specialisation's, whose bare parameters no opaque pattern covers.
    is_ordering: bool,
    pos: Pos,
}

impl<'a> Deduction<'a> {
    fn new(parameters: &'a [TemplateParameter<'a>], pos: Pos) -> Deduction<'a> {
        Deduction { parameters, slots: smallvec![None; parameters.len()], explicit: &[], is_ordering: false, pos }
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
    fn deduce_type(&mut self, deduction: &mut Deduction<'a>, pattern: Type, actual: Type, leeway: Leeway) -> bool {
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
                self.deduce_argument(deduction, *length, Argument::Value(Type::SIZE, actual_length as i64))
                    && element(self, deduction, inner, actual_inner)
            }
            (K::DependentArray(inner, length), K::DependentArray(actual_inner, actual_length)) => {
                self.deduce_argument(deduction, *length, *actual_length)
                    && element(self, deduction, inner, actual_inner)
            }
            (K::DependentVector(inner, length, style), K::Vector(vector)) if style == vector.style => {
                let actual_length = if style == VectorStyle::Gnu { vector.size() } else { vector.lanes.into() };
                self.deduce_argument(deduction, *length, Argument::Value(Type::INT, actual_length as i64))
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

    fn deduce_signature(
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

    pub(super) fn as_arguments(&self, types: &[Type]) -> ArgumentList<'a> {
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

    fn deduce_argument(&mut self, deduction: &mut Deduction<'a>, pattern: Argument<'a>, actual: Argument<'a>) -> bool {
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

    fn deduce_list(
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
    fn deduce_pack(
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
                if !self.deduce_argument(deduction, *length, Argument::Value(Type::SIZE, elements.len() as i64)) {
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

    /// Replaces the `auto` in a type by what an initialiser makes it. `syntax` is needed for `decltype(auto)`.
    pub(super) fn deduce_auto(
        &mut self,
        ty: Type,
        value: Node<'a>,
        syntax: Option<&'a syntax::Expr<'a>>,
    ) -> Checked<Type> {
        if ty.is(Type::DECLTYPE_AUTO) {
            return match syntax {
                Some(syntax) => self.declared_type(syntax, value),
                None => Ok(self.type_with_category(value)),
            };
        }
        if ty.is(Type::AUTO) && value.ty != Type::UNRESOLVED {
            return Ok(self.types.decayed(value.ty).with(ty.qualifiers()));
        }
        let mut deduction = Deduction::new(AUTO_PARAMETER, value.pos);
        let is_deduced = match value.kind {
            Kind::List(elements) => {
                elements.iter().all(|&element| self.deduce_from_value(&mut deduction, Type::AUTO, element))
            }
            _ => self.deduce_from_value(&mut deduction, ty, value),
        };
        let Some(Argument::Type(mut deduced)) = deduction.slots[0].filter(|_| is_deduced) else {
            fail!(self, value.pos, "`{}` cannot be deduced from `{}`", self.show(ty), self.show(value.ty))
        };
        if let Kind::List(_) = value.kind {
            deduced = self.initializer_list_of(deduced, value.pos)?;
        }
        Ok(self.replace_auto(ty, deduced))
    }

    fn replace_auto(&mut self, ty: Type, deduced: Type) -> Type {
        let replaced = match self.types.kind(ty) {
            _ if !self.types.has_auto(ty) => return ty,
            TypeKind::Pointer(inner) => {
                let inner = self.replace_auto(inner, deduced);
                self.types.pointer(inner)
            }
            TypeKind::Reference(inner) => {
                let inner = self.replace_auto(inner, deduced);
                self.types.reference(inner)
            }
            TypeKind::RvalueReference(inner) => {
                let inner = self.replace_auto(inner, deduced);
                self.types.rvalue_reference(inner)
            }
            TypeKind::Array(inner, length) => {
                let inner = self.replace_auto(inner, deduced);
                self.types.array(inner, length)
            }
            TypeKind::Function(signature) => {
                let result = self.replace_auto(signature.result, deduced);
                self.types.function(Signature { result, ..signature })
            }
            _ => deduced,
        };
        self.types.qualified(replaced, ty.qualifiers())
    }

    /// Starts deduction with the explicit arguments.
    fn begin_deduction(
        &mut self,
        template: FunctionId,
        written: Option<&[Written<'a>]>,
        pos: Pos,
    ) -> Checked<Deduction<'a>> {
        let function = self.functions[template];
        let parameters = Parameters { list: function.template_parameters.ok_or(Failed)?, scope: function.scope };
        let mut deduction = Deduction::new(parameters.list, pos);
        let mut rest = written.unwrap_or_default();
        let mut bound = ArgumentList::new();
        while let Some((&first, others)) = rest.split_first() {
            let argument = if parameters.list.get(bound.len()).ok_or(Failed)?.is_pack {
                self.convert_pack(parameters, &bound, std::mem::take(&mut rest), pos)?
            } else {
                rest = others;
                self.convert_argument(parameters, &bound, first, pos)?
            };
            bound.push(argument);
        }
        deduction.explicit = self.list(&bound);
        Ok(deduction)
    }

    /// The signature with the explicit arguments put in, unless those leave nothing to deduce.
    fn remaining_signature(
        &mut self,
        template: FunctionId,
        deduction: &Deduction<'a>,
    ) -> Checked<Option<Signature<'a>>> {
        let mut bound = ArgumentList::from_slice(deduction.explicit);
        match bound.last() {
            None => return Ok(Some(self.signature(template))),
            Some(Argument::Pack(_)) => {}
            Some(_) if bound.len() == deduction.parameters.len() => return Ok(None),
            Some(_) => {}
        }
        for (index, parameter) in deduction.parameters.iter().enumerate() {
            match (bound.get(index).copied(), self.placeholder(parameter, 0, index)) {
                (Some(Argument::Pack(given)), Argument::Pack(open)) => {
                    bound[index] =
                        Argument::Pack(self.list(&given.iter().chain(open).copied().collect::<ArgumentList>()));
                }
                (Some(_), _) => {}
                (None, placeholder) => bound.push(placeholder),
            }
        }
        let ty = self.substitute_signature(template, self.list(&bound), deduction.pos)?.0;
        Ok(self.types.signature(ty))
    }

    fn substitute_signature(
        &mut self,
        template: FunctionId,
        arguments: Arguments<'a>,
        pos: Pos,
    ) -> Checked<(Type, ScopeId)> {
        let function = self.functions[template];
        let (parameters, declaration) = function.template_parameters.zip(function.declaration).ok_or(Failed)?;
        let scope = self.template_scope(function.scope, parameters, arguments);
        let outer = self.substituted_function.replace(template);
        let ty = self.substituting(scope, pos, |sema| sema.unevaluated(|sema| sema.declaration_type(declaration)));
        self.substituted_function = outer;
        Ok((ty?, scope))
    }

    fn finish_function(&mut self, template: FunctionId, deduction: &Deduction<'a>) -> Checked<FunctionId> {
        let parameters = Parameters { list: deduction.parameters, scope: self.functions[template].scope };
        let arguments = self.finish_deduction(deduction, parameters)?;
        if let Some(&instance) = self.function_instances.get(&(template, arguments)) {
            return Ok(instance);
        }
        let (ty, scope) = self.substitute_signature(template, arguments, deduction.pos)?;
        self.limit_instances(deduction.pos)?;
        let pattern = self.functions[template];
        let instance = self.functions.push(Function {
            ty,
            scope,
            flags: pattern.flags - Flags::DEFINED - Flags::ROOT,
            required: self.required_arguments(ty, pattern.declaration.and_then(|it| it.ty.function())),
            template_parameters: None,
            instance: Some((template, arguments)),
            definition: Definition::None,
            body: Progress::Unchecked,
            first_use: None,
            ..pattern
        });
        self.function_instances.insert((template, arguments), instance);
        Ok(instance)
    }

    /// The instance of a function template that a call with these arguments would use.
    pub(super) fn deduce_call(
        &mut self,
        template: FunctionId,
        written: Option<&[Written<'a>]>,
        arguments: &[Node<'a>],
        pos: Pos,
    ) -> Option<FunctionId> {
        self.quietly(|sema| {
            let has_patterns = sema.signature(template).parameters.iter().any(|&ty| sema.types.is_dependent(ty));
            let mut deduction = sema.begin_deduction(template, written, pos)?;
            let signature = if has_patterns { sema.remaining_signature(template, &deduction)? } else { None };
            let parameters = signature.map_or(&[][..], |signature| signature.parameters);
            let mut rest = arguments;
            for (index, &parameter) in parameters.iter().enumerate() {
                let is_deduced = match (sema.types.kind(parameter), rest) {
                    (TypeKind::Expansion(_), _) if index + 1 < parameters.len() => true,
                    (TypeKind::Expansion(pattern), _) => {
                        sema.deduce_pack(&mut deduction, rest.len(), |sema, deduction, element| {
                            sema.deduce_from_value(deduction, pattern, rest[element])
                        })
                    }
                    (_, [argument, others @ ..]) => {
                        rest = others;
                        sema.deduce_from_value(&mut deduction, parameter, argument)
                    }
                    (_, []) => true,
                };
                if !is_deduced {
                    return Err(Failed);
                }
            }
            sema.finish_function(template, &deduction)
        })
    }

    /// The instance of a function template that has this type or, with none, that the written arguments fix.
    pub(super) fn deduce_function(
        &mut self,
        template: FunctionId,
        written: Option<&[Written<'a>]>,
        ty: Option<Type>,
        pos: Pos,
    ) -> Option<FunctionId> {
        self.quietly(|sema| {
            let mut deduction = sema.begin_deduction(template, written, pos)?;
            let pattern = if ty.is_some() { sema.remaining_signature(template, &deduction)? } else { None };
            if let Some((mut pattern, mut actual)) = pattern.zip(ty.and_then(|ty| sema.types.signature(ty))) {
                if sema.types.has_auto(pattern.result) {
                    (pattern.result, actual.result) = (Type::VOID, Type::VOID);
                }
                if !sema.deduce_signature(&mut deduction, pattern, actual, false) {
                    return Err(Failed);
                }
            }
            sema.finish_function(template, &deduction)
        })
    }

    /// The instance of a conversion function template that gives `target`.
    pub(super) fn deduce_conversion(&mut self, template: FunctionId, target: Type, pos: Pos) -> Option<FunctionId> {
        self.quietly(|sema| {
            let mut deduction = sema.begin_deduction(template, None, pos)?;
            let result = sema.signature(template).result;
            let mut pattern = sema.types.without_reference(result);
            let mut actual = sema.types.without_reference(target);
            if !sema.types.is_reference(target) || !sema.types.is_reference(result) {
                (pattern, actual) = (pattern.unqualified(), actual.unqualified());
            }
            let is_deduced = sema.deduce_type(&mut deduction, pattern, actual, Leeway::Qualifiers);
            if is_deduced { sema.finish_function(template, &deduction) } else { Err(Failed) }
        })
    }
}
