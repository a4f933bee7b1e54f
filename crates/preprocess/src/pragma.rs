//! `#pragma` and `_Pragma`.

use warpsmith_base::{Diagnostic, Span, Text};

use crate::lexer::Lexer;
use crate::preprocessor::Preprocessor;
use crate::{Token, TokenFlags, TokenKind, names};

impl Preprocessor<'_> {
    pub(crate) fn run_pragma_operator(&mut self, name: Token) {
        let operand = self.read_operand(name);
        let operand = self.expand_alone(&operand, name.span);
        let Some(text) = operand.first().filter(|_| operand.len() == 1).and_then(|&only| self.string_value(only))
        else {
            return self.error(name.span, "`_Pragma` takes one string literal");
        };
        let mut lexer = Lexer::new(Text::copy_of(&text), Span::NONE, TokenFlags::default());
        lexer.resume_directive_at(Span::NONE);
        let mut line = lexer.tokens_of_line(self.interner);
        line.iter_mut().for_each(|token| token.span = name.span);
        self.run_pragma(name, &line);
    }

    /// Pragmas that mean nothing to us are ignored, as the standard asks.
    pub(crate) fn run_pragma(&mut self, introducer: Token, line: &[Token]) {
        let Some(&name) = line.first().filter(|name| name.kind == TokenKind::Identifier) else { return };
        let argument = line.iter().find_map(|&token| self.string_value(token));
        match (name.symbol(), argument) {
            (names::ONCE, _) => self.include_only_once(),
            (names::UNROLL | names::NOUNROLL | names::PACK, _) => {
                self.macros.has_packing |= name.symbol() == names::PACK;
                let mut name = name;
                name.flags.insert(TokenFlags::PAINTED);
                name.flags.insert(TokenFlags::SPACE_BEFORE);
                let tokens = [&[Token { kind: TokenKind::Pragma, ..introducer }, name], &line[1..]].concat();
                self.push_back(Token { kind: TokenKind::PragmaEnd, ..introducer }, &tokens);
            }
            (names::PUSH_MACRO, Some(saved)) => {
                let symbol = self.interner.intern(&saved);
                self.macros.saved.push((symbol, self.macros.meaning(symbol)));
            }
            (names::POP_MACRO, Some(saved)) => {
                let symbol = self.interner.intern(&saved);
                if let Some(index) = self.macros.saved.iter().rposition(|entry| entry.0 == symbol) {
                    let (_, meaning) = self.macros.saved.remove(index);
                    self.macros.set_meaning(symbol, meaning);
                }
            }
            (names::MESSAGE, Some(message)) => self.diagnostics.push(Diagnostic::warning(name.span, message)),
            _ => {
                let words =
                    line.iter().filter(|token| token.kind == TokenKind::Identifier).map(|&word| self.text_of(word));
                let words: Vec<&str> = words.take(4).collect();
                let is_off = matches!(words[..], [_, "FP_CONTRACT", "OFF"] | ["clang", "fp", "contract", "off"]);
                self.macros.forbids_contraction |= is_off;
            }
        }
    }
}
