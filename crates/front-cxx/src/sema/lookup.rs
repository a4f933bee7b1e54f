//! Name lookup: unqualified, qualified, and in classes.
//!
//! A name sees the declarations whose tokens come before its own, so a body that is read late sees what it would have
//! seen in its place. Only from inside a body or block is the whole of a class visible. Library code sees only the
//! library.

use smallvec::SmallVec;
use warpsmith_base::Symbol;

use super::scope::{Binding, filter_bit};
use super::{Checked, Failed, Sema, fail, with_stack};
use crate::entity::{ClassId, Entity, FunctionId, PackKind, ScopeId, ScopeKind, TemplateKind, VariableId};
use crate::names;
use crate::syntax::{Name, ParameterKind, Pos, Qualifier, TemplateParameter};
use crate::types::{Argument, Arguments, Type, TypeKind};

/// Which declarations a lookup heeds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    Any,
    /// What can stand before `::` or after `struct`.
    TypeOrNamespace,
    /// Anything, and a pack as a whole even inside its expansion.
    WholePack,
}

/// What the parser needs to know of a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameClass {
    Type,
    TypeTemplate,
    /// The name of a class template inside it, which is a type unless `<` follows.
    InjectedTemplate,
    ValueTemplate,
    Value,
}

/// Where a qualified name is looked up.
#[derive(Clone, Copy)]
pub(super) enum Qualified {
    Scope(ScopeId),
    Dependent(Type),
}

type Found<'a> = Checked<Option<Entity<'a>>>;
pub(super) type Namespaces = SmallVec<[ScopeId; 8]>;

impl<'a> Sema<'a> {
    #[inline]
    pub(super) fn is_visible(&self, binding: &Binding, from: Pos) -> bool {
        if self.is_library(binding.pos) {
            return true;
        }
        (binding.pos <= from && !self.is_library(from))
            || from == Pos::ANYWHERE
            || (self.is_library(from) && matches!(binding.entity, Entity::Namespace(_)))
    }

    /// What one scope itself declares under a name.
    pub(super) fn declared_in(&self, scope: ScopeId, name: Symbol, from: Pos, want: Want) -> Option<Entity<'a>> {
        let mut functions = SmallVec::<[FunctionId; 8]>::new();
        let (mut user, mut tag, mut library) = (None, None, None);
        let is_namespace = self.is_namespace(scope);
        for binding in self.bindings(scope, name) {
            let is_visible = if is_namespace { self.is_visible(binding, from) } else { binding.pos <= from };
            let is_wanted = match (want, binding.entity) {
                // C keeps the names after `struct` apart from all others.
                (Want::TypeOrNamespace, Entity::Type(_) | Entity::AlignedType(..)) => !self.is_c(from),
                (Want::TypeOrNamespace, entity) => can_qualify(entity),
                (_, Entity::Tag(_)) => is_namespace || !self.is_c(from),
                (_, entity) => !matches!(entity, Entity::Hidden(_)),
            };
            if !is_visible || !is_wanted {
                continue;
            }
            let is_library = is_namespace && self.is_library(binding.pos);
            match binding.entity {
                Entity::Functions(some) => {
                    for function in some.iter().rev() {
                        if !functions.contains(function) {
                            functions.push(*function);
                        }
                    }
                    let latest = if is_library { &mut library } else { &mut user };
                    latest.get_or_insert(binding.entity);
                }
                Entity::Tag(_) if is_library => library = library.or(Some(binding.entity)),
                entity if is_library => library = Some(entity),
                Entity::Tag(_) => tag = tag.or(Some(binding.entity)),
                entity => return Some(entity),
            }
        }
        match user.or(tag).or(library) {
            Some(Entity::Functions(some)) if some.len() != functions.len() => {
                functions.reverse();
                Some(Entity::Functions(self.list(&functions)))
            }
            other => other,
        }
    }

    /// Joins what two scopes at the same level gave.
    fn merge(&mut self, name: Symbol, pos: Pos, left: Option<Entity<'a>>, right: Option<Entity<'a>>) -> Found<'a> {
        let (Some(one), Some(other)) = (left, right) else { return Ok(left.or(right)) };
        match (one, other) {
            _ if one == other => Ok(left),
            (Entity::Functions(some), Entity::Functions(more)) => {
                let mut all = SmallVec::<[FunctionId; 16]>::from_slice(some);
                all.extend(more.iter().copied().filter(|function| !some.contains(function)));
                Ok(Some(Entity::Functions(self.list(&all))))
            }
            (Entity::Type(a) | Entity::Tag(a), Entity::Type(b) | Entity::Tag(b)) if a == b => Ok(left),
            // Two bases made from one template give its name, not an ambiguity.
            (Entity::Tag(a), Entity::Tag(b))
                if self.template_of(a).is_some() && self.template_of(a) == self.template_of(b) =>
            {
                Ok(left)
            }
            (Entity::Poisoned, _) | (_, Entity::Poisoned) => Err(Failed),
            _ => fail!(self, pos, "`{}` is ambiguous here", self.text(name)),
        }
    }

    /// The variable that a plain name stands for, if it is one that no later context could see differently.
    #[inline]
    pub fn plain_variable(&mut self, name: Symbol, pos: Pos) -> Option<VariableId> {
        let (mut scope, bit) = (self.scope, filter_bit(name));
        loop {
            let entry = &self.scopes[scope];
            if !matches!(entry.kind, ScopeKind::Block | ScopeKind::Function(..)) {
                return None;
            }
            if entry.filter & bit != 0
                && let Some(binding) = self.bindings(scope, name).next()
            {
                return match binding.entity {
                    Entity::Variable(variable) if binding.pos <= pos => Some(variable),
                    _ => None,
                };
            }
            scope = entry.parent;
        }
    }

    pub(super) fn lookup(&mut self, name: Symbol, pos: Pos, want: Want) -> Found<'a> {
        let (mut scope, bit) = (self.scope, filter_bit(name));
        let mut nominated = Namespaces::new();
        let (mut pack_index, mut sees_whole_class) = (None, false);
        loop {
            let entry = &self.scopes[scope];
            let (parent, may_declare) = (entry.parent, entry.filter & bit != 0);
            if entry.filter & filter_bit(names::USING_DIRECTIVE) != 0 {
                self.add_nominated(scope, pos, &mut nominated);
            }
            let kind = self.scopes[scope].kind;
            sees_whole_class |=
                matches!(kind, ScopeKind::Block) || matches!(kind, ScopeKind::Function(_, body) if body <= pos);
            let found = match kind {
                ScopeKind::Class(class) => {
                    let from = if sees_whole_class { Pos::ANYWHERE } else { pos };
                    self.lookup_in_class(class, name, pos, want, Some(from))?
                }
                ScopeKind::Namespace { .. } if self.is_c(pos) => self.lookup_in_opencl(name, pos, want)?,
                ScopeKind::Namespace { .. } => self.lookup_in_namespaces(scope, &nominated, name, pos, want)?,
                _ if !may_declare => None,
                ScopeKind::Template(parameters, arguments) => template_parameter(parameters, arguments, name),
                ScopeKind::Expansion(packs, index) => {
                    if want != Want::WholePack && packs.contains(&name) {
                        pack_index = pack_index.or(Some(index as usize));
                    }
                    None
                }
                _ => self.declared_in(scope, name, pos, want),
            };
            match (found, pack_index) {
                (Some(pack), Some(index)) => return Ok(Some(pack_element(pack, index))),
                (Some(_), None) => return Ok(found),
                (None, _) if scope == ScopeId::GLOBAL => return Ok(None),
                (None, _) => scope = parent,
            }
        }
    }

    /// Adds the namespaces that using-directives in `scope` name, and those that theirs do.
    fn add_nominated(&self, scope: ScopeId, pos: Pos, all: &mut Namespaces) {
        for binding in self.bindings(scope, names::USING_DIRECTIVE) {
            if let Entity::Namespace(namespace) = binding.entity
                && (binding.pos <= pos || self.is_library(binding.pos))
                && !all.contains(&namespace)
            {
                all.push(namespace);
                self.add_nominated(namespace, pos, all);
            }
        }
    }

    /// The names of a nominated namespace appear in the innermost namespace that holds it.
    fn lookup_in_namespaces(
        &mut self,
        scope: ScopeId,
        nominated: &[ScopeId],
        name: Symbol,
        pos: Pos,
        want: Want,
    ) -> Found<'a> {
        self.load_library(name);
        let mut found = self.declared_in(scope, name, pos, want);
        for &namespace in nominated {
            if let Some(more) = self.declared_in(namespace, name, pos, want)
                && self.enclosing(namespace).any(|outer| outer == scope)
            {
                found = self.merge_preferring_user(name, pos, found, more)?;
            }
        }
        Ok(found)
    }

    /// Where a user's type or variable meets one of the library's, theirs is meant.
    fn merge_preferring_user(
        &mut self,
        name: Symbol,
        pos: Pos,
        found: Option<Entity<'a>>,
        more: Entity<'a>,
    ) -> Found<'a> {
        match found {
            Some(first) if !matches!((first, more), (Entity::Functions(_), Entity::Functions(_))) => {
                let is_library = |sema: &Self, entity| {
                    sema.bindings(ScopeId::GLOBAL, name)
                        .any(|binding| binding.entity == entity && sema.is_library(binding.pos))
                };
                if is_library(self, first) { Ok(Some(more)) } else { self.merge(name, pos, found, Some(more)) }
            }
            _ => self.merge(name, pos, found, Some(more)),
        }
    }

    /// `scope` and the inline namespaces inside it.
    pub(super) fn inline_set(&self, scope: ScopeId) -> Namespaces {
        let mut all = Namespaces::from_slice(&[scope]);
        let mut next = 0;
        while let Some(&outer) = all.get(next) {
            for binding in self.bindings(outer, names::USING_DIRECTIVE) {
                if let Entity::Namespace(inner) = binding.entity
                    && self.scopes[inner].parent == outer
                    && matches!(self.scopes[inner].kind, ScopeKind::Namespace { is_inline: true, .. })
                    && !all.contains(&inner)
                {
                    all.push(inner);
                }
            }
            next += 1;
        }
        all
    }

    /// Qualified lookup.
    pub(super) fn lookup_in(&mut self, scope: ScopeId, name: Symbol, pos: Pos, want: Want) -> Found<'a> {
        match self.scopes[scope].kind {
            ScopeKind::Class(class) => self.lookup_in_class(class, name, pos, want, None),
            ScopeKind::Namespace { .. } => {
                self.load_library(name);
                self.lookup_in_namespace(scope, name, pos, want, &mut Namespaces::new())
            }
            _ => Ok(self.declared_in(scope, name, Pos::ANYWHERE, want)),
        }
    }

    fn lookup_in_namespace(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        pos: Pos,
        want: Want,
        seen: &mut Namespaces,
    ) -> Found<'a> {
        let group = self.inline_set(scope);
        let mut found = None;
        for &namespace in &group {
            let more = self.declared_in(namespace, name, pos, want);
            found = self.merge(name, pos, found, more)?;
        }
        if found.is_some() {
            return Ok(found);
        }
        seen.extend_from_slice(&group);
        for namespace in group {
            let directives: SmallVec<[Binding; 4]> =
                self.bindings(namespace, names::USING_DIRECTIVE).copied().collect();
            for directive in directives {
                if let Entity::Namespace(other) = directive.entity
                    && self.is_visible(&directive, pos)
                    && !seen.contains(&other)
                {
                    let more = with_stack(|| self.lookup_in_namespace(other, name, pos, want, seen))?;
                    found = self.merge(name, pos, found, more)?;
                }
            }
        }
        Ok(found)
    }

    pub(super) fn lookup_member(&mut self, class: ClassId, name: Symbol, pos: Pos) -> Found<'a> {
        self.lookup_in_class(class, name, pos, Want::Any, None)
    }

    /// An unqualified name sees the class's own members from some position, and no dependent base.
    fn lookup_in_class(
        &mut self,
        class: ClassId,
        name: Symbol,
        pos: Pos,
        want: Want,
        unqualified: Option<Pos>,
    ) -> Found<'a> {
        if name == names::OPERATOR_ASSIGN {
            self.add_implicit_assignments(class);
        }
        let (scope, bases) = (self.classes[class].scope, self.classes[class].bases);
        if self.scopes[scope].filter & filter_bit(name) != 0
            && let Some(own) = self.declared_in(scope, name, unqualified.unwrap_or(Pos::ANYWHERE), want)
        {
            return Ok(Some(own));
        }
        let mut found = None;
        for base in bases.iter().filter(|base| !(unqualified.is_some() && base.is_dependent)) {
            let more = with_stack(|| self.lookup_in_class(base.class, name, pos, want, None))?;
            if found.is_some() && found != more && matches!(more, Some(Entity::Functions(_))) {
                fail!(self, pos, "`{}` is found in more than one base class", self.text(name));
            }
            found = self.merge(name, pos, found, more)?;
        }
        Ok(found)
    }

    /// The scope that a name's qualifier leads to. `None` for a name that has none.
    pub(super) fn qualified_scope(&mut self, name: &Name<'a>) -> Checked<Option<Qualified>> {
        let ty = match name.qualifier {
            Qualifier::None => return Ok(None),
            Qualifier::Global => return Ok(Some(Qualified::Scope(ScopeId::GLOBAL))),
            Qualifier::Decltype(operand) => self.decltype(operand)?,
            Qualifier::Name(outer) => match with_stack(|| self.resolve(outer, Want::TypeOrNamespace))? {
                Entity::Namespace(scope) => return Ok(Some(Qualified::Scope(scope))),
                entity => self.entity_type(entity, outer)?,
            },
        };
        self.scope_of_type(ty, name.pos).map(Some)
    }

    pub(super) fn scope_of_type(&mut self, ty: Type, pos: Pos) -> Checked<Qualified> {
        match self.types.kind(ty) {
            TypeKind::Class(class) => {
                self.enter_class(class, pos)?;
                Ok(Qualified::Scope(self.classes[class].scope))
            }
            TypeKind::Enum(id) => Ok(Qualified::Scope(self.enums[id].scope)),
            _ if self.types.is_dependent(ty) => Ok(Qualified::Dependent(ty.unqualified())),
            _ => fail!(self, pos, "`{}` is not a class, enumeration or namespace", self.show(ty)),
        }
    }

    /// What a name stands for, leaving aside its own template arguments.
    pub(super) fn resolve(&mut self, name: &Name<'a>, want: Want) -> Checked<Entity<'a>> {
        let scope = self.qualified_scope(name)?;
        let found = match scope {
            None => self.lookup(name.symbol, name.pos, want)?,
            Some(Qualified::Scope(scope)) => self.lookup_in(scope, name.symbol, name.pos, want)?,
            Some(Qualified::Dependent(ty)) => Some(Entity::Dependent(ty)),
        };
        match (found, scope) {
            (Some(Entity::Poisoned), _) => Err(Failed),
            (Some(entity @ Entity::Type(_)), Some(Qualified::Scope(scope))) if self.is_quiet => {
                self.check_type_access(scope, name).map(|()| entity)
            }
            (Some(entity), _) => Ok(entity),
            (None, Some(Qualified::Scope(scope))) if scope != ScopeId::GLOBAL => {
                fail!(self, name.pos, "`{}` has no member `{}`", self.show_scope(scope), self.text(name.symbol))
            }
            (None, _) => fail!(self, name.pos, "`{}` is not declared", self.text(name.symbol)),
        }
    }

    pub fn require_declared(&mut self, name: &Name<'a>) -> Checked<()> {
        self.resolve(name, Want::Any).map(|_| ())
    }

    pub fn classify(&mut self, name: &Name<'a>) -> NameClass {
        let Some(entity) = self.quietly(|sema| sema.resolve(name, Want::Any)) else { return NameClass::Value };
        let class = self.class_of_entity(entity);
        match class {
            NameClass::TypeTemplate | NameClass::InjectedTemplate if name.arguments.is_some() => NameClass::Type,
            _ => class,
        }
    }

    pub(super) fn class_of_entity(&self, entity: Entity<'a>) -> NameClass {
        match entity {
            Entity::Tag(ty) if self.template_of(ty).is_some() => NameClass::InjectedTemplate,
            Entity::OwnClass(_) => NameClass::InjectedTemplate,
            Entity::AlignedType(..) => NameClass::Type,
            Entity::Type(_) | Entity::Tag(_) | Entity::MemberTypedef(_) | Entity::Pack(PackKind::Types, _) => {
                NameClass::Type
            }
            Entity::Template(id) if matches!(self.templates[id].kind, TemplateKind::Variable(..)) => {
                NameClass::ValueTemplate
            }
            Entity::Template(_) | Entity::Pack(PackKind::Templates, _) => NameClass::TypeTemplate,
            Entity::Argument(Argument::TemplateParameter(_)) => NameClass::TypeTemplate,
            Entity::Functions(all) if all.iter().any(|&id| self.functions[id].template_parameters.is_some()) => {
                NameClass::ValueTemplate
            }
            _ => NameClass::Value,
        }
    }

    pub fn names_pack(&mut self, name: Symbol, pos: Pos) -> bool {
        let found = self.quietly(|sema| sema.lookup(name, pos, Want::WholePack)).flatten();
        matches!(found, Some(Entity::Pack(..) | Entity::VariablePack(_)))
    }

    pub fn is_namespace_name(&self, name: &Name<'a>) -> bool {
        let declares_it = |scope| self.bindings(scope, name.symbol).any(|it| matches!(it.entity, Entity::Namespace(_)));
        !name.is_qualified() && self.enclosing(self.scope).any(declares_it)
    }
}

fn can_qualify(entity: Entity) -> bool {
    use Entity::*;
    matches!(entity, Type(_) | AlignedType(..) | Tag(_) | MemberTypedef(_))
        || matches!(entity, Namespace(_) | Template(_) | OwnClass(_) | Poisoned)
}

pub(super) fn template_parameter<'a>(
    parameters: &'a [TemplateParameter<'a>],
    arguments: Arguments<'a>,
    name: Symbol,
) -> Option<Entity<'a>> {
    let (parameter, argument) = parameters.iter().zip(arguments).find(|(parameter, _)| parameter.name == name)?;
    Some(match (argument, parameter.kind) {
        (Argument::Pack(elements), ParameterKind::Type) => Entity::Pack(PackKind::Types, elements),
        (Argument::Pack(elements), ParameterKind::Value(_)) => Entity::Pack(PackKind::Values, elements),
        (Argument::Pack(elements), ParameterKind::Template(_)) => Entity::Pack(PackKind::Templates, elements),
        _ => argument_entity(argument),
    })
}

fn argument_entity<'a>(argument: &'a Argument<'a>) -> Entity<'a> {
    match *argument {
        Argument::Type(ty) => Entity::Type(ty),
        Argument::Template(id) => Entity::Template(id),
        Argument::Expansion(pattern) => argument_entity(pattern),
        _ => Entity::Argument(argument),
    }
}

fn pack_element(pack: Entity<'_>, index: usize) -> Entity<'_> {
    match pack {
        Entity::Pack(_, elements) => elements.get(index).map_or(Entity::Poisoned, argument_entity),
        Entity::VariablePack(elements) => elements.get(index).map_or(Entity::Poisoned, |&id| Entity::Variable(id)),
        _ => pack,
    }
}
