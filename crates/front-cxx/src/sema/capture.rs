//! Captures: the members of a closure class, and the names in its body that stand for them.
//!
//! A default captures a variable when the body first uses it, so a member has its offset as soon as it is added.

use smallvec::{SmallVec, smallvec};

use super::lookup::Want;
use super::{Checked, Failed, Sema, fail};
use crate::entity::*;
use crate::names;
use crate::syntax::{Capture, CaptureMode, Initializer, Pos};
use crate::tree::{Category, Node};
use crate::types::{Qualifiers, Type};

impl<'a> Sema<'a> {
    /// The block around a closure class, which holds the variables that its init-captures declare.
    pub(super) fn scope_of_captures(&self, class: ClassId) -> ScopeId {
        self.scopes[self.classes[class].scope].parent
    }

    pub(super) fn capture_field(&self, class: ClassId, captured: Captured) -> Option<FieldId> {
        self.classes[class].closure()?.captures.iter().find(|it| it.captured == captured).map(|it| it.field)
    }

    fn add_capture(&mut self, class: ClassId, captured: Captured, ty: Type, value: Node<'a>) -> Checked<FieldId> {
        let end = self.classes[class]
            .fields
            .last()
            .map_or(0, |&last| self.fields[last].offset + self.known_layout(self.fields[last].ty).size);
        let field = self.add_field(Field {
            name: names::UNNAMED,
            ty,
            class,
            pos: value.pos,
            flags: Flags::empty(),
            align: 0,
            offset: end.next_multiple_of(self.known_layout(ty).align.into()),
            bits: None,
            initializer: Initializer::None,
        })?;
        let closure = self.classes[class].extra().closure.as_mut().ok_or(Failed)?;
        closure.captures.push(CaptureMember { captured, field, value });
        Ok(field)
    }

    /// The object as the code around a lambda sees it. That may be a lambda too, which then captures it as well.
    fn outside_closure(&mut self, class: ClassId, captured: Captured, pos: Pos) -> Checked<Node<'a>> {
        let scope = self.scope_of_captures(class);
        self.in_scope(scope, |sema| match captured {
            Captured::Variable(variable) => super::with_stack(|| sema.variable_expression(variable, pos)),
            Captured::Binding(holder, part) => sema.binding_expression(holder, part, pos),
            Captured::This | Captured::Object => match sema.this_pointer(pos)? {
                Some(this) => Ok(sema.deref(this, Category::Lvalue)),
                None => fail!(sema, pos, "there is no `this` to capture here"),
            },
        })
    }

    pub(super) fn capture(
        &mut self,
        class: ClassId,
        captured: Captured,
        mode: CaptureMode,
        pos: Pos,
    ) -> Checked<FieldId> {
        let object = self.outside_closure(class, captured, pos)?;
        let (ty, value) = match captured {
            Captured::This => (self.types.pointer(object.ty), self.address_of(object)),
            _ if mode == CaptureMode::Reference || self.types.is_function(object.ty) => {
                (self.types.reference(object.ty), self.address_of(object))
            }
            Captured::Variable(id) => {
                (self.types.without_reference(self.variables[id].ty), self.copy_of_member(object)?)
            }
            Captured::Binding(..) | Captured::Object => (object.ty.unqualified(), self.copy_of_member(object)?),
        };
        self.add_capture(class, captured, ty, value)
    }

    /// The local variables, or the structured binding, that a name stands for.
    pub(super) fn locals_named(&self, entity: Option<Entity<'a>>) -> SmallVec<[Captured; 2]> {
        let variables = match &entity {
            Some(Entity::Alias(holder, part)) => return smallvec![Captured::Binding(*holder, *part)],
            Some(Entity::Variable(variable)) => std::slice::from_ref(variable),
            Some(Entity::VariablePack(variables)) => variables,
            _ => &[],
        };
        let is_local = |&id: &VariableId| self.variables[id].flags.contains(Flags::AUTOMATIC);
        variables.iter().copied().filter(is_local).map(Captured::Variable).collect()
    }

    pub(super) fn explicit_capture(&mut self, class: ClassId, capture: &Capture<'a>) -> Checked<()> {
        let Capture { name, mode, initializer, pos } = *capture;
        let Some(name) = name else {
            let captured = if mode == CaptureMode::Reference { Captured::This } else { Captured::Object };
            return self.capture(class, captured, mode, pos).map(|_| ());
        };
        if initializer.is_none() {
            let entity = self.lookup(name, pos, Want::WholePack)?;
            let locals = self.locals_named(entity);
            if locals.is_empty() && !matches!(entity, Some(Entity::VariablePack(_))) {
                fail!(self, pos, "`{}` is not a local variable, so it cannot be captured", self.text(name));
            }
            return locals.into_iter().try_for_each(|local| self.capture(class, local, mode, pos).map(|_| ()));
        }
        let declared = if mode == CaptureMode::Reference { self.types.reference(Type::AUTO) } else { Type::AUTO };
        let arguments = self.check_initializer(initializer)?;
        let ty = self.deduce_from_initializer(declared, initializer, &arguments, pos)?;
        let value = self.initialize(ty, &arguments, pos)?;
        let variable = self.new_variable(name, ty, Flags::AUTOMATIC, pos);
        self.bind_once(self.scope_of_captures(class), name, pos, Entity::Variable(variable))?;
        self.add_capture(class, Captured::Variable(variable), ty, value).map(|_| ())
    }

    /// Whether a local is a constant, which needs no capture.
    pub(super) fn is_foldable(&mut self, local: Captured, pos: Pos) -> bool {
        matches!(local, Captured::Variable(variable) if self.is_constant(variable, pos))
    }

    /// The class of the lambda whose body is being checked.
    pub(super) fn current_closure(&self) -> Option<ClassId> {
        self.functions[self.current_function()?].class.filter(|&class| self.classes[class].closure().is_some())
    }

    /// The member of the current lambda that holds something, if there is one or the default can still add one.
    pub(super) fn captured(&mut self, captured: Captured, pos: Pos) -> Checked<Option<Node<'a>>> {
        let Some(class) = self.current_closure() else { return Ok(None) };
        let is_open = self.classes[class].state == ClassState::Defining && captured != Captured::Object;
        let default = self.classes[class].closure().and_then(|closure| closure.default);
        let this = self.current_function().and_then(|function| self.object_type(function)).ok_or(Failed)?;
        let field = match (self.capture_field(class, captured), default) {
            (Some(field), _) => field,
            (None, Some(CaptureMode::Copy)) if self.is_unevaluated => {
                // It has the type that it would have if it were captured.
                let object = self.outside_closure(class, captured, pos)?;
                let ty = self.types.qualified(object.ty, this.qualifiers() & Qualifiers::CONST);
                return Ok(Some(self.retyped(object, ty)));
            }
            (None, Some(mode)) if is_open && !self.is_unevaluated => self.capture(class, captured, mode, pos)?,
            (None, _) => return Ok(None),
        };
        let this = self.this_of_type(this, pos);
        Ok(Some(self.own_field(self.deref(this, Category::Lvalue), field, pos)))
    }

    /// Whether a variable is a local one of another function than the current.
    #[inline]
    pub(super) fn is_outer_variable(&self, id: VariableId) -> bool {
        let variable = &self.variables[id];
        variable.flags.contains(Flags::AUTOMATIC) && self.scopes[variable.scope].function != self.current_function()
    }

    /// A local of another function as its capture, or `None` if it can be used without one. `id` is or holds it.
    pub(super) fn outer_local(&mut self, local: Captured, id: VariableId, pos: Pos) -> Checked<Option<Node<'a>>> {
        let is_in_prototype = matches!(self.scopes[self.variables[id].scope].kind, ScopeKind::Prototype(_));
        if is_in_prototype || (!self.is_unevaluated && self.is_foldable(local, pos)) {
            return Ok(None);
        }
        let captured = self.captured(local, pos)?;
        if captured.is_none() && !self.is_unevaluated {
            let token = self.tokens[pos.index()];
            let name = token.spelling(&self.interner);
            fail!(self, pos, "`{name}` belongs to an enclosing function, and is not captured");
        }
        Ok(captured)
    }
}
