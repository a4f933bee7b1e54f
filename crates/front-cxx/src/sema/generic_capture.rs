//! What the default of a generic lambda captures.
//!
//! Its body is checked only when it is called, and its class must be complete long before. So the names are found
//! from the body's tokens, and one that cannot be told from a use of a local variable counts as one.

use smallvec::SmallVec;
use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind as T;

use super::Sema;
use super::lookup::Want;
use crate::entity::*;
use crate::syntax::{CaptureMode, Lambda, Pos};

impl<'a> Sema<'a> {
    /// A name that cannot be captured may mean something else where it stands, so failure waits for its use.
    pub(super) fn capture_named_locals(&mut self, class: ClassId, lambda: &'a Lambda<'a>, mode: CaptureMode) {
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
            let mut entity =
                name.and_then(|name| self.local_or_member(name, self.scope_of_captures(class), lambda.body));
            if let (Some(name), Some(&bracket)) = (name.filter(|_| entity.is_some()), open.last()) {
                hidden.retain(|&(_, end)| pos < end);
                hidden.extend(self.follows_type(pos).then(|| (name, self.end_of_scope(bracket))));
                entity = entity.filter(|_| hidden.iter().all(|&(other, _)| other != name));
            }
            for local in self.locals_named(entity) {
                if self.capture_field(class, local).is_none() && !self.is_foldable(local, pos) {
                    self.quietly(|sema| sema.capture(class, local, mode, pos));
                }
            }
            let needs_this = match entity {
                Some(Entity::Field(_)) => true,
                Some(Entity::Functions(all)) => all.iter().any(|&id| self.functions[id].flags.contains(Flags::METHOD)),
                _ => self.tokens[pos.index()].kind == T::This,
            };
            let is_qualified_member = self.tokens[pos.index()].kind == T::ColonColon && self.this_type().is_some();
            let has_this = [Captured::This, Captured::Object].iter().any(|&it| self.capture_field(class, it).is_some());
            if (needs_this || is_qualified_member) && !has_this {
                self.quietly(|sema| sema.capture(class, Captured::This, CaptureMode::Reference, pos));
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
            (_, T::Greater | T::GreaterGreater) => {
                matches!(self.tokens[name.index() + 1].kind, T::Equal | T::OpenBrace)
            }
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
}
