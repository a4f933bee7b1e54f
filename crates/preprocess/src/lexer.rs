//! Turns one text into tokens, on demand. Keywords are still identifiers here.

use warpsmith_base::{Interner, Span, Text};

use crate::scan::{self, after_splice, byte_at};
use crate::{Token, TokenFlags, TokenKind};

pub struct Lexer {
    text: Text,
    pub at: usize,
    start: Span,
    /// The flags that every token of this text has.
    origin: TokenFlags,
    is_at_line_start: bool,
    /// While set, the end of the line reads as `End`.
    pub is_in_directive: bool,
    /// Where a comment opens that never closes.
    pub unclosed_comment: Option<Span>,
}

impl Lexer {
    pub fn new(text: Text, start: Span, origin: TokenFlags) -> Lexer {
        let at = text.len() - text.trim_start_matches('\u{feff}').len();
        Lexer { text, at, start, origin, is_at_line_start: true, is_in_directive: false, unclosed_comment: None }
    }

    /// Goes on with the line that starts this many bytes into the text. The newline before it still counts as space.
    pub fn skip_to_line(&mut self, bytes: usize) {
        self.at = self.at.max(bytes.saturating_sub(1));
    }

    pub fn resume_directive_at(&mut self, span: Span) {
        self.at = (span.0 - self.start.0) as usize;
        (self.is_at_line_start, self.is_in_directive) = (false, true);
    }

    /// The text from here on.
    pub fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    pub fn span(&self) -> Span {
        self.start.offset(self.at)
    }

    /// Moves past space and comments, and gives the flags of the token after them.
    #[inline(always)]
    pub fn skip_space(&mut self) -> TokenFlags {
        let bytes = self.text.as_bytes();
        let (first, mut at) = (self.at, self.at);
        let mut spliced = 0;
        loop {
            at = match byte_at(bytes, at) {
                b' ' | b'\t' | b'\r' | 0x0b | 0x0c => at + 1,
                b'\n' if !self.is_in_directive => {
                    self.is_at_line_start = true;
                    at + 1
                }
                b'/' if byte_at(bytes, at + 1) == b'/' => scan::line_comment_end(bytes, at),
                b'/' if byte_at(bytes, at + 1) == b'*' => scan::block_comment_end(bytes, at).unwrap_or_else(|| {
                    self.unclosed_comment = Some(self.start.offset(at));
                    bytes.len()
                }),
                b'\\' => match after_splice(bytes, at) {
                    Some(next) => {
                        spliced += next - at;
                        next
                    }
                    None => break,
                },
                _ => break,
            };
        }
        self.at = at;
        let mut flags = self.origin;
        if at - first > spliced {
            flags.insert(TokenFlags::SPACE_BEFORE);
        }
        if self.is_at_line_start {
            flags.insert(TokenFlags::LINE_START);
        }
        flags
    }

    #[inline(always)]
    pub fn next(&mut self, interner: &mut Interner) -> Token {
        let flags = self.skip_space();
        let (text, start, span) = (&*self.text, self.at, self.span());
        let bytes = text.as_bytes();
        if bytes.get(start).is_none_or(|&byte| byte == b'\n') {
            return Token { kind: TokenKind::End, flags, payload: 0, span };
        }
        self.is_at_line_start = false;
        let (kind, end) = scan::token(text, start);
        let is_quoted = matches!(kind, TokenKind::String | TokenKind::Character);
        if byte_at(bytes, end) == b'\\' || (is_quoted && is_spliced_literal(&text[start..end])) {
            return Token { flags, ..self.next_across_splices(interner, end) };
        }
        self.at = end;
        Token { kind, flags, payload: payload(kind, &text[start..end], interner), span }
    }

    /// The tokens from here to the end of a directive.
    pub fn tokens_of_line(&mut self, interner: &mut Interner) -> Vec<Token> {
        std::iter::repeat_with(|| self.next(interner)).take_while(|token| token.kind != TokenKind::End).collect()
    }

    /// Scans a token that may go on after a backslash and newline, from a copy without them.
    #[cold]
    fn next_across_splices(&mut self, interner: &mut Interner, at_least: usize) -> Token {
        let (text, span) = (&*self.text, self.span());
        let (mut joined, mut ends, mut at) = (String::new(), Vec::new(), self.at);
        // One character more than the token could use shows where it ends.
        while let Some(next) = text[at..].chars().next() {
            if let Some(after) = after_splice(text.as_bytes(), at) {
                at = after;
                continue;
            }
            at += next.len_utf8();
            joined.push(next);
            ends.resize(joined.len(), at);
            if at > at_least && (next.is_whitespace() || "(),;".contains(next)) {
                break;
            }
        }
        let (kind, end) = scan::token(&joined, 0);
        self.at = ends[end - 1];
        Token::new(kind, payload(kind, &joined[..end], interner), span)
    }

    /// Moves to the end of the logical line, and gives the text passed over.
    pub fn skip_rest_of_line(&mut self) -> &str {
        let start = self.at;
        self.at = scan::line_end(&self.text, start);
        &self.text[start..self.at]
    }

    /// Moves past the `#` of the next directive without lexing what comes before. Returns whether there is one.
    pub fn skip_to_directive(&mut self) -> bool {
        self.is_in_directive = false;
        while self.at < self.text.len() {
            self.skip_rest_of_line();
            self.skip_space();
            if let Some(hash) = ["#", "%:"].into_iter().find(|hash| self.rest().starts_with(hash)) {
                self.resume_directive_at(self.span().offset(hash.len()));
                return true;
            }
        }
        false
    }
}

/// Whether a literal spans lines, and is not a raw string, which keeps them.
fn is_spliced_literal(spelling: &str) -> bool {
    spelling.contains('\n') && !spelling.split('"').next().is_some_and(|prefix| prefix.ends_with('R'))
}

#[inline]
pub fn payload(kind: TokenKind, spelling: &str, interner: &mut Interner) -> u32 {
    if kind as u8 <= TokenKind::Stray as u8 { interner.intern(spelling).0 } else { 0 }
}
