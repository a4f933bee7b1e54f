//! The recursive-descent parser.
//!
//! It asks `sema` whether a name is a type or a template, and hands it each declaration and statement as soon as that
//! is read. Function bodies and class templates are skipped at first and parsed when needed, a template once for each
//! set of arguments. So only the signatures of templates are ever parsed while their parameters are unknown.

mod attribute;
mod class;
mod declaration;
mod declarator;
mod expression;
mod inline_asm;
mod lambda;
mod name;
mod specifier;
mod statement;
mod template;

use smallvec::SmallVec;
use warpsmith_base::{Symbol, limits};
use warpsmith_preprocess::{Token, TokenFlags, TokenKind as T};

use crate::entity::{Flags, ScopeId};
use crate::sema::{Checked, Failed, Sema, fail, with_stack};
use crate::syntax::{Pos, TemplateParameter};

pub use attribute::is_known_attribute;
pub use specifier::is_type_keyword;
pub use template::Header;

/// A place to come back to. The token is kept because half of a `>>` may have been taken.
#[derive(Clone, Copy)]
struct Cursor {
    pos: Pos,
    token: Token,
}

pub struct Parser<'s, 'a> {
    sema: &'s mut Sema<'a>,
    pos: Pos,
    token: Token,
    nesting: usize,
    /// Whether a `>` closes a template argument list here.
    greater_closes: bool,
    /// The packs named so far that no `...` has expanded.
    packs: SmallVec<[Symbol; 4]>,
    /// The parameters of the function declarators being read, and whether each is a pack.
    parameters: SmallVec<[(Symbol, bool); 8]>,
    /// The last name read, so that looking ahead over a name does not parse it twice.
    last_name: Option<name::NameAhead<'a>>,
    /// How many expressions have been read inside types.
    operands_read: u32,
    /// In a lambda's parameter list: the template parameters that `auto` has made.
    invented: Option<Vec<TemplateParameter<'a>>>,
    /// Whether the declarator just read names a member of a dependent class, and so was read only in part.
    has_dependent_qualifier: bool,
    /// What the surroundings add to each declaration: its access, or C linkage.
    context_flags: Flags,
    body: statement::BodyState<'a>,
}

impl<'s, 'a> Parser<'s, 'a> {
    pub fn new(sema: &'s mut Sema<'a>, pos: Pos) -> Parser<'s, 'a> {
        Parser {
            token: sema.tokens[pos.index()],
            sema,
            pos,
            nesting: 0,
            greater_closes: false,
            packs: SmallVec::new(),
            parameters: SmallVec::new(),
            last_name: None,
            operands_read: 0,
            invented: None,
            has_dependent_qualifier: false,
            context_flags: Flags::empty(),
            body: statement::BodyState::default(),
        }
    }

    #[inline]
    fn alloc<V>(&self, value: V) -> &'a V {
        self.sema.arena.alloc(value)
    }

    #[inline]
    fn list<V: Copy>(&self, values: &[V]) -> &'a [V] {
        self.sema.list(values)
    }

    #[inline]
    fn at(&self, kind: T) -> bool {
        self.token.kind == kind
    }

    fn at_word(&self, word: Symbol) -> bool {
        self.at(T::Identifier) && self.token.symbol() == word
    }

    #[inline]
    fn kind_at(&self, pos: Pos) -> T {
        self.sema.tokens.get(pos.index()).map_or(T::End, |token| token.kind)
    }

    #[inline]
    fn peek(&self, ahead: u32) -> T {
        self.kind_at(self.pos.after(ahead))
    }

    #[inline]
    fn jump(&mut self, pos: Pos) {
        self.pos = pos;
        self.token = self.sema.tokens[pos.index()];
    }

    /// Takes the current token, and gives its position.
    #[inline]
    fn advance(&mut self) -> Pos {
        let pos = self.pos;
        if !self.at(T::End) {
            self.jump(pos.after(1));
        }
        pos
    }

    #[inline]
    fn eat(&mut self, kind: T) -> bool {
        let found = self.at(kind);
        if found {
            self.jump(self.pos.after(1));
        }
        found
    }

    #[inline]
    fn expect(&mut self, kind: T) -> Checked<()> {
        if self.eat(kind) { Ok(()) } else { self.missing(kind) }
    }

    /// Reading goes on as if a `;` were there when the next line starts with a word, so that no more is lost.
    #[cold]
    fn missing(&mut self, kind: T) -> Checked<()> {
        let failed = self.expected(&format!("`{}`", kind.spelling().unwrap_or_default()));
        let starts_line =
            self.token.flags.has(TokenFlags::LINE_START) && (self.at(T::Identifier) || self.token.kind.is_keyword());
        if kind == T::Semicolon && starts_line && !self.sema.is_quiet { Ok(()) } else { Err(failed) }
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Failed {
        let found = match self.token.kind {
            T::End => "the end of the file".to_string(),
            T::PragmaEnd => "the end of the line".to_string(),
            _ => format!("`{}`", self.token.spelling(&self.sema.interner)),
        };
        self.sema.error(self.pos, format!("expected {what}, found {found}"))
    }

    fn identifier(&mut self) -> Checked<Symbol> {
        self.optional_identifier().ok_or_else(|| self.expected("a name"))
    }

    fn optional_identifier(&mut self) -> Option<Symbol> {
        let symbol = self.token.symbol();
        self.eat(T::Identifier).then_some(symbol)
    }

    fn cursor(&self) -> Cursor {
        Cursor { pos: self.pos, token: self.token }
    }

    fn rewind(&mut self, cursor: Cursor) {
        (self.pos, self.token) = (cursor.pos, cursor.token);
    }

    /// The position after the token at `pos`, or after its partner if it is an opening bracket that has one.
    #[inline]
    fn past(&self, pos: Pos) -> Pos {
        let token = self.sema.tokens[pos.index()];
        match token.kind {
            T::OpenParen | T::OpenBracket | T::OpenBrace => pos.after(token.payload + 1),
            T::End => pos,
            _ => pos.after(1),
        }
    }

    /// Skips one token, or a whole bracketed group.
    fn skip(&mut self) -> Checked<()> {
        let is_open = matches!(self.token.kind, T::OpenParen | T::OpenBracket | T::OpenBrace);
        if is_open && self.token.payload == 0 {
            let bracket = self.token.kind.spelling().unwrap_or_default();
            let failed = self.sema.error(self.pos, format!("this `{bracket}` is never closed"));
            while !self.at(T::End) {
                self.advance();
            }
            return Err(failed);
        }
        self.jump(self.past(self.pos));
        Ok(())
    }

    /// Skips to the end of the declaration or simple statement that the cursor is in.
    fn skip_declaration(&mut self) {
        let mut is_initializer = false;
        loop {
            match self.token.kind {
                T::End | T::CloseBrace => return,
                T::Semicolon => {
                    self.advance();
                    return;
                }
                T::OpenBrace => {
                    self.jump(self.past(self.pos));
                    let goes_on = matches!(
                        self.token.kind,
                        T::Semicolon | T::Comma | T::OpenBrace | T::Greater | T::Dot | T::OpenParen | T::Ellipsis
                    );
                    if !goes_on && !is_initializer {
                        return;
                    }
                }
                T::Operator => {
                    self.advance();
                    self.advance();
                }
                kind => {
                    is_initializer |= matches!(kind, T::Equal | T::Return | T::Typedef);
                    is_initializer &= !matches!(kind, T::Greater | T::GreaterGreater);
                    self.jump(self.past(self.pos));
                }
            }
        }
    }

    /// Runs a rule that can contain itself.
    #[inline]
    fn nested<R>(&mut self, rule: impl FnOnce(&mut Self) -> Checked<R>) -> Checked<R> {
        self.nesting += 1;
        let result = if self.nesting.is_multiple_of(8) { self.deeply_nested(rule) } else { rule(self) };
        self.nesting -= 1;
        result
    }

    #[cold]
    fn deeply_nested<R>(&mut self, rule: impl FnOnce(&mut Self) -> Checked<R>) -> Checked<R> {
        if self.nesting > limits::NESTING {
            fail!(self.sema, self.pos, "this is nested more than {} deep", limits::NESTING);
        }
        with_stack(|| rule(self))
    }

    /// Runs a rule inside brackets, where `>` is an operator again, and takes the closing one.
    #[inline]
    fn bracketed<R>(&mut self, close: T, rule: impl FnOnce(&mut Self) -> Checked<R>) -> Checked<R> {
        let greater_closed = std::mem::replace(&mut self.greater_closes, false);
        let result = self.nested(rule);
        self.greater_closes = greater_closed;
        let value = result?;
        self.expect(close)?;
        Ok(value)
    }

    #[inline]
    fn parenthesized<R>(&mut self, rule: impl FnOnce(&mut Self) -> Checked<R>) -> Checked<R> {
        self.expect(T::OpenParen)?;
        self.bracketed(T::CloseParen, rule)
    }

    #[inline]
    fn in_scope<R>(&mut self, scope: ScopeId, rule: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.sema.scope, scope);
        let result = rule(self);
        self.sema.scope = outer;
        result
    }

    /// The packs named since `mark`, which a `...` at `pos` now expands.
    fn expanded_packs(&mut self, mark: usize, pos: Pos) -> Checked<&'a [Symbol]> {
        if self.packs.len() <= mark {
            fail!(self.sema, pos, "this `...` follows no parameter pack");
        }
        let packs = self.list(&self.packs[mark..]);
        self.packs.truncate(mark);
        Ok(packs)
    }
}
