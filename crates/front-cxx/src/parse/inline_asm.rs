//! GNU-style `asm` statements.

use smallvec::SmallVec;
use warpsmith_preprocess::TokenKind as T;

use super::Parser;
use crate::sema::{Checked, fail};
use crate::tree::{Asm, AsmOperand, Statement};

impl<'a> Parser<'_, 'a> {
    pub(super) fn asm_statement(&mut self) -> Checked<Statement<'a>> {
        let pos = self.advance();
        let mut is_volatile = false;
        while matches!(self.token.kind, T::Volatile | T::Inline) {
            is_volatile |= self.at(T::Volatile);
            self.advance();
        }
        self.expect(T::OpenParen)?;
        let mut text = self.asm_string()?;
        if self.at(T::CloseParen) {
            // With no operand lists, `%` is an ordinary character. Users write `%%` there too.
            text = self.sema.arena.alloc_str(&text.replace("%%", "%").replace('%', "%%"));
        }
        let outputs = self.asm_operands(true)?;
        let inputs = self.asm_operands(false)?;
        let mut clobbers_memory = false;
        let mut has_more = self.eat_colon() && self.at(T::String);
        while has_more {
            clobbers_memory |= self.asm_string()? == "memory";
            has_more = self.eat(T::Comma);
        }
        self.expect(T::CloseParen)?;
        self.expect(T::Semicolon)?;
        is_volatile |= outputs.is_empty();
        Ok(Statement::Asm(self.alloc(Asm { text, outputs, inputs, is_volatile, clobbers_memory, pos })))
    }

    /// Takes a `:`, which may be half of a `::`.
    fn eat_colon(&mut self) -> bool {
        if self.at(T::ColonColon) {
            self.token.kind = T::Colon;
            return true;
        }
        self.eat(T::Colon)
    }

    fn asm_string(&mut self) -> Checked<&'a str> {
        let start = self.pos;
        while self.eat(T::String) {}
        if self.pos == start {
            return Err(self.expected("a string"));
        }
        self.sema.string_text(start, self.pos.0 - start.0)
    }

    fn asm_operands(&mut self, are_outputs: bool) -> Checked<&'a [AsmOperand<'a>]> {
        let mut operands = SmallVec::<[AsmOperand; 8]>::new();
        let mut has_more = self.eat_colon() && matches!(self.token.kind, T::String | T::OpenBracket);
        while has_more {
            if self.at(T::OpenBracket) {
                fail!(self.sema, self.pos, "`asm` operands cannot have names; use `%0`, `%1` and so on");
            }
            let (pos, constraint) = (self.pos, self.asm_string()?);
            let value = self.parenthesized(Self::expression)?;
            operands.push(self.sema.asm_operand(constraint, value, are_outputs, pos)?);
            has_more = self.eat(T::Comma);
        }
        Ok(self.list(&operands))
    }
}
