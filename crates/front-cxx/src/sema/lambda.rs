//! Lambdas: closure classes and captures.
//!
//! What a default captures is found from the tokens of the body, before that is read. A generic lambda's body is
//! checked only when it is called, and its class must be complete long before.

use smallvec::SmallVec;
use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind as T;

use super::lookup::Want;
use super::{Checked, Failed, Sema, fail};
use crate::entity::*;
use crate::names;
use crate::syntax::{Capture, CaptureMode, Initializer, Lambda, Pos};
use crate::tree::{Category, Element, Node};
use crate::types::{Qualifiers, Signature, Type};

/// A closure class that is being built.
struct Closure<'a> {
    class: ClassId,
    /// The scope of the variables that init-captures declare.
    scope: ScopeId,
    captures: SmallVec<[(Captured, FieldId); 8]>,
    values: SmallVec<[Node<'a>; 8]>,
}

impl Closure<'_> {
    fn has(&self, captured: Captured) -> bool {
        self.captures.iter().any(|&(other, _)| other == captured)
    }
}

impl<'a> Sema<'a> {
    pub(super) fn lambda(&mut self, lambda: &'a Lambda<'a>, pos: Pos) -> Checked<Node<'a>> {
        let scope = self.new_scope(ScopeKind::Block, self.scope);
        let class = self.new_class(names::UNNAMED, ClassKey::Struct, pos, scope);
        let mut closure = Closure { class, scope, captures: SmallVec::new(), values: SmallVec::new() };
        for capture in lambda.captures {
            self.explicit_capture(&mut closure, capture)?;
        }
        if let Some(mode) = lambda.default_capture {
            self.default_captures(&mut closure, lambda, mode);
        }
        self.classes[class].extra().closure = Some(self.list(&closure.captures));
        self.classes[class].traits |= Traits::NOT_AGGREGATE | Traits::DECLARES_CONSTRUCTOR;
        self.finish_class(class)?;
        self.classes[class].state = ClassState::Complete;

        let operator = self.in_scope(self.classes[class].scope, |sema| sema.call_operator(lambda, pos))?;
        if lambda.template_parameters.is_empty() {
            self.body(operator, pos)?;
            if closure.captures.is_empty() {
                self.add_function_conversion(class, operator, pos)?;
            }
        }
        let elements: SmallVec<[Element; 8]> = closure
            .captures
            .iter()
            .zip(closure.values)
            .map(|(&(_, field), value)| self.field_element(field, value))
            .collect();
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

    fn add_function_conversion(&mut self, class: ClassId, operator: FunctionId, pos: Pos) -> Checked<()> {
        let scope = self.classes[class].scope;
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
        self.bind_function(scope, conversion, pos);
        self.classes[class].traits |= Traits::HAS_CONVERSIONS;
        Ok(())
    }

    fn add_capture(&mut self, closure: &mut Closure<'a>, captured: Captured, ty: Type, value: Node<'a>) -> Checked<()> {
        let (class, pos) = (closure.class, value.pos);
        let field = Field {
            name: names::UNNAMED,
            ty,
            class,
            pos,
            flags: Flags::empty(),
            align: 0,
            offset: 0,
            bits: None,
            initializer: Initializer::None,
        };
        closure.captures.push((captured, self.add_field(field)?));
        closure.values.push(value);
        Ok(())
    }

    fn capture_variable(
        &mut self,
        closure: &mut Closure<'a>,
        variable: VariableId,
        mode: CaptureMode,
        pos: Pos,
    ) -> Checked<()> {
        let object = self.variable_expression(variable, pos)?;
        if mode == CaptureMode::Reference || self.types.is_function(object.ty) {
            let (ty, address) = (self.types.reference(object.ty), self.address_of(object));
            return self.add_capture(closure, Captured::Variable(variable), ty, address);
        }
        let ty = self.types.without_reference(self.variables[variable].ty);
        let copy = self.copy_of_member(object)?;
        self.add_capture(closure, Captured::Variable(variable), ty, copy)
    }

    fn capture_this(&mut self, closure: &mut Closure<'a>, mode: CaptureMode, pos: Pos) -> Checked<()> {
        let Some(this) = self.this_pointer(pos)? else { fail!(self, pos, "there is no `this` to capture here") };
        if mode == CaptureMode::Reference {
            return self.add_capture(closure, Captured::This, this.ty, this);
        }
        let copy = self.copy_of_member(self.deref(this, Category::Lvalue))?;
        self.add_capture(closure, Captured::Object, copy.ty, copy)
    }

    /// The local variables that a name stands for.
    fn locals_named(&self, entity: Option<Entity<'a>>) -> SmallVec<[VariableId; 2]> {
        let mut variables = match entity {
            Some(Entity::Variable(variable) | Entity::Alias(variable, _)) => SmallVec::from_slice(&[variable]),
            Some(Entity::VariablePack(variables)) => SmallVec::from_slice(variables),
            _ => SmallVec::new(),
        };
        variables.retain(|id| self.variables[*id].flags.contains(Flags::AUTOMATIC));
        variables
    }

    fn explicit_capture(&mut self, closure: &mut Closure<'a>, capture: &Capture<'a>) -> Checked<()> {
        let Capture { name, mode, initializer, pos } = *capture;
        let Some(name) = name else { return self.capture_this(closure, mode, pos) };
        if initializer.is_none() {
            let entity = self.lookup(name, pos, Want::WholePack)?;
            let variables = self.locals_named(entity);
            if variables.is_empty() && !matches!(entity, Some(Entity::VariablePack(_))) {
                fail!(self, pos, "`{}` is not a local variable, so it cannot be captured", self.text(name));
            }
            return variables.into_iter().try_for_each(|variable| self.capture_variable(closure, variable, mode, pos));
        }
        let declared = if mode == CaptureMode::Reference { self.types.reference(Type::AUTO) } else { Type::AUTO };
        let arguments = self.check_initializer(initializer)?;
        let ty = self.deduce_from_initializer(declared, initializer, &arguments, pos)?;
        let value = self.initialize(ty, &arguments, pos)?;
        let variable = self.new_variable(name, ty, Flags::AUTOMATIC, pos);
        self.bind_once(closure.scope, name, pos, Entity::Variable(variable))?;
        self.add_capture(closure, Captured::Variable(variable), ty, value)
    }

    /// A name that cannot be captured may mean something else where it stands, so failure waits for its use.
    fn default_captures(&mut self, closure: &mut Closure<'a>, lambda: &'a Lambda<'a>, mode: CaptureMode) {
        let parameters = lambda.signature.function().map_or(&[][..], |function| function.parameters);
        let end = lambda.body.0 + self.tokens[lambda.body.index()].payload;
        let mut unevaluated_end = lambda.body;
        // The brackets that are open, and the names that the body declares with where each stops hiding others.
        let (mut open, mut hidden) = (Vec::<Pos>::new(), Vec::<(Symbol, Pos)>::new());
        for pos in (lambda.body.0..end).map(Pos) {
            let (token, next) = (self.tokens[pos.index()], self.tokens[pos.index() + 1]);
            if matches!(token.kind, T::Sizeof | T::Alignof | T::Noexcept) && next.kind == T::OpenParen {
                unevaluated_end = unevaluated_end.max(pos.after(1 + next.payload));
            }
            match token.kind {
                T::OpenParen | T::OpenBrace => open.push(pos),
                T::CloseParen | T::CloseBrace => drop(open.pop()),
                _ => {}
            }
            if pos < unevaluated_end {
                continue;
            }
            let name =
                self.free_name(pos).filter(|&name| parameters.iter().all(|parameter| parameter.name != Some(name)));
            if name.is_none() && !matches!(token.kind, T::This | T::ColonColon) {
                continue;
            }
            let mut entity = name.and_then(|name| self.local_or_member(name, closure.scope, lambda.body));
            if let (Some(name), Some(&bracket)) = (name.filter(|_| entity.is_some()), open.last()) {
                hidden.retain(|&(_, end)| pos < end);
                hidden.extend(self.follows_type(pos).then(|| (name, self.end_of_scope(bracket))));
                entity = entity.filter(|_| hidden.iter().all(|&(other, _)| other != name));
            }
            for variable in self.locals_named(entity) {
                if !closure.has(Captured::Variable(variable)) && !self.is_foldable(variable, pos) {
                    self.quietly(|sema| sema.capture_variable(closure, variable, mode, pos));
                }
            }
            let needs_this = match entity {
                Some(Entity::Field(_)) => true,
                Some(Entity::Functions(all)) => all.iter().any(|&id| self.functions[id].flags.contains(Flags::METHOD)),
                _ => self.tokens[pos.index()].kind == T::This,
            };
            let is_qualified_member = self.tokens[pos.index()].kind == T::ColonColon && self.this_type().is_some();
            if (needs_this || is_qualified_member) && !closure.has(Captured::This) && !closure.has(Captured::Object) {
                self.quietly(|sema| sema.capture_this(closure, CaptureMode::Reference, pos));
            }
        }
    }

    /// Whether the tokens before a name show that it is declared there.
    fn follows_type(&mut self, name: Pos) -> bool {
        let is_decoration = |kind| matches!(kind, T::Star | T::Amp | T::AmpAmp | T::Const | T::Volatile | T::Restrict);
        let Some(at) = (1..name.0).rev().map(Pos).find(|at| !is_decoration(self.tokens[at.index()].kind)) else {
            return false;
        };
        match (self.tokens[at.index() - 1].kind, self.tokens[at.index()].kind) {
            (T::Pragma | T::New | T::Operator, _) => false,
            (_, T::Identifier) if at.after(1) == name => true,
            (_, T::Identifier) => self.free_name(at).is_some_and(|ty| {
                // The body may have hidden the type too, but a product cannot be assigned to.
                matches!(
                    self.quietly(|sema| sema.lookup(ty, at, Want::Any)),
                    Some(Some(Entity::Type(_) | Entity::Tag(_)))
                ) && matches!(self.tokens[name.index() + 1].kind, T::Equal)
            }),
            (_, keyword) => crate::parse::is_type_keyword(keyword),
        }
    }

    /// How far a name declared in these brackets certainly reaches. Parentheses give theirs to a block after them.
    fn end_of_scope(&self, bracket: Pos) -> Pos {
        let past = |open: Pos| open.after(self.tokens[open.index()].payload + 1);
        let is_head = self.tokens[bracket.index()].kind == T::OpenParen
            && self.tokens[past(bracket).index()].kind == T::OpenBrace;
        if is_head { past(past(bracket)) } else { past(bracket) }
    }

    /// Looks a name up no further than the innermost namespace, so that no library declaration is read for it.
    fn local_or_member(&mut self, name: Symbol, from: ScopeId, pos: Pos) -> Option<Entity<'a>> {
        let scopes: SmallVec<[ScopeId; 16]> =
            self.enclosing(from).take_while(|&scope| !self.is_namespace(scope)).collect();
        scopes.into_iter().find_map(|scope| match self.scopes[scope].kind {
            ScopeKind::Class(class) => self.quietly(|sema| sema.lookup_member(class, name, pos)).flatten(),
            _ => self.declared_in(scope, name, pos, Want::Any),
        })
    }

    fn is_foldable(&mut self, variable: VariableId, pos: Pos) -> bool {
        let Variable { ty, flags, .. } = self.variables[variable];
        let may_be_constant = flags.contains(Flags::CONSTEXPR) || (ty.is_const() && self.integer_type(ty).is_some());
        may_be_constant && self.constant_of(variable, pos).is_some()
    }

    /// What the lambda whose body is being checked captures.
    pub(super) fn current_captures(&self) -> Option<&'a [(Captured, FieldId)]> {
        self.classes[self.functions[self.current_function()?].class?].captures()
    }

    pub(super) fn captured(&mut self, captured: Captured, pos: Pos) -> Option<Node<'a>> {
        let &(_, field) = self.current_captures()?.iter().find(|&&(other, _)| other == captured)?;
        let this = self.this_of_type(self.object_type(self.current_function()?)?, pos);
        Some(self.own_field(self.deref(this, Category::Lvalue), field, pos))
    }

    /// A local variable of another function as its capture, or `None` if it can be used without one.
    pub(super) fn outer_variable(&mut self, id: VariableId, pos: Pos) -> Checked<Option<Node<'a>>> {
        if !self.is_unevaluated && self.is_foldable(id, pos) {
            return Ok(None);
        }
        let captured = self.captured(Captured::Variable(id), pos);
        if captured.is_none() && !self.is_unevaluated && !self.is_in_prototype(id) {
            fail!(
                self,
                pos,
                "`{}` belongs to an enclosing function, and is not captured",
                self.text(self.variables[id].name)
            );
        }
        Ok(captured)
    }

    fn is_in_prototype(&self, id: VariableId) -> bool {
        matches!(self.scopes[self.variables[id].scope].kind, ScopeKind::Prototype(_))
    }
}
