//! Evaluates the expression of an `#if`.

use warpsmith_base::{Diagnostic, Interner, limits};

use crate::preprocessor::Preprocessor;
use crate::token::keyword_or_identifier;
use crate::{Token, TokenKind, literal, names};

impl Preprocessor<'_> {
    /// Reads the rest of the line. A faulty condition is reported, and does not hold.
    pub(crate) fn evaluate_condition(&mut self) -> bool {
        let mut tokens = self.take_buffer();
        while tokens.last().is_none_or(|last| last.kind != TokenKind::End) {
            let mut token = self.next_expanded();
            if token.is_named(names::DEFINED) {
                token.kind = if self.read_defined() { TokenKind::True } else { TokenKind::False };
            } else if token.kind == TokenKind::Identifier {
                token.kind = keyword_or_identifier(token.symbol());
            }
            tokens.push(token);
        }
        let result = Evaluator { tokens: &tokens, interner: self.interner, depth: 0, is_live: true }.whole();
        self.spare_buffers.push(tokens);
        result.unwrap_or_else(|diagnostic| {
            self.error(diagnostic.span, diagnostic.message);
            false
        })
    }

    fn read_defined(&mut self) -> bool {
        let is_enclosed = self.eat_unexpanded(TokenKind::OpenParen);
        let name = self.next_unexpanded();
        if name.kind != TokenKind::Identifier || (is_enclosed && !self.eat_unexpanded(TokenKind::CloseParen)) {
            self.error(name.span, "`defined` takes one macro name");
            return false;
        }
        self.macros.is_defined(name.symbol())
    }
}

#[derive(Clone, Copy)]
struct Integer {
    bits: u64,
    is_unsigned: bool,
}

impl Integer {
    fn truth(holds: bool) -> Integer {
        Integer { bits: holds.into(), is_unsigned: false }
    }

    fn exact(self, is_unsigned: bool) -> i128 {
        if is_unsigned { self.bits.into() } else { (self.bits as i64).into() }
    }
}

type Evaluated = Result<Integer, Diagnostic>;

struct Evaluator<'a> {
    /// Ends with `End`, which is never consumed.
    tokens: &'a [Token],
    interner: &'a Interner,
    depth: usize,
    /// False in an operand that `&&`, `||` or `?:` passes over.
    is_live: bool,
}

fn precedence(kind: TokenKind) -> Option<u8> {
    use TokenKind::*;
    Some(match kind {
        Star | Slash | Percent => 12,
        Plus | Minus => 11,
        LessLess | GreaterGreater => 10,
        Less | Greater | LessEqual | GreaterEqual => 9,
        EqualEqual | BangEqual => 8,
        Amp => 7,
        Caret => 6,
        Pipe => 5,
        AmpAmp => 4,
        PipePipe => 3,
        Question => 2,
        Comma => 1,
        _ => return None,
    })
}

const UNARY_PRECEDENCE: u8 = 13;

impl Evaluator<'_> {
    fn whole(&mut self) -> Result<bool, Diagnostic> {
        let value = self.expression(0, true)?;
        self.expect(TokenKind::End, "an operator or the end of the line")?;
        Ok(value.bits != 0)
    }

    fn take(&mut self) -> Token {
        let token = self.tokens[0];
        self.tokens = &self.tokens[usize::from(token.kind != TokenKind::End)..];
        token
    }

    fn expect(&mut self, kind: TokenKind, what: &str) -> Result<(), Diagnostic> {
        let token = self.take();
        if token.kind == kind { Ok(()) } else { Err(Diagnostic::error(token.span, format!("expected {what}"))) }
    }

    /// An expression whose operators bind at least as tightly as `least`.
    fn expression(&mut self, least: u8, is_evaluated: bool) -> Evaluated {
        if self.depth >= limits::NESTING {
            let message = format!("nesting passes the limit of {} levels", limits::NESTING);
            return Err(Diagnostic::error(self.tokens[0].span, message));
        }
        let was_live = self.is_live;
        (self.depth, self.is_live) = (self.depth + 1, was_live && is_evaluated);
        let value = stacker::maybe_grow(64 << 10, 1 << 20, || {
            let mut left = self.operand()?;
            while let Some(binding) = precedence(self.tokens[0].kind).filter(|&binding| binding >= least) {
                left = self.operation(left, binding)?;
            }
            Ok(left)
        });
        (self.depth, self.is_live) = (self.depth - 1, was_live);
        value
    }

    fn operand(&mut self) -> Evaluated {
        let token = self.take();
        let invalid = |reason: String| Diagnostic::error(token.span, reason);
        match token.kind {
            TokenKind::Number => {
                let literal = literal::parse_integer(token.spelling(self.interner)).map_err(invalid)?;
                Ok(Integer { bits: literal.value, is_unsigned: literal.is_unsigned || literal.value > i64::MAX as u64 })
            }
            TokenKind::Character => {
                let literal = literal::parse_character(token.spelling(self.interner)).map_err(invalid)?;
                Ok(Integer { bits: literal.value as u64, is_unsigned: false })
            }
            TokenKind::OpenParen => {
                let value = self.expression(0, true)?;
                self.expect(TokenKind::CloseParen, "`)`")?;
                Ok(value)
            }
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                let value = self.expression(UNARY_PRECEDENCE, true)?;
                Ok(match token.kind {
                    TokenKind::Plus => value,
                    TokenKind::Minus => Integer { bits: value.bits.wrapping_neg(), ..value },
                    TokenKind::Tilde => Integer { bits: !value.bits, ..value },
                    _ => Integer::truth(value.bits == 0),
                })
            }
            kind if kind == TokenKind::Identifier || kind.is_keyword() => {
                if self.tokens[0].kind == TokenKind::OpenParen {
                    return Err(invalid(format!("`{}` is not a function-like macro", token.spelling(self.interner))));
                }
                Ok(Integer::truth(kind == TokenKind::True))
            }
            _ => Err(invalid("expected a value in this condition".to_owned())),
        }
    }

    fn operation(&mut self, left: Integer, binding: u8) -> Evaluated {
        use TokenKind::*;
        let (operator, holds) = (self.take(), left.bits != 0);
        if operator.kind == Question {
            let if_true = self.expression(0, holds)?;
            self.expect(Colon, "`:`")?;
            let if_false = self.expression(binding, !holds)?;
            let bits = if holds { if_true.bits } else { if_false.bits };
            return Ok(Integer { bits, is_unsigned: if_true.is_unsigned || if_false.is_unsigned });
        }
        let is_settled = (operator.kind == AmpAmp && !holds) || (operator.kind == PipePipe && holds);
        let right = self.expression(binding + 1, !is_settled)?;
        let is_shift = matches!(operator.kind, LessLess | GreaterGreater);
        let is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
        let (a, b) = (left.exact(is_unsigned), right.exact(is_unsigned));
        let truth = |holds: bool| Ok(Integer::truth(holds));
        let exact = match operator.kind {
            Slash | Percent if b == 0 && self.is_live => {
                return Err(Diagnostic::error(operator.span, "division by zero"));
            }
            Slash => a.checked_div(b).unwrap_or(0),
            Percent => a.checked_rem(b).unwrap_or(0),
            Star => a.wrapping_mul(b),
            Plus => a + b,
            Minus => a - b,
            LessLess => a << right.bits.min(64),
            GreaterGreater => a >> right.bits.min(64),
            Amp => a & b,
            Caret => a ^ b,
            Pipe => a | b,
            Less => return truth(a < b),
            Greater => return truth(a > b),
            LessEqual => return truth(a <= b),
            GreaterEqual => return truth(a >= b),
            EqualEqual => return truth(a == b),
            BangEqual => return truth(a != b),
            AmpAmp => return truth(holds && b != 0),
            PipePipe => return truth(holds || b != 0),
            _ => return Ok(right),
        };
        Ok(Integer { bits: exact as u64, is_unsigned })
    }
}
