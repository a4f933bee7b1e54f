//! Finished token lists: keywords told from identifiers, and each bracket paired with its partner.

use smallvec::SmallVec;
use warpsmith_base::{FileId, Interner, SourceMap};

use crate::lexer::Lexer;
use crate::token::keyword_or_identifier;
use crate::{Token, TokenFlags, TokenKind};

/// The brackets of a list that are still open, by index.
#[derive(Clone, Default)]
pub struct OpenBrackets(SmallVec<[u32; 32]>);

impl OpenBrackets {
    #[inline(always)]
    pub fn append(&mut self, tokens: &mut Vec<Token>, mut token: Token) {
        match token.kind {
            TokenKind::Identifier => token.kind = keyword_or_identifier(token.symbol()),
            TokenKind::OpenParen | TokenKind::OpenBracket | TokenKind::OpenBrace => self.0.push(tokens.len() as u32),
            TokenKind::CloseParen => self.close(tokens, TokenKind::OpenParen),
            TokenKind::CloseBracket => self.close(tokens, TokenKind::OpenBracket),
            TokenKind::CloseBrace => self.close(tokens, TokenKind::OpenBrace),
            _ => {}
        }
        tokens.push(token);
    }

    /// A brace also closes over the other brackets left open inside it, so that one slip spoils one block.
    #[inline]
    fn close(&mut self, tokens: &mut [Token], opener: TokenKind) {
        while let Some(&index) = self.0.last() {
            let is_partner = tokens[index as usize].kind == opener;
            if is_partner || opener == TokenKind::OpenBrace {
                self.0.pop();
            }
            if is_partner {
                tokens[index as usize].payload = tokens.len() as u32 - index;
            }
            if is_partner || opener != TokenKind::OpenBrace {
                return;
            }
        }
    }
}

/// Appends the tokens of a file that has no macros and no directives but `#pragma`, as `print` gives, and then `End`.
pub fn tokenize(file: FileId, sources: &SourceMap, interner: &mut Interner, tokens: &mut Vec<Token>) {
    let mut lexer = Lexer::new(sources.text(file).clone(), sources.start(file), TokenFlags::default());
    let mut brackets = OpenBrackets::default();
    let mut is_in_pragma = false;
    loop {
        let mut token = lexer.next(interner);
        if is_in_pragma && (token.flags.has(TokenFlags::LINE_START) || token.kind == TokenKind::End) {
            tokens.push(Token { kind: TokenKind::PragmaEnd, ..token });
            is_in_pragma = false;
        }
        if token.kind == TokenKind::Hash {
            lexer.next(interner);
            (token.kind, is_in_pragma) = (TokenKind::Pragma, true);
        }
        brackets.append(tokens, token);
        if token.kind == TokenKind::End {
            return;
        }
    }
}

/// Text that lexes to the same tokens, with the source's line breaks.
pub fn print(tokens: &[Token], interner: &Interner) -> String {
    let mut text = String::new();
    let mut previous = "";
    for token in tokens {
        let spelling = token.spelling(interner);
        let starts_line = token.flags.has(TokenFlags::LINE_START)
            || matches!(token.kind, TokenKind::Pragma | TokenKind::PragmaEnd | TokenKind::End);
        if text.is_empty() || text.ends_with('\n') {
            // Nothing is needed at the start of a line.
        } else if starts_line {
            text.push('\n');
        } else if token.is_spaced() || would_join(previous, spelling) {
            text.push(' ');
        }
        text.push_str(spelling);
        previous = spelling;
    }
    text
}

fn would_join(left: &str, right: &str) -> bool {
    let joined = [left, right].concat();
    let opens_comment = left == "/" && right.starts_with(['/', '*']);
    opens_comment || joined == ".." || crate::scan::token(&joined, 0).1 != left.len()
}
