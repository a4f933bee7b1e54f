//! Namespaces, using-declarations, typedefs and static assertions.

use warpsmith_base::Symbol;

use super::lookup::{Qualified, Want};
use super::{Checked, Sema, fail};
use crate::entity::{Entity, Flags, ScopeId, ScopeKind};
use crate::names;
use crate::syntax::{Expr, Kind, Name, Pos, Qualifier, TypeId};
use crate::types::{Type, TypeKind};

impl<'a> Sema<'a> {
    /// Opens a namespace, for the first time or again.
    pub fn enter_namespace(&mut self, name: Symbol, pos: Pos, is_inline: bool) -> Checked<()> {
        let outer = self.scope;
        if !self.is_namespace(outer) {
            fail!(self, pos, "a namespace can be defined only inside another");
        }
        if !self.is_library(pos) {
            self.load_library(name);
        }
        for scope in self.inline_set(outer) {
            let earlier = self.bindings(scope, name).find_map(|binding| match binding.entity {
                Entity::Namespace(namespace) => Some(namespace),
                _ => None,
            });
            if let Some(namespace) = earlier {
                self.scope = namespace;
                return Ok(());
            }
        }
        self.scope = self.new_scope(ScopeKind::Namespace { name, is_inline }, outer);
        self.bind_once(outer, name, pos, Entity::Namespace(self.scope))?;
        if is_inline || name == names::ANONYMOUS_NAMESPACE {
            self.bind(outer, names::USING_DIRECTIVE, pos, Entity::Namespace(self.scope));
        }
        Ok(())
    }

    fn namespace_named(&mut self, name: &Name<'a>) -> Checked<ScopeId> {
        match self.resolve(name, Want::TypeOrNamespace)? {
            Entity::Namespace(scope) => Ok(scope),
            _ => fail!(self, name.pos, "`{}` is not a namespace", self.text(name.symbol)),
        }
    }

    pub fn declare_namespace_alias(&mut self, alias: Symbol, pos: Pos, target: &Name<'a>) -> Checked<()> {
        let namespace = self.namespace_named(target)?;
        self.bind(self.scope, alias, pos, Entity::Namespace(namespace));
        Ok(())
    }

    pub fn use_namespace(&mut self, name: &Name<'a>, pos: Pos) -> Checked<()> {
        let namespace = self.namespace_named(name)?;
        self.bind(self.scope, names::USING_DIRECTIVE, pos, Entity::Namespace(namespace));
        Ok(())
    }

    /// A using-declaration of one name, or of a pack of them.
    pub fn use_names(&mut self, names: &'a Expr<'a>) -> Checked<()> {
        match names.kind {
            Kind::Expansion(pattern, packs) => self.expand(packs, names.pos, |sema| sema.use_names(pattern)),
            Kind::Name(name) if name.is_qualified() => self.use_name(name),
            _ => fail!(self, names.pos, "a using-declaration needs a qualified name"),
        }
    }

    fn use_name(&mut self, name: &Name<'a>) -> Checked<()> {
        let scope = self.owner_scope(self.scope);
        if let (Some(class), Qualifier::Name(base_name)) = (self.class_of_scope(scope), name.qualifier)
            && let Some(Qualified::Scope(base_scope)) = self.qualified_scope(name)?
            && let Some(base) = self.class_of_scope(base_scope)
            && (name.symbol == base_name.symbol || name.symbol == self.classes[base].name)
        {
            self.inherit_constructors(class, base);
            return Ok(());
        }
        if matches!(name.qualifier, Qualifier::Global) && self.is_namespace(scope) && self.defer_use(scope, name) {
            return Ok(());
        }
        let entity = self.resolve(name, Want::Any).inspect_err(|_| self.poison(name.symbol, name.pos))?;
        // The declaration gives the member a new access, which is kept with the member, so the wider one holds.
        match entity {
            Entity::Field(field) => self.fields[field].flags -= Flags::PROTECTED,
            Entity::Variable(variable) => self.variables[variable].flags -= Flags::PROTECTED,
            Entity::Functions(all) => all.iter().for_each(|&id| self.functions[id].flags -= Flags::PROTECTED),
            _ => {}
        }
        self.bind(scope, name.symbol, name.pos, entity);
        Ok(())
    }

    /// Enters the scope that a declarator's qualified name leads to, or says that it is dependent.
    pub fn enter_qualifier(&mut self, name: &Name<'a>) -> Checked<bool> {
        match self.qualified_scope(name)? {
            Some(Qualified::Scope(target)) => self.scope = self.moved_into(self.scope, target),
            Some(Qualified::Dependent(_)) => return Ok(false),
            None => {}
        }
        Ok(true)
    }

    pub fn declare_typedef(
        &mut self,
        name: Symbol,
        pos: Pos,
        mut ty: Type,
        syntax: &TypeId<'a>,
        flags: Flags,
    ) -> Checked<()> {
        if self.types.has_auto(ty) {
            fail!(self, pos, "a typedef cannot stand for `auto`");
        }
        let alignment = self.declared_alignment(syntax)?;
        // An unnamed class or enumeration takes its first typedef's name.
        match self.types.kind(ty) {
            TypeKind::Class(id) if self.classes[id].name == names::UNNAMED => {
                let class = &mut self.classes[id];
                class.name = name;
                if alignment > class.align && class.size.is_multiple_of(u64::from(alignment)) {
                    class.align = alignment;
                }
            }
            TypeKind::Enum(id) if self.enums[id].name == names::UNNAMED => self.enums[id].name = name,
            _ => ty = self.aligned_vector(ty, alignment),
        }
        let entity = self.typedef_entity(ty, alignment, pos)?;
        self.restrict_type(name, flags);
        let scope = self.owner_scope(self.scope);
        if self.earlier_declarations(scope, name, pos).any(|earlier| earlier == entity) {
            return Ok(());
        }
        self.bind_once(scope, name, pos, entity)
    }

    pub fn static_assertion(
        &mut self,
        condition: &'a Expr<'a>,
        message: Option<&'a Expr<'a>>,
        pos: Pos,
    ) -> Checked<()> {
        if self.constant_condition(condition)? {
            return Ok(());
        }
        let text = match message {
            Some(&Expr { kind: Kind::Strings(count), pos }) => self.string_text(pos, count)?,
            _ => "",
        };
        fail!(self, pos, "this static assertion fails{}{text}", if text.is_empty() { "" } else { ": " })
    }
}
