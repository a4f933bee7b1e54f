//! Access to private and protected members.

use warpsmith_base::Symbol;

use super::{Checked, Sema, fail};
use crate::entity::{ClassId, Flags, Friend, FunctionId, ScopeId, ScopeKind};
use crate::syntax::{Name, Pos};

/// Whether a conversion to a base needs that base to be accessible.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Checked,
    Ignored,
}

impl<'a> Sema<'a> {
    /// Fails if a member of `class` with these flags may not be named in the current scope.
    #[inline]
    pub(super) fn check_access(&mut self, flags: Flags, class: ClassId, name: Symbol, pos: Pos) -> Checked<()> {
        if !flags.intersects(Flags::ACCESS) || self.has_access(class, flags) {
            return Ok(());
        }
        let access = if flags.contains(Flags::PRIVATE) { "private" } else { "protected" };
        fail!(self, pos, "`{}` is {access} in `{}`", self.show_name(name), self.show(self.classes[class].ty))
    }

    /// Records the access of a member type.
    pub(super) fn restrict_type(&mut self, name: Symbol, flags: Flags) {
        if flags.intersects(Flags::ACCESS) {
            self.restricted_types.insert((self.owner_scope(self.scope), name), flags);
        }
    }

    /// Naming a member type without access changes the meaning of a program only by failing a substitution.
    pub(super) fn check_type_access(&mut self, scope: ScopeId, name: &Name<'a>) -> Checked<()> {
        match (self.restricted_types.get(&(scope, name.symbol)), self.class_of_scope(scope)) {
            (Some(&flags), Some(class)) => self.check_access(flags, class, name.symbol, name.pos),
            _ => Ok(()),
        }
    }

    /// Whether the current scope may name a member of `class` that is private or protected, as `flags` say.
    pub(super) fn has_access(&self, class: ClassId, flags: Flags) -> bool {
        let is_protected = flags.contains(Flags::PROTECTED);
        let inherits = |inner: ClassId| inner == class || (is_protected && self.base_path(inner, class).is_some());
        let is_allowed = |scope: ScopeId| {
            matches!(self.scopes[scope].kind, ScopeKind::Class(inner) if inherits(inner))
                || self.is_friend(scope, class)
                || (is_protected && self.classes.keys().any(|other| self.is_friend(scope, other) && inherits(other)))
        };
        self.substituted_function.is_some_and(|function| self.is_friend_function(function, class))
            || self.enclosing(self.scope).any(is_allowed)
    }

    /// Whether a scope is that of a friend of `class`.
    fn is_friend(&self, scope: ScopeId, class: ClassId) -> bool {
        let friends = self.classes[class].friends();
        match self.scopes[scope].kind {
            ScopeKind::Class(inner) => {
                friends.contains(&Friend::Class(inner))
                    || self.classes[inner].instance.is_some_and(|(id, _)| friends.contains(&Friend::Template(id)))
            }
            ScopeKind::Function(function, _) => self.is_friend_function(function, class),
            _ => false,
        }
    }

    fn is_friend_function(&self, function: FunctionId, class: ClassId) -> bool {
        self.classes[class].friends().contains(&Friend::Function(self.functions[function].name))
    }
}
