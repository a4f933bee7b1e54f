//! Turns text into tokens, and follows `include`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::directive::Conditional;
use crate::eval::World;
use crate::eval::define::Outcome;
use crate::eval::op::Op;
use crate::eval::value::{Id, Kind};
use crate::source::{Position, read_text};
use crate::{Loader, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    End,
    Punctuation(u8),
    Ellipsis,
    Identifier(Id),
    /// `$name`.
    DagName(Id),
    String(Id),
    Code(Id),
    Int(i64),
    /// `0b...`: the value and the number of digits.
    Binary(i64, u32),
    Bang(Op),
    Keyword(Keyword),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Keyword {
    Assert, Bit, Bits, Class, Code, Dag, Def, Defm, Defset, Deftype, Defvar, Dump, Else, False, Field, Foreach,
    If, In, Include, Int, Let, List, Multiclass, String, Then, True,
}

#[rustfmt::skip]
fn keyword(word: &[u8]) -> Option<Keyword> {
    use Keyword::*;
    Some(match word {
        b"assert" => Assert, b"bit" => Bit, b"bits" => Bits, b"class" => Class, b"code" => Code, b"dag" => Dag,
        b"def" => Def, b"defm" => Defm, b"defset" => Defset, b"deftype" => Deftype, b"defvar" => Defvar,
        b"dump" => Dump, b"else" => Else, b"false" => False, b"field" => Field, b"foreach" => Foreach, b"if" => If,
        b"in" => In, b"include" => Include, b"int" => Int, b"let" => Let, b"list" => List,
        b"multiclass" => Multiclass, b"string" => String, b"then" => Then, b"true" => True,
        _ => return None,
    })
}

pub fn starts_name(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

pub fn continues_name(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < 128 {
            table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
            byte += 1;
        }
        table
    };
    TABLE[byte as usize]
}

/// A place in one open file.
pub struct Cursor {
    pub text: Arc<String>,
    start: u32,
    pub offset: usize,
    pub conditionals: Vec<Conditional>,
}

impl Cursor {
    fn open(world: &World, file: usize) -> Cursor {
        let file = &world.sources.files[file];
        Cursor { text: file.text.clone(), start: file.start, offset: 0, conditionals: Vec::new() }
    }

    pub fn position(&self) -> Position {
        Position(self.start + self.offset as u32)
    }

    pub fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.offset..]
    }

    /// The byte this far ahead, or 0 past the end.
    pub fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.offset + ahead).copied().unwrap_or(0)
    }

    #[inline]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &str {
        let start = self.offset;
        self.offset += self.rest().iter().position(|&byte| !wanted(byte)).unwrap_or(self.rest().len());
        &self.text[start..self.offset]
    }

    pub fn skip_line(&mut self) {
        self.offset += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
    }

    /// Skips a `/* */` comment. They nest.
    pub fn skip_block_comment(&mut self, world: &mut World) -> Outcome {
        let (start, mut open) = (self.position(), 0);
        while let Some(skipped) = memchr::memchr2(b'/', b'*', self.rest()) {
            self.offset += skipped;
            match self.rest() {
                [b'/', b'*', ..] => (open, self.offset) = (open + 1, self.offset + 2),
                [b'*', b'/', ..] => (open, self.offset) = (open - 1, self.offset + 2),
                _ => self.offset += 1,
            }
            if open == 0 {
                return Ok(());
            }
        }
        world.fail(start, "this comment does not end")
    }
}

pub struct Lexer<'a> {
    loader: &'a Loader,
    pub cursor: Cursor,
    includers: Vec<Cursor>,
    /// The file that each `include` string has named.
    included: FxHashMap<Id, usize>,
    pub macros: FxHashSet<String>,
    /// Where each skipped region ends, so that a file with an include guard is scanned once.
    pub region_ends: FxHashMap<Position, usize>,
}

impl<'a> Lexer<'a> {
    pub fn new(world: &World, loader: &'a Loader) -> Self {
        Lexer {
            loader,
            cursor: Cursor::open(world, 0),
            includers: Vec::new(),
            included: FxHashMap::default(),
            macros: loader.macros.iter().cloned().collect(),
            region_ends: FxHashMap::default(),
        }
    }

    /// As `next`, for the commonest tokens only: punctuation that stands alone and follows at once.
    pub fn next_if_punctuation(&mut self, world: &mut World) -> Option<Token> {
        let byte @ (b',' | b';' | b'<' | b'>' | b'(' | b')' | b']' | b':') = self.cursor.peek(0) else { return None };
        world.here = self.cursor.position();
        self.cursor.offset += 1;
        Some(Token::Punctuation(byte))
    }

    /// Reads a token, and sets `world.here` to its start.
    #[inline(never)]
    pub fn next(&mut self, world: &mut World) -> Outcome<Token> {
        let mut at_line_start = self.cursor.offset == 0;
        loop {
            let cursor = &mut self.cursor;
            cursor.offset += cursor.rest().iter().take_while(|&&byte| byte == b' ').count();
            let byte = cursor.peek(0);
            world.here = cursor.position();
            match byte {
                b'\t' => cursor.offset += 1,
                b'\n' | b'\r' => (cursor.offset, at_line_start) = (cursor.offset + 1, true),
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => match self.word(world) {
                    Token::Keyword(Keyword::Include) => {
                        self.include(world)?;
                        at_line_start = true;
                    }
                    token => return Ok(token),
                },
                b'/' if cursor.peek(1) == b'/' => cursor.skip_line(),
                b'/' if cursor.peek(1) == b'*' => cursor.skip_block_comment(world)?,
                b'#' if at_line_start && cursor.directive().is_some() => self.run_directive(world)?,
                0 if cursor.rest().is_empty() => {
                    cursor.require_closed_conditionals(world)?;
                    let Some(includer) = self.includers.pop() else { return Ok(Token::End) };
                    (self.cursor, at_line_start) = (includer, false);
                }
                _ => return self.symbol_or_literal(byte, world),
            }
        }
    }

    fn word(&mut self, world: &mut World) -> Token {
        let word = self.cursor.take_while(continues_name);
        keyword(word.as_bytes()).map_or_else(|| Token::Identifier(world.values.string(word)), Token::Keyword)
    }

    fn symbol_or_literal(&mut self, byte: u8, world: &mut World) -> Outcome<Token> {
        let cursor = &mut self.cursor;
        match (byte, cursor.peek(1)) {
            (b'0'..=b'9', _) | (b'+' | b'-', b'0'..=b'9') => self.number(world),
            (b'"', _) => self.string(world).map(Token::String),
            (b'[', b'{') => {
                let code = &cursor.text[cursor.offset + 2..];
                let mut braces = memchr::memchr_iter(b'}', code.as_bytes());
                let Some(length) = braces.find(|&brace| code.as_bytes().get(brace + 1) == Some(&b']')) else {
                    return world.fail(world.here, "this code block does not end");
                };
                cursor.offset += length + 4;
                let code = &code[..length];
                let code = if code.contains('\r') { &code.replace("\r\n", "\n") } else { code };
                Ok(Token::Code(world.values.text_value(Kind::Code, code)))
            }
            (b'$', next) if starts_name(next) => {
                cursor.offset += 1;
                Ok(Token::DagName(world.values.string(cursor.take_while(continues_name))))
            }
            (b'!', _) => {
                cursor.offset += 1;
                let name = cursor.take_while(|byte| byte.is_ascii_alphabetic());
                match Op::named(name) {
                    Some(op) => Ok(Token::Bang(op)),
                    None => world.fail(world.here, format!("unknown operator '!{name}'")),
                }
            }
            (b'.', b'.') if cursor.peek(2) == b'.' => {
                cursor.offset += 3;
                Ok(Token::Ellipsis)
            }
            (b'.', b'.') => world.fail(world.here, "a range is written with three dots"),
            (b':' | b';' | b',' | b'.' | b'=' | b'?' | b'#' | b'+' | b'-', _)
            | (b'<' | b'>' | b'[' | b']' | b'{' | b'}' | b'(' | b')', _) => {
                cursor.offset += 1;
                Ok(Token::Punctuation(byte))
            }
            _ => {
                let found = cursor.text[cursor.offset..].chars().next().unwrap_or_default();
                world.fail(world.here, format!("unexpected character {found:?}"))
            }
        }
    }

    #[inline(never)]
    fn number(&mut self, world: &mut World) -> Outcome<Token> {
        let cursor = &mut self.cursor;
        let digits = cursor.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        let radix = match (cursor.peek(digits), cursor.peek(digits + 1)) {
            (b'x', next) if next.is_ascii_hexdigit() => 16,
            (b'b', b'0' | b'1') => 2,
            // A name may start with digits, as in `NAME # 8i`.
            (next, _) if starts_name(next) => return Ok(self.word(world)),
            _ => 10,
        };
        let radix = if digits == 1 && cursor.peek(0) == b'0' { radix } else { 10 };
        let is_negative = cursor.peek(0) == b'-';
        cursor.offset += if radix == 10 { usize::from(digits == 0) } else { 2 };
        let digits = cursor.take_while(|byte| char::from(byte).is_digit(radix));
        match u64::from_str_radix(digits, radix) {
            Ok(value) if radix == 2 => Ok(Token::Binary(value as i64, digits.len() as u32)),
            Ok(value) if !is_negative => Ok(Token::Int(value as i64)),
            Ok(value) if value <= 1 << 63 => Ok(Token::Int((value as i64).wrapping_neg())),
            _ => world.fail(world.here, "this number does not fit in 64 bits"),
        }
    }

    fn string(&mut self, world: &mut World) -> Outcome<Id> {
        let cursor = &mut self.cursor;
        let mut unescaped = String::new();
        cursor.offset += 1;
        loop {
            let start = cursor.offset;
            cursor.take_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n' | b'\r'));
            let run = &cursor.text[start..cursor.offset];
            let escaped = match (cursor.peek(0), cursor.peek(1)) {
                (b'"', _) => {
                    cursor.offset += 1;
                    let id = if unescaped.is_empty() {
                        world.values.string(run)
                    } else {
                        world.values.string(&(unescaped + run))
                    };
                    return Ok(id);
                }
                (b'\\', b'n') => '\n',
                (b'\\', b't') => '\t',
                (b'\\', byte @ (b'\\' | b'\'' | b'"')) => char::from(byte),
                (b'\\', _) => return world.fail(cursor.position(), r#"the escapes are \\, \', \", \t and \n"#),
                _ => return world.fail(world.here, "this string does not end on its line"),
            };
            unescaped.push_str(run);
            unescaped.push(escaped);
            cursor.offset += 2;
        }
    }

    #[cold]
    fn include(&mut self, world: &mut World) -> Outcome {
        loop {
            self.cursor.take_while(|byte| byte.is_ascii_whitespace());
            match self.cursor.rest() {
                [b'/', b'/', ..] => self.cursor.skip_line(),
                [b'/', b'*', ..] => self.cursor.skip_block_comment(world)?,
                [b'"', ..] => break,
                _ => return world.fail(self.cursor.position(), "expected a file name in quotes after 'include'"),
            }
        }
        world.here = self.cursor.position();
        let name = self.string(world)?;
        if self.includers.len() >= limits::INCLUDE_DEPTH {
            return world.fail(world.here, "includes nest too deeply: does a file include itself?");
        }
        let file = match self.included.get(&name) {
            Some(&file) => file,
            None => self.load(world.values.text(name).to_owned(), world)?,
        };
        self.included.insert(name, file);
        self.includers.push(std::mem::replace(&mut self.cursor, Cursor::open(world, file)));
        Ok(())
    }

    fn load(&mut self, name: String, world: &mut World) -> Outcome<usize> {
        if let Some(text) = self.loader.files_in_memory.get(&name) {
            return Ok(world.sources.add(&name, text.clone(), None, Some(world.here)));
        }
        let directories = std::iter::once(Path::new("")).chain(self.loader.include_dirs.iter().map(PathBuf::as_path));
        let Some(path) = directories.map(|directory| directory.join(&name)).find(|path| path.is_file()) else {
            return world.fail(world.here, format!("cannot find the included file '{name}'"));
        };
        match read_text(&path) {
            Ok(text) if world.sources.end() + text.len() > limits::TOTAL => {
                world.fail(world.here, "too much source text")
            }
            Ok(text) => Ok(world.sources.add(&path.display().to_string(), text, Some(path), Some(world.here))),
            Err(error) => world.fail(world.here, format!("cannot read '{}': {error}", path.display())),
        }
    }
}
