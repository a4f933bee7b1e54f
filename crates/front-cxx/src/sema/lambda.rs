//! Lambdas: closure classes, their call operators, and conversions to pointers.

use smallvec::SmallVec;

use super::{Checked, Failed, Sema};
use crate::entity::*;
use crate::names;
use crate::syntax::{Lambda, Pos};
use crate::tree::{Element, Node};
use crate::types::{Qualifiers, Signature, Type};

impl<'a> Sema<'a> {
    pub(super) fn lambda(&mut self, lambda: &'a Lambda<'a>, pos: Pos) -> Checked<Node<'a>> {
        let scope = self.new_scope(ScopeKind::Block, self.scope);
        let class = self.new_class(names::UNNAMED, ClassKey::Struct, pos, scope);
        self.classes[class].extra().closure = Some(Closure { default: lambda.default_capture, captures: Vec::new() });
        self.classes[class].traits |= Traits::NOT_AGGREGATE | Traits::DECLARES_CONSTRUCTOR;
        self.classes[class].state = ClassState::Defining;
        for capture in lambda.captures {
            self.explicit_capture(class, capture)?;
        }
        let operator = self.in_scope(self.classes[class].scope, |sema| sema.call_operator(lambda, pos))?;
        let is_generic = !lambda.template_parameters.is_empty();
        if !is_generic {
            self.body(operator, pos)?;
        } else if let Some(mode) = lambda.default_capture {
            self.capture_named_locals(class, lambda, mode);
        }
        self.finish_class(class)?;
        self.classes[class].state = ClassState::Complete;

        if !is_generic && self.classes[class].fields.is_empty() {
            let conversion = self.function_conversion(operator, pos)?;
            self.bind_function(self.classes[class].scope, conversion, pos);
            self.classes[class].traits |= Traits::HAS_CONVERSIONS;
        }
        let captures = &self.classes[class].closure().ok_or(Failed)?.captures;
        let elements: SmallVec<[Element; 8]> =
            captures.iter().map(|it| self.field_element(it.field, it.value)).collect();
        Ok(self.aggregate_of(&elements, self.classes[class].ty, pos))
    }

    fn call_operator(&mut self, lambda: &'a Lambda<'a>, pos: Pos) -> Checked<FunctionId> {
        let (scope, template_parameters) = (self.scope, lambda.template_parameters);
        let declaration = Declaration { ty: *lambda.signature, conversion: None };
        let syntax = lambda.signature.function().ok_or(Failed)?;
        let inner =
            if template_parameters.is_empty() { scope } else { self.dependent_scope(scope, template_parameters) };
        let ty = self.in_scope(inner, |sema| sema.declaration_type(&declaration))?;
        let written = lambda.signature.specifiers.attributes.flags & Flags::NO_INLINE;
        let flags = Flags::METHOD | Flags::INLINE | Flags::DEVICE | Flags::CONSTEXPR | Flags::DEFINED | written;
        let id = self.new_function(names::OPERATOR_CALL, ty, flags, pos, scope);
        let source =
            self.alloc(Source { scope, template_parameters, parameters: syntax.parameters, start: lambda.body });
        self.set_declaration(id, declaration, scope);
        let function = &mut self.functions[id];
        function.definition = Definition::Source(source);
        function.template_parameters = Some(template_parameters).filter(|all| !all.is_empty());
        self.bind_function(scope, id, pos);
        Ok(id)
    }

    /// The function that converts a lambda with no captures to a pointer, through which `operator` is called.
    fn function_conversion(&mut self, operator: FunctionId, pos: Pos) -> Checked<FunctionId> {
        if let Some(&known) = self.function_instances.get(&(operator, &[][..])) {
            return Ok(known);
        }
        let scope = self.functions[operator].owner;
        let flags = Flags::IMPLICIT | Flags::INLINE | Flags::CONSTEXPR | Flags::DEFINED;
        let ty = self.function_type(operator, pos)?;
        let plain = self
            .types
            .function(Signature { qualifiers: Qualifiers::empty(), ..self.types.signature(ty).ok_or(Failed)? });
        let invoker = self.new_function(names::OPERATOR_CALL, plain, flags | Flags::STATIC, pos, scope);
        self.functions[invoker].definition = Definition::Forwarding(operator);
        let pointer = self.types.pointer(plain);
        let ty = self.types.function(Signature { qualifiers: Qualifiers::CONST, ..Signature::new(pointer, &[]) });
        let conversion = self.new_function(names::CONVERSION, ty, flags | Flags::METHOD, pos, scope);
        self.functions[conversion].definition = Definition::LambdaConversion(invoker);
        self.function_instances.insert((operator, &[]), conversion);
        Ok(conversion)
    }

    /// The same for the instance of a generic lambda that suits a pointer of type `to`, if `from` is such a lambda.
    pub(super) fn generic_lambda_conversion(&mut self, from: Type, to: Type, pos: Pos) -> Option<FunctionId> {
        let class = &self.classes[self.types.class(from)?];
        let wanted =
            self.types.pointee_signature(to).filter(|_| class.closure().is_some() && class.fields.is_empty())?;
        let template = *self.functions_in(class.scope, names::OPERATOR_CALL).first()?;
        self.functions[template].template_parameters?;
        let qualifiers = self.signature(template).qualifiers;
        let wanted = self.types.function(Signature { qualifiers, is_noexcept: false, ..wanted });
        let operator = self.deduce_function(template, None, Some(wanted), pos)?;
        self.settle_result(operator, pos).and_then(|()| self.function_conversion(operator, pos)).ok()
    }
}
