//! A cursor over IR text. A line's end matters; other space and `;` comments do not.

use std::str::FromStr;

use warpsmith_base::{Diagnostic, Span};

pub(super) type Parsed<T> = Result<T, Diagnostic>;

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    rest: &'a str,
    end: Span,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, start: Span) -> Lexer<'a> {
        let mut lexer = Lexer { rest: text, end: start.offset(text.len()) };
        lexer.advance(0);
        lexer
    }

    pub fn span(&self) -> Span {
        Span(self.end.0 - self.rest.len() as u32)
    }

    pub fn error<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(Diagnostic::error(self.span(), message))
    }

    fn advance(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start_matches([' ', '\t', '\r', '\u{feff}']);
        if self.rest.starts_with(';') {
            self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn is_at_line_end(&self) -> bool {
        self.is_at_end() || self.is_at('\n')
    }

    pub fn skip_blank_lines(&mut self) {
        while self.eat('\n') {}
    }

    pub fn skip_to_line_end(&mut self) {
        self.advance(self.rest.find('\n').unwrap_or(self.rest.len()));
    }

    pub fn skip_line(&mut self) {
        self.skip_to_line_end();
        self.skip_blank_lines();
    }

    pub fn end_line(&mut self) -> Parsed<()> {
        if !self.is_at_line_end() {
            return self.error("expected the end of the line");
        }
        self.skip_blank_lines();
        Ok(())
    }

    pub fn is_at(&self, mark: char) -> bool {
        self.rest.starts_with(mark)
    }

    pub fn eat(&mut self, mark: char) -> bool {
        let found = self.is_at(mark);
        self.advance(usize::from(found));
        found
    }

    pub fn expect(&mut self, mark: char) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { self.error(format!("expected `{mark}`")) }
    }

    /// The name or number ahead, which may be empty.
    pub fn peek(&self) -> &'a str {
        let is_part = |c: char| c.is_ascii_alphanumeric() || "_.-+".contains(c);
        &self.rest[..self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len())]
    }

    pub fn word(&mut self) -> &'a str {
        let word = self.peek();
        self.advance(word.len());
        word
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.peek() == word;
        self.advance(if found { word.len() } else { 0 });
        found
    }

    /// Takes the word ahead if `read` makes something of it.
    pub fn read<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Parsed<T> {
        let Some(result) = read(self.peek()) else { return self.error(format!("expected {what}")) };
        self.word();
        Ok(result)
    }

    pub fn number<T: FromStr>(&mut self) -> Parsed<T> {
        self.read("a number", |word| word.parse().ok())
    }

    pub fn labelled_number<T: FromStr>(&mut self, label: &str) -> Parsed<T> {
        self.read(&format!("`{label}`"), |word| (word == label).then_some(()))?;
        self.number()
    }

    pub fn bytes(&mut self) -> Parsed<Vec<u8>> {
        let Some((inside, _)) = self.rest.strip_prefix('"').and_then(|after| after.split_once('"')) else {
            return self.error("expected text in quotes");
        };
        let mut pieces = inside.split('\\');
        let mut bytes = pieces.next().unwrap_or("").as_bytes().to_vec();
        for piece in pieces {
            let Some(byte) = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) else {
                return self.error("a `\\` needs two hexadecimal digits");
            };
            bytes.push(byte);
            bytes.extend_from_slice(&piece.as_bytes()[2..]);
        }
        self.advance(inside.len() + 2);
        Ok(bytes)
    }

    pub fn string(&mut self) -> Parsed<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?).into_owned())
    }

    pub fn symbol(&mut self) -> Parsed<String> {
        self.expect('@')?;
        if self.is_at('"') { self.string() } else { Ok(self.word().to_owned()) }
    }
}
