//! Declaring and initialising variables.

use warpsmith_base::Symbol;

use super::initialize::Arguments;
use super::{Checked, Failed, Sema, Task, fail};
use crate::constant::Constant;
use crate::entity::*;
use crate::names;
use crate::syntax::{BaseType, Declarator, Initializer, Pos};
use crate::tree::{Expr, Kind, Node, Statement};
use crate::types::{Qualifiers, Type};

impl<'a> Sema<'a> {
    pub(super) fn new_variable(&mut self, name: Symbol, ty: Type, flags: Flags, pos: Pos) -> VariableId {
        self.variables.push(Variable {
            name,
            ty,
            flags,
            pos,
            scope: self.scope,
            align: 0,
            initializer: VariableInitializer::None,
            value: Progress::Unchecked,
            instance: None,
        })
    }

    pub fn declare_variable(
        &mut self,
        declarator: &Declarator<'a>,
        mut ty: Type,
        has_initializer: bool,
    ) -> Checked<VariableId> {
        let name = declarator.name.map_or(names::UNNAMED, |name| name.symbol);
        let pos = declarator.pos;
        let (scope, mut flags) = (self.owner_scope(self.scope), declarator.flags());
        if flags.contains(Flags::CONSTEXPR) {
            ty = self.types.qualified(ty, Qualifiers::CONST);
        }
        if ty.is(Type::VOID) {
            fail!(self, pos, "a variable cannot have the type `void`");
        }
        flags |= match ty.space() {
            Qualifiers::SHARED_SPACE => Flags::SHARED,
            Qualifiers::GLOBAL_SPACE => Flags::DEVICE,
            Qualifiers::CONSTANT_SPACE => Flags::DEVICE | Flags::STATIC,
            _ => Flags::empty(),
        };
        if flags.contains(Flags::SHARED) && has_initializer {
            fail!(self, pos, "a `__shared__` variable cannot have an initialiser");
        }
        let is_local = self.scopes[scope].function.is_some();
        let is_qualified = declarator.name.is_some_and(|name| name.is_qualified());
        let is_in_class = !is_local && !is_qualified && self.class_of_scope(scope).is_some();
        flags.set(Flags::AUTOMATIC, is_local && !flags.intersects(Flags::STATIC | Flags::EXTERN | Flags::MEMORY_SPACE));
        let is_only_declared = flags.contains(Flags::EXTERN) || is_in_class;
        flags.set(Flags::DEFINED, has_initializer || flags.contains(Flags::INLINE) || !is_only_declared);

        let is_linked = !is_local || (flags.contains(Flags::EXTERN) && !flags.contains(Flags::SHARED));
        let home = if is_local { self.enclosing_namespace(scope) } else { scope };
        let earlier = if is_linked { self.earlier_declarations(home, name, pos).next() } else { None };
        let id = match earlier {
            Some(Entity::Variable(earlier)) if name != names::UNNAMED => {
                self.redeclare_variable(earlier, ty, flags, has_initializer, pos)?;
                if is_local {
                    self.bind(scope, name, pos, Entity::Variable(earlier));
                }
                earlier
            }
            _ if is_qualified => {
                fail!(self, pos, "`{}` declares no variable `{}`", self.show_scope(scope), self.text(name))
            }
            _ => {
                let id = self.new_variable(name, ty, flags, pos);
                self.bind_once(scope, name, pos, Entity::Variable(id))?;
                id
            }
        };
        let align = self.declared_alignment(&declarator.ty)?;
        self.variables[id].align = self.variables[id].align.max(align);
        // The host can ask for such a variable by name, whether or not a kernel uses it.
        let is_reachable = flags.intersects(Flags::MEMORY_SPACE)
            && !flags.intersects(Flags::SHARED | Flags::STATIC | Flags::CONSTEXPR)
            && !(self.options.relocatable && self.is_unit_local_variable(id));
        if is_reachable && flags.contains(Flags::DEFINED) && self.is_namespace(scope) && !self.is_library(pos) {
            self.variables[id].flags |= Flags::ROOT;
        }
        Ok(id)
    }

    /// Whether a variable is a namespace's, with internal linkage.
    pub fn is_unit_local_variable(&self, id: VariableId) -> bool {
        let Variable { flags, ty, scope, .. } = self.variables[id];
        let (owner, element) = (self.owner_scope(scope), self.types.innermost_element(ty).0);
        let is_constant = (ty.is_const() || element.is_const()) && !ty.is_volatile() && !element.is_volatile();
        let is_own_constant = is_constant && !flags.intersects(Flags::EXTERN | Flags::INLINE | Flags::C_LINKAGE);
        self.is_namespace(owner)
            && (flags.contains(Flags::STATIC) || is_own_constant || self.has_internal_linkage(owner))
    }

    fn redeclare_variable(
        &mut self,
        id: VariableId,
        ty: Type,
        flags: Flags,
        has_initializer: bool,
        pos: Pos,
    ) -> Checked<()> {
        let earlier = self.variables[id];
        let element = |ty| self.types.element(ty).map(|(element, _)| element);
        let is_same = earlier.ty == ty || (element(ty).is_some() && element(ty) == element(earlier.ty));
        if !is_same && !self.types.has_auto(ty) {
            fail!(self, pos, "`{}` was declared as `{}`", self.text(earlier.name), self.show(earlier.ty));
        }
        let is_member = self.class_of_scope(earlier.scope).is_some();
        if (flags & earlier.flags).contains(Flags::DEFINED)
            && (has_initializer || !is_member)
            && !self.scopes[self.scope].is_templated
        {
            fail!(self, pos, "`{}` is already defined", self.text(earlier.name));
        }
        if self.types.is_unbounded_array(earlier.ty) {
            self.variables[id].ty = ty;
        }
        self.variables[id].flags |= flags - Flags::EXTERN;
        Ok(())
    }

    /// Gives the statement that initialises a local variable. Others keep their initialisers until those are needed.
    pub fn initialize_variable(
        &mut self,
        id: VariableId,
        initializer: Initializer<'a>,
        declarator: &Declarator<'a>,
    ) -> Checked<Option<Statement<'a>>> {
        let Variable { ty, flags, pos, .. } = self.variables[id];
        let template = match declarator.ty.specifiers.base {
            BaseType::Named(name) if ty.is(Type::AUTO) => Some(self.template_named(name)?),
            _ => None,
        };
        if flags.contains(Flags::AUTOMATIC) || template.is_some() {
            let value = self.check_variable(id, initializer, template)?;
            if flags.contains(Flags::CONSTEXPR) {
                self.require_constant(id, pos)?;
            }
            return Ok(flags.contains(Flags::AUTOMATIC).then_some(Statement::Declare(id, value)));
        }
        let keeps_earlier =
            initializer.is_none() || (flags.contains(Flags::SPECIALIZED) && self.scopes[self.scope].is_templated);
        if !flags.contains(Flags::DEFINED)
            || (keeps_earlier && !matches!(self.variables[id].initializer, VariableInitializer::None))
        {
            return Ok(None);
        }
        self.defer_initializer(id, initializer, pos)?;
        let is_device_data = flags.intersects(Flags::MEMORY_SPACE | Flags::CONSTEXPR) && !flags.contains(Flags::SHARED);
        if is_device_data && self.is_in_main_file(pos) && self.is_namespace(self.scope) {
            self.nonzero_value(id, pos)?;
        }
        Ok(None)
    }

    /// The initial value of a variable that lasts the whole launch. One that plainly starts as zeros may be huge,
    /// and is not evaluated.
    pub fn nonzero_value(&mut self, id: VariableId, pos: Pos) -> Checked<Option<&'a Constant<'a>>> {
        match self.variable_initializer(id, pos)?.map(|value| value.kind) {
            None | Some(Kind::Zero) => Ok(None),
            Some(Kind::Uninitialized) if !self.holds_member_offset(self.variables[id].ty) => Ok(None),
            Some(_) => self.require_constant(id, pos).map(Some),
        }
    }

    pub(super) fn defer_initializer(&mut self, id: VariableId, initializer: Initializer<'a>, pos: Pos) -> Checked<()> {
        self.variables[id].initializer = VariableInitializer::Unchecked(self.alloc((initializer, self.scope)));
        self.variables[id].value = Progress::Unchecked;
        let ty = self.variables[id].ty;
        if self.types.has_auto(ty) || self.types.is_unbounded_array(ty) {
            self.variable_initializer(id, pos)?;
        }
        Ok(())
    }

    /// What initialises a variable, if that is known.
    pub fn variable_initializer(&mut self, id: VariableId, pos: Pos) -> Checked<Option<Node<'a>>> {
        let Variable { name, scope, .. } = self.variables[id];
        if let (VariableInitializer::None, Some(class)) = (self.variables[id].initializer, self.class_of_scope(scope)) {
            self.load_outside_members(class, name, pos)?;
        }
        match self.variables[id].initializer {
            VariableInitializer::None | VariableInitializer::Checking => Ok(None),
            VariableInitializer::Checked(value) => Ok(Some(value)),
            VariableInitializer::Failed => Err(Failed),
            VariableInitializer::Unchecked(&(initializer, scope)) => self
                .run_task(Task::Variable(id), scope, pos, |sema| sema.check_variable(id, initializer, None))
                .map(Some),
        }
    }

    /// Checks an initialiser. `template` is the class template whose arguments are deduced from it, if any.
    #[inline]
    fn check_variable(
        &mut self,
        id: VariableId,
        initializer: Initializer<'a>,
        template: Option<TemplateId>,
    ) -> Checked<Node<'a>> {
        self.variables[id].initializer = VariableInitializer::Checking;
        let value = self.initial_value(id, initializer, template);
        self.variables[id].initializer = value.map_or(VariableInitializer::Failed, VariableInitializer::Checked);
        value
    }

    fn initial_value(
        &mut self,
        id: VariableId,
        initializer: Initializer<'a>,
        template: Option<TemplateId>,
    ) -> Checked<Node<'a>> {
        let Variable { mut ty, pos, name, .. } = self.variables[id];
        let arguments = self.check_initializer(initializer)?;
        if self.types.has_auto(ty) {
            ty = match template {
                Some(template) => self.deduce_class(template, &arguments, pos)?.with(ty.qualifiers()),
                None => self.deduce_from_initializer(ty, initializer, &arguments, pos)?,
            };
            self.variables[id].ty = ty;
        }
        if initializer.is_none()
            && (self.types.is_reference(ty) || (ty.is_const() && !self.types.is_composite(ty)))
            && self.variables[id].flags.intersects(Flags::AUTOMATIC | Flags::CONSTEXPR)
            && !self.is_c(pos)
        {
            fail!(self, pos, "`{}` needs an initialiser", self.text(name));
        }
        let value = self.initialize(ty, &arguments, pos)?;
        if self.types.is_unbounded_array(ty) {
            self.variables[id].ty = value.ty.with(ty.qualifiers());
        }
        self.check_destructible(ty, pos)?;
        Ok(value)
    }

    pub(super) fn deduce_from_initializer(
        &mut self,
        ty: Type,
        syntax: Initializer<'a>,
        arguments: &Arguments<'a>,
        pos: Pos,
    ) -> Checked<Type> {
        let (value, syntax) = match (arguments, syntax) {
            (&Arguments::Copy(value), Initializer::Copy(syntax)) => (value, Some(syntax)),
            (&Arguments::Direct(&[value]), _) => (value, None),
            (Arguments::Braces(Expr { kind: Kind::List([value]), .. }), _) => (*value, None),
            _ => fail!(self, pos, "`auto` needs one value to take its type from"),
        };
        let ty = self.deduce_auto(ty, value, syntax)?;
        if ty.is(Type::VOID) {
            fail!(self, pos, "a variable cannot have the type `void`");
        }
        Ok(ty)
    }

    /// Declares a local variable that the user cannot name. `ty` may hold `auto`.
    pub(super) fn hidden_variable(
        &mut self,
        mut ty: Type,
        value: Node<'a>,
        statements: &mut Vec<Statement<'a>>,
    ) -> Checked<VariableId> {
        if self.types.has_auto(ty) {
            ty = self.deduce_auto(ty, value, None)?;
        }
        let value = self.copy_initialize(ty, value)?;
        let id = self.new_variable(names::UNNAMED, ty, Flags::AUTOMATIC | Flags::DEFINED, value.pos);
        statements.push(Statement::Declare(id, value));
        Ok(id)
    }
}
