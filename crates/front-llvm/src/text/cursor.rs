//! Reads the words, names, numbers and strings of LLVM's text. It always rests on the start of one.

use std::borrow::Cow;
use std::fmt;

use warpsmith_base::Span;

use crate::{Result, error};

/// What follows a `%` or `@`, or precedes a label's colon.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name<'a> {
    Number(u32),
    Text(Cow<'a, str>),
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Name::Number(number) => write!(f, "{number}"),
            Name::Text(text) => write!(f, "{}", text.escape_debug()),
        }
    }
}

static IS_WORD_BYTE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

/// A string's bytes, with `\\` and `\0A` replaced.
pub fn unescape(raw: &str, out: &mut Vec<u8>) {
    let mut rest = raw;
    while let Some((before, after)) = rest.split_once('\\') {
        out.extend_from_slice(before.as_bytes());
        let digits = after.get(..2).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let byte = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
        out.push(byte.unwrap_or(b'\\'));
        rest = if byte.is_some() { &after[2..] } else { after.strip_prefix('\\').unwrap_or(after) };
    }
    out.extend_from_slice(rest.as_bytes());
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    /// Where the last token ended.
    last_end: usize,
    start: Span,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, start: Span) -> Cursor<'a> {
        let mut cursor = Cursor { text, at: 0, last_end: 0, start };
        cursor.advance(text.len() - text.trim_start_matches('\u{feff}').len());
        cursor
    }

    #[inline]
    pub fn span(&self) -> Span {
        self.start.offset(self.at)
    }

    /// 0 past the end.
    #[inline]
    pub fn byte_at(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte_at(0)
    }

    pub fn is_at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    pub fn starts_line(&self) -> bool {
        self.text.as_bytes()[self.last_end..self.at].contains(&b'\n')
    }

    /// Passes some bytes, and the spaces and comments after them.
    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
        self.last_end = self.at;
        loop {
            match self.peek() {
                b' ' | b'\n' | b'\t' | b'\r' => self.at += 1,
                b';' => self.skip_past("\n"),
                b'/' if self.byte_at(1) == b'*' => self.skip_past("*/"),
                _ => return,
            }
        }
    }

    #[inline(never)]
    fn skip_past(&mut self, end: &str) {
        self.at = self.text[self.at..].find(end).map_or(self.text.len(), |found| self.at + found + end.len());
    }

    #[cold]
    pub fn expected<T>(&self, what: &str) -> Result<T> {
        let found = match (self.peek_word(), self.text[self.at..].chars().next()) {
            (_, None) => "the end of the file".to_owned(),
            ("", Some(character)) => format!("`{}`", character.escape_debug()),
            (word, _) => format!("`{word:.40}`"),
        };
        Err(error(self.span(), format!("expected {what}, and found {found}")))
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == byte;
        if is_there {
            self.advance(1);
        }
        is_there
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { self.expected(&format!("`{}`", byte as char)) }
    }

    #[inline]
    fn word_at(&self, start: usize) -> &'a str {
        let rest = &self.text.as_bytes()[start..];
        let length = rest.iter().position(|&byte| !IS_WORD_BYTE[usize::from(byte)]).unwrap_or(rest.len());
        &self.text[start..start + length]
    }

    /// A keyword, a bare label or a number. It is empty if there is none.
    #[inline]
    pub fn peek_word(&self) -> &'a str {
        self.word_at(self.at)
    }

    #[inline]
    pub fn word(&mut self) -> &'a str {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let is_there = self.text.as_bytes()[self.at..].starts_with(word.as_bytes())
            && !IS_WORD_BYTE[usize::from(self.byte_at(word.len()))];
        if is_there {
            self.advance(word.len());
        }
        is_there
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    /// Takes the next word if `meaning` knows it.
    #[inline]
    pub fn word_of<T>(&mut self, meaning: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let word = self.peek_word();
        let found = meaning(word)?;
        self.advance(word.len());
        Some(found)
    }

    /// Takes `, word`, or nothing.
    #[inline]
    pub fn eat_comma_and(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        let is_there = ahead.eat(b',') && ahead.eat_word(word);
        if is_there {
            *self = ahead;
        }
        is_there
    }

    /// Takes a comma, unless metadata follows it.
    #[inline]
    pub fn eat_comma_before_operand(&mut self) -> bool {
        let mut ahead = *self;
        let is_there = ahead.eat(b',') && ahead.peek() != b'!';
        if is_there {
            *self = ahead;
        }
        is_there
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Result<T> {
        let digits = self.text.as_bytes()[self.at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let Ok(number) = self.text[self.at..][..digits].parse() else { return self.expected("a number in range") };
        self.advance(digits);
        Ok(number)
    }

    /// What is between the quotes, as it is written.
    pub fn raw_string(&mut self) -> Result<&'a str> {
        if self.peek() != b'"' {
            return self.expected("a string");
        }
        let rest = &self.text[self.at + 1..];
        let length =
            memchr::memchr(b'"', rest.as_bytes()).ok_or_else(|| error(self.span(), "this string has no end"))?;
        self.advance(length + 2);
        Ok(&rest[..length])
    }

    pub fn string(&mut self) -> Result<Cow<'a, str>> {
        let raw = self.raw_string()?;
        if memchr::memchr(b'\\', raw.as_bytes()).is_none() {
            return Ok(raw.into());
        }
        let mut bytes = Vec::with_capacity(raw.len());
        unescape(raw, &mut bytes);
        Ok(String::from_utf8_lossy(&bytes).into_owned().into())
    }

    #[inline]
    pub fn bare_name(&mut self) -> Result<Name<'a>> {
        if self.peek() == b'"' {
            return self.string().map(Name::Text);
        }
        match self.word() {
            "" => self.expected("a name"),
            word if word.as_bytes()[0].is_ascii_digit() => {
                Ok(word.parse().map_or(Name::Text(word.into()), Name::Number))
            }
            word => Ok(Name::Text(word.into())),
        }
    }

    /// The name after a sigil such as `%`.
    #[inline]
    pub fn name(&mut self, sigil: u8) -> Result<Name<'a>> {
        if self.peek() != sigil {
            return self.expected(&format!("`{}` and a name", sigil as char));
        }
        self.at += 1;
        self.bare_name()
    }

    /// Passes a `(` and all up to its partner, if there is one here. Gives what was between them.
    pub fn skip_parentheses(&mut self) -> Result<&'a str> {
        if self.peek() != b'(' {
            return Ok("");
        }
        let (rest, mut depth, mut is_quoted) = (&self.text[self.at..], 0usize, false);
        for at in memchr::memchr3_iter(b'(', b')', b'"', rest.as_bytes()) {
            match rest.as_bytes()[at] {
                b'"' => is_quoted = !is_quoted,
                _ if is_quoted => {}
                b'(' => depth += 1,
                _ if depth > 1 => depth -= 1,
                _ => {
                    self.advance(at + 1);
                    return Ok(&rest[1..at]);
                }
            }
        }
        Err(error(self.span(), "this `(` is never closed"))
    }
}
