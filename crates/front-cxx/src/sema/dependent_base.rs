//! Whether a base class depends on a template parameter, so that unqualified names do not see its members.
//!
//! A class is read with its arguments already known, so the answer comes from the tokens that name the base.

use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind as T;

use super::Sema;
use crate::Dialect;
use crate::entity::{ClassId, Entity, ScopeKind};
use crate::syntax::{Operand, Pos};

impl Sema<'_> {
    pub(super) fn is_dependent_base(&self, class: ClassId, written: &Operand) -> bool {
        let scope = self.classes[class].scope;
        let is_function = |outer| matches!(self.scopes[outer].kind, ScopeKind::Function(..));
        // NVRTC sees every base of a local class.
        if self.options.dialect == Dialect::Cuda && self.enclosing(scope).any(is_function) {
            return false;
        }
        let is_parameter = |(name, pos): (Symbol, Pos)| self.parameter_named(name, pos).is_some();
        if self.free_names(written).any(is_parameter) {
            return true;
        }
        if !self.scopes[scope].is_templated {
            return false;
        }
        let (mut pending, mut seen): (Vec<_>, _) = (self.free_names(written).collect(), Vec::new());
        while let Some((name, pos)) = pending.pop() {
            match self.declared_in_outer_template(class, name, pos) {
                _ if is_parameter((name, pos)) => return true,
                Some((Entity::Tag(_) | Entity::Template(_), _)) => return true,
                Some((_, declared)) if !seen.contains(&declared) => {
                    seen.push(declared);
                    pending.extend(self.names_in_declaration(declared));
                }
                _ => {}
            }
        }
        false
    }

    /// What a name stands for, and where that is declared, if that is inside a template around `class`.
    fn declared_in_outer_template(&self, class: ClassId, name: Symbol, pos: Pos) -> Option<(Entity<'_>, Pos)> {
        let mut outer = self.enclosing(self.scopes[self.classes[class].scope].parent);
        let binding = outer.find_map(|scope| self.bindings(scope, name).find(|binding| binding.pos < pos))?;
        let is_in_template = outer.any(
            |scope| matches!(self.scopes[scope].kind, ScopeKind::Template(parameters, _) if !parameters.is_empty()),
        );
        is_in_template.then_some((binding.entity, binding.pos))
    }

    /// The unqualified names in the declaration around a position.
    fn names_in_declaration(&self, inside: Pos) -> impl Iterator<Item = (Symbol, Pos)> {
        let continues = |index: &u32| {
            !matches!(self.tokens[*index as usize].kind, T::Semicolon | T::OpenBrace | T::CloseBrace | T::End)
        };
        let indices = (0..inside.0).rev().take_while(continues).chain((inside.0..).take_while(continues));
        indices.map(Pos).filter_map(|pos| Some((self.free_name(pos)?, pos)))
    }
}
