//! The parser. It builds no tree: it makes values and records as it reads, as the language is defined to.

mod directive;
mod lex;
mod operator;
mod record;
mod scope;
mod statement;
mod value;

use rustc_hash::FxHashMap;

use crate::Loader;
use crate::eval::World;
use crate::eval::define::{Assignment, Outcome};
use crate::eval::expand::{Entry, Loop};
use crate::eval::record::RecordId;
use crate::eval::types::Type;
use crate::eval::value::Id;
use crate::limits;
use crate::source::Position;
use lex::{Lexer, Token};
use scope::Scope;

struct Multiclass {
    /// Holds the name and the parameters.
    header: RecordId,
    body: Vec<Entry>,
}

struct Parser<'a> {
    world: &'a mut World,
    loader: &'a Loader,
    lexer: Lexer<'a>,
    token: Token,
    depth: u32,
    /// The record that the value being read belongs to.
    current: Option<RecordId>,
    /// The multiclass being read.
    multiclass: Option<RecordId>,
    multiclasses: FxHashMap<Id, Multiclass>,
    type_aliases: FxHashMap<Id, Type>,
    scopes: Vec<Scope>,
    /// The names and variables of the enclosing `!foreach`, `!filter` and `!foldl`.
    bound: Vec<(Id, Id)>,
    loops: Vec<Loop>,
    lets: Vec<Assignment>,
    /// The string `NAME`.
    name_keyword: Id,
}

/// Evaluates the first file of `world.sources`. Errors are left in `world.diagnostics`.
pub fn parse(world: &mut World, loader: &Loader) -> Outcome {
    let mut parser = Parser {
        lexer: Lexer::new(world, loader),
        name_keyword: world.values.string("NAME"),
        world,
        loader,
        token: Token::End,
        depth: 0,
        current: None,
        multiclass: None,
        multiclasses: FxHashMap::default(),
        type_aliases: FxHashMap::default(),
        scopes: Vec::new(),
        bound: Vec::new(),
        loops: Vec::new(),
        lets: Vec::new(),
    };
    parser.advance()?;
    parser.statements()?;
    if parser.token == Token::End { parser.world.checkpoint() } else { parser.expected("a statement") }
}

impl Parser<'_> {
    fn advance(&mut self) -> Outcome {
        self.token = match self.lexer.next_if_punctuation(self.world) {
            Some(token) => token,
            None => self.lexer.next(self.world)?,
        };
        Ok(())
    }

    fn here(&self) -> Position {
        self.world.here
    }

    fn fail<T>(&mut self, message: impl Into<String>) -> Outcome<T> {
        self.world.fail(self.here(), message)
    }

    fn expected<T>(&mut self, what: &str) -> Outcome<T> {
        self.fail(format!("expected {what}"))
    }

    fn at(&self, punctuation: u8) -> bool {
        matches!(self.token, Token::Punctuation(found) if found == punctuation)
    }

    fn eat_token(&mut self, token: Token) -> Outcome<bool> {
        let found = self.token == token;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn eat(&mut self, punctuation: u8) -> Outcome<bool> {
        if self.at(punctuation) { self.advance().map(|()| true) } else { Ok(false) }
    }

    fn expect(&mut self, punctuation: u8) -> Outcome {
        if self.at(punctuation) { self.advance() } else { self.expected(&format!("'{}'", punctuation as char)) }
    }

    /// The current token as an identifier. It is not consumed, so that errors about it point at it.
    fn peek_name(&mut self, what: &str) -> Outcome<Id> {
        if let Token::Identifier(name) = self.token { Ok(name) } else { self.expected(what) }
    }

    fn text(&self, name: Id) -> &str {
        self.world.values.text(name)
    }

    /// Runs a rule that may contain itself.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.depth >= limits::SYNTAX_DEPTH {
            return self.fail(format!("nesting is deeper than {} levels", limits::SYNTAX_DEPTH));
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    /// Runs a rule whose values belong to `record`.
    fn within<T>(&mut self, record: Option<RecordId>, rule: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let outer = std::mem::replace(&mut self.current, record);
        let result = rule(self);
        self.current = outer;
        result
    }
}

pub fn is_macro_name(name: &str) -> bool {
    name.bytes().next().is_some_and(lex::starts_name) && name.bytes().all(lex::continues_name)
}
