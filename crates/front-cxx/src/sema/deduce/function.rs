//! The instances of function templates that calls, addresses and conversions ask for.

use super::{Deduction, Leeway};
use crate::entity::{Definition, Flags, Function, FunctionId, Progress, ScopeId};
use crate::sema::template::{ArgumentList, Parameters};
use crate::sema::{Checked, Failed, Sema};
use crate::syntax::Pos;
use crate::tree::{Node, Written};
use crate::types::{Argument, Arguments, Signature, Type, TypeKind};

impl<'a> Sema<'a> {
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
    pub(in crate::sema) fn deduce_call(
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
    pub(in crate::sema) fn deduce_function(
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
    pub(in crate::sema) fn deduce_conversion(
        &mut self,
        template: FunctionId,
        target: Type,
        pos: Pos,
    ) -> Option<FunctionId> {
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
