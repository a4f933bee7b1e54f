//! Directives: conditionals, definitions, `#line` and messages.

use warpsmith_base::{Span, Symbol, Text};

use crate::macros::Meaning;
use crate::preprocessor::Preprocessor;
use crate::token::keyword_or_identifier;
use crate::{Token, TokenKind, literal, names};

/// An `#if` whose `#endif` has not come yet.
pub(crate) struct Conditional {
    pub span: Span,
    has_taken_a_group: bool,
    has_had_else: bool,
    /// The macro of an `#ifndef` that opens its file and has had no other group.
    guard: Option<Symbol>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Test {
    Expression,
    Defined,
    NotDefined,
}

#[derive(Clone, Copy)]
enum Branching {
    If(Test),
    ElseIf(Test),
    Else,
    End,
}

fn branching(name: Token) -> Option<Branching> {
    Some(match name.symbol() {
        _ if name.kind != TokenKind::Identifier => return None,
        names::IFDEF => Branching::If(Test::Defined),
        names::IFNDEF => Branching::If(Test::NotDefined),
        names::ELIF => Branching::ElseIf(Test::Expression),
        names::ELIFDEF => Branching::ElseIf(Test::Defined),
        names::ELIFNDEF => Branching::ElseIf(Test::NotDefined),
        names::ENDIF => Branching::End,
        other => match keyword_or_identifier(other) {
            TokenKind::If => Branching::If(Test::Expression),
            TokenKind::Else => Branching::Else,
            _ => return None,
        },
    })
}

impl Preprocessor<'_> {
    /// Carries out the directive whose `#` has just been read.
    pub(crate) fn run_directive(&mut self) {
        self.file.lexer.is_in_directive = true;
        self.file.items_read += 1;
        let name = self.next_on_line();
        if let Some(branching) = branching(name) {
            self.run_branching(branching, name);
            return self.end_directive();
        }
        match (name.kind, name.symbol()) {
            (TokenKind::End, _) => {}
            (TokenKind::Number, _) => self.renumber_lines(name),
            (TokenKind::Identifier, names::DEFINE) => {
                if let Some(defined) = self.macro_name() {
                    self.define(defined);
                }
            }
            (TokenKind::Identifier, names::UNDEF) => {
                if let Some(undefined) = self.macro_name() {
                    self.macros.set_meaning(undefined.symbol(), Meaning::Undefined);
                }
            }
            (TokenKind::Identifier, names::INCLUDE | names::INCLUDE_NEXT) => return self.include(name),
            (TokenKind::Identifier, names::LINE_DIRECTIVE) => {
                let number = self.next_expanded();
                self.renumber_lines(number);
            }
            (TokenKind::Identifier, names::ERROR) => {
                let message = format!("#error {}", self.file.lexer.skip_rest_of_line().trim());
                self.error(name.span, message);
            }
            (TokenKind::Identifier, names::WARNING) => {
                let message = format!("#warning {}", self.file.lexer.skip_rest_of_line().trim());
                self.diagnostics.warning(name.span, message);
            }
            (TokenKind::Identifier, names::PRAGMA) => {
                let line = self.file.lexer.tokens_of_line(self.interner);
                self.end_directive();
                return self.run_pragma(name, &line);
            }
            _ => self.error(name.span, format!("`#{}` is not a directive", self.text_of(name))),
        }
        self.end_directive();
    }

    fn next_on_line(&mut self) -> Token {
        self.file.lexer.next(self.interner)
    }

    pub(crate) fn end_directive(&mut self) {
        for unread in self.pending.drain(..).filter(|token| token.kind == TokenKind::MacroEnd) {
            self.macros.set_expanding(unread.symbol(), false);
        }
        self.file.lexer.skip_rest_of_line();
        self.file.lexer.is_in_directive = false;
    }

    fn macro_name(&mut self) -> Option<Token> {
        let name = self.next_on_line();
        let is_valid = name.kind == TokenKind::Identifier && name.symbol() != names::DEFINED;
        if !is_valid {
            self.error(name.span, "expected a macro name");
        }
        is_valid.then_some(name)
    }

    /// Carries out a conditional directive, and skips groups until one is taken or the conditional ends.
    fn run_branching(&mut self, mut kind: Branching, mut name: Token) {
        while !self.enters_group(kind, name) {
            let Some(next) = self.skip_group() else { return };
            (kind, name) = next;
        }
    }

    /// Returns whether the text after this directive is read.
    fn enters_group(&mut self, kind: Branching, name: Token) -> bool {
        if let Branching::If(test) = kind {
            let (holds, tested) = self.run_test(test);
            let guard = tested.filter(|_| test == Test::NotDefined && self.file.items_read == 1);
            self.conditionals.push(Conditional {
                span: name.span,
                has_taken_a_group: holds,
                has_had_else: false,
                guard,
            });
            return holds;
        }
        let is_open_in_this_file = self.conditionals.len() > self.file.outer_conditionals;
        let Some(mut open) = self.conditionals.pop_if(|_| is_open_in_this_file) else {
            self.error(name.span, format!("`#{}` has no `#if`", self.text_of(name)));
            return true;
        };
        let holds = match kind {
            Branching::End => {
                self.file.guard = open.guard.map(|guard| (guard, self.file.items_read));
                return true;
            }
            _ if open.has_had_else => {
                self.error(name.span, format!("`#{}` comes after `#else`", self.text_of(name)));
                false
            }
            _ if open.has_taken_a_group => false,
            Branching::ElseIf(test) => self.run_test(test).0,
            _ => true,
        };
        open.has_taken_a_group |= holds;
        open.has_had_else |= matches!(kind, Branching::Else);
        self.conditionals.push(Conditional { guard: None, ..open });
        holds
    }

    /// Whether a test holds, and the macro that it asks about.
    fn run_test(&mut self, test: Test) -> (bool, Option<Symbol>) {
        if test == Test::Expression {
            return (self.evaluate_condition(), None);
        }
        let name = self.macro_name().map(Token::symbol);
        (name.is_some_and(|name| self.macros.is_defined(name)) == (test == Test::Defined), name)
    }

    /// Moves to the directive that ends the current group.
    fn skip_group(&mut self) -> Option<(Branching, Token)> {
        let mut depth = 0;
        while self.file.lexer.skip_to_directive() {
            let name = self.next_on_line();
            match branching(name) {
                Some(Branching::If(_)) => depth += 1,
                Some(kind) if depth == 0 => return Some((kind, name)),
                Some(Branching::End) => depth -= 1,
                _ => {}
            }
        }
        None
    }

    fn renumber_lines(&mut self, number: Token) {
        let Ok(line) = self.text_of(number).parse() else { return self.error(number.span, "expected a line number") };
        let name = self.next_expanded();
        let name = self.string_value(name).map(|name| Text::copy_of(&name));
        self.sources.renumber_after(self.file.lexer.span(), line, name);
    }

    pub(crate) fn string_value(&self, token: Token) -> Option<String> {
        let string = (token.kind == TokenKind::String).then(|| literal::parse_string(self.text_of(token)))?.ok()?;
        Some(String::from_utf8_lossy(&string.bytes()).into_owned())
    }
}
