//! PTX's tokens, and a cursor that reads them and constant expressions.

use logos::{Lexer, Logos};

use super::{Parsed, problem};

/// How deep parentheses and initialisers may nest.
pub const NESTING: u32 = 200;

#[derive(Logos, Debug, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t\r\n\f]+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
pub enum Kind {
    #[token("/*", block_comment)]
    Comment,
    /// A name, or an instruction with its modifiers.
    #[regex(r"[a-zA-Z_$%][a-zA-Z0-9_$]*(\.[a-zA-Z0-9_]+(::[a-zA-Z0-9_]+)*)*")]
    Word,
    #[regex(r"\.[a-zA-Z_][a-zA-Z0-9_]*")]
    Directive,
    #[regex(r"[0-9][a-zA-Z0-9]*")]
    #[regex(r"([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")]
    #[regex(r"[0-9]+[eE][-+][0-9]+")]
    Number,
    #[regex(r#""[^"\n]*""#)]
    String,
    #[regex(r"[-+*/&|^~!<>=@:;,()\[\]{}]|<<|>>")]
    Punctuation,
    End,
}

fn block_comment(lexer: &mut Lexer<Kind>) -> bool {
    lexer.remainder().find("*/").map(|length| lexer.bump(length + 2)).is_some()
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub offset: u32,
}

/// All the tokens of `text`, and then `End`.
pub fn tokenize(text: &str) -> Parsed<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    for (kind, range) in Kind::lexer(text).spanned() {
        let (rest, offset) = (&text[range.start..], range.start as u32);
        match kind {
            Ok(Kind::Comment) => {}
            Ok(kind) => tokens.push(Token { kind, text: &text[range], offset }),
            Err(()) if rest.starts_with("/*") => return problem(offset, "this comment never ends"),
            Err(()) => return problem(offset, format!("unexpected {:?}", rest.chars().next().unwrap_or(' '))),
        }
    }
    tokens.push(Token { kind: Kind::End, text: "", offset: text.trim_end().len() as u32 });
    Ok(tokens)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Constant {
    Integer(i64),
    Double(f64),
    /// Written as `0f` and its bits.
    Single(u32),
}

#[derive(Clone)]
pub struct Cursor<'t, 'a> {
    pub tokens: &'t [Token<'a>],
    pub position: usize,
}

impl<'a> Cursor<'_, 'a> {
    pub fn peek(&self) -> Token<'a> {
        self.tokens[self.position]
    }

    pub fn second_is(&self, text: &str) -> bool {
        self.tokens.get(self.position + 1).is_some_and(|token| token.text == text)
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position += usize::from(token.kind != Kind::End);
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.position += usize::from(found);
        found
    }

    pub fn unexpected<T>(&self, wanted: &str) -> Parsed<T> {
        let token = self.peek();
        let found = if token.kind == Kind::End { "the end of the file".into() } else { format!("'{}'", token.text) };
        problem(token.offset, format!("expected {wanted}, found {found}"))
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { self.unexpected(&format!("'{text}'")) }
    }

    pub fn word(&mut self) -> Parsed<Token<'a>> {
        if self.peek().kind == Kind::Word { Ok(self.advance()) } else { self.unexpected("a name") }
    }

    /// Items separated by commas, up to and including `close`.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return self.unexpected(&format!("',' or '{close}'"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Passes everything up to and including the next `;` or group in braces.
    pub fn skip_statement(&mut self) -> Parsed<()> {
        let mut depth = 0u32;
        loop {
            match self.peek().text {
                "" => return self.unexpected(if depth == 0 { "';'" } else { "'}'" }),
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if matches!(self.advance().text, ";" | "}") && depth == 0 {
                return Ok(());
            }
        }
    }

    /// A lone number that is not negative.
    pub fn count(&mut self) -> Parsed<u32> {
        match literal(self.peek().text) {
            Some(Constant::Integer(value)) if u32::try_from(value).is_ok() => {
                self.advance();
                Ok(value as u32)
            }
            _ => self.unexpected("a whole number below 2^32"),
        }
    }

    pub fn starts_constant(&self) -> bool {
        self.peek().kind == Kind::Number || matches!(self.peek().text, "-" | "+" | "~" | "(" | "WARP_SZ")
    }

    pub fn integer(&mut self) -> Parsed<i64> {
        let offset = self.peek().offset;
        match self.constant()? {
            Constant::Integer(value) => Ok(value),
            _ => problem(offset, "expected an integer"),
        }
    }

    pub fn constant(&mut self) -> Parsed<Constant> {
        self.binary(0, 0)
    }

    fn binary(&mut self, least_level: usize, depth: u32) -> Parsed<Constant> {
        const LEVELS: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/"]];
        let mut left = self.unary(depth)?;
        while let Some(level) = (least_level..LEVELS.len()).find(|&level| LEVELS[level].contains(&self.peek().text)) {
            let operator = self.advance();
            let (Constant::Integer(a), Constant::Integer(b)) = (left, self.binary(level + 1, depth + 1)?) else {
                return problem(operator.offset, "only integers can be operands here");
            };
            left = Constant::Integer(match operator.text {
                "|" => a | b,
                "^" => a ^ b,
                "&" => a & b,
                "<<" => a.wrapping_shl(b as u32),
                ">>" => a.wrapping_shr(b as u32),
                "+" => a.wrapping_add(b),
                "-" => a.wrapping_sub(b),
                "*" => a.wrapping_mul(b),
                _ if b == 0 => return problem(operator.offset, "division by zero"),
                _ => a.wrapping_div(b),
            });
        }
        Ok(left)
    }

    fn unary(&mut self, depth: u32) -> Parsed<Constant> {
        if depth > NESTING {
            return problem(self.peek().offset, format!("an expression may nest only {NESTING} deep"));
        }
        if !self.starts_constant() {
            return self.unexpected("a number");
        }
        let token = self.advance();
        match token.text {
            "(" => self.binary(0, depth + 1).and_then(|value| self.expect(")").map(|()| value)),
            "WARP_SZ" => Ok(Constant::Integer(super::program::LANES as i64)),
            "+" => self.unary(depth + 1),
            "-" | "~" => match (token.text, self.unary(depth + 1)?) {
                ("-", Constant::Integer(value)) => Ok(Constant::Integer(value.wrapping_neg())),
                ("-", Constant::Double(value)) => Ok(Constant::Double(-value)),
                ("-", Constant::Single(bits)) => Ok(Constant::Single(bits ^ 1 << 31)),
                (_, Constant::Integer(value)) => Ok(Constant::Integer(!value)),
                _ => problem(token.offset, "'~' needs an integer"),
            },
            text => literal(text).map_or_else(|| problem(token.offset, format!("'{text}' is not a number")), Ok),
        }
    }
}

fn literal(text: &str) -> Option<Constant> {
    let integer = |digits: &str, radix| u64::from_str_radix(digits.trim_end_matches('U'), radix).ok();
    let value = match text.split_at_checked(2).unwrap_or_default() {
        ("0f" | "0F", bits) if bits.len() == 8 => return Some(Constant::Single(integer(bits, 16)? as u32)),
        ("0d" | "0D", bits) if bits.len() == 16 => return Some(Constant::Double(f64::from_bits(integer(bits, 16)?))),
        ("0x" | "0X", digits) => integer(digits, 16),
        ("0b" | "0B", digits) => integer(digits, 2),
        _ if text.contains(['.', 'e', 'E']) => return text.parse().ok().map(Constant::Double),
        _ => integer(text, if text.starts_with('0') { 8 } else { 10 }),
    };
    value.map(|value| Constant::Integer(value as i64))
}
