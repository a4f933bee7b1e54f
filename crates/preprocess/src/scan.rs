//! Finds where tokens, comments and lines end. It knows bytes only: no symbols and no positions.

use memchr::{memchr, memchr2, memmem};

use crate::TokenKind;

const IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    IS_WORD_BYTE[byte as usize]
}

/// The byte at a position, or zero past the end.
#[inline]
pub fn byte_at(bytes: &[u8], at: usize) -> u8 {
    bytes.get(at).copied().unwrap_or(0)
}

/// If a backslash at `at` joins two lines, where the second starts. Blanks may follow it, as in GCC.
pub fn after_splice(bytes: &[u8], at: usize) -> Option<usize> {
    let blanks = bytes.get(at..)?.strip_prefix(b"\\")?.iter().take_while(|byte| b" \t\r".contains(byte)).count();
    (byte_at(bytes, at + 1 + blanks) == b'\n').then_some(at + blanks + 2)
}

/// Where the comment that opens with `//` at `at` ends: at its newline, or at the end of the text.
pub fn line_comment_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(found) = memchr2(b'\n', b'\\', &bytes[at..]) {
        at += found;
        if bytes[at] == b'\n' {
            return at;
        }
        at = after_splice(bytes, at).unwrap_or(at + 1);
    }
    bytes.len()
}

/// The position after the comment that opens with `/*` at `at`.
pub fn block_comment_end(bytes: &[u8], at: usize) -> Option<usize> {
    let mut at = at + 3;
    loop {
        at += memchr(b'/', bytes.get(at..)?)? + 1;
        if bytes[at - 2] == b'*' {
            return Some(at);
        }
    }
}

/// The newline that ends the logical line around `at`, or the end of the text.
pub fn line_end(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    loop {
        let is_notable = |byte: &u8| matches!(byte, b'\n' | b'\\' | b'/' | b'"' | b'\'');
        let Some(found) = bytes[at..].iter().position(is_notable) else { return bytes.len() };
        at += found;
        let before = at.checked_sub(1).map_or(0, |before| bytes[before]);
        at = match (bytes[at], byte_at(bytes, at + 1)) {
            (b'\n', _) => return at,
            (b'/', b'/') => return line_comment_end(bytes, at),
            (b'/', b'*') => block_comment_end(bytes, at).unwrap_or(bytes.len()),
            (b'\\', _) => after_splice(bytes, at).unwrap_or(at + 1),
            (b'"', _) if before == b'R' => raw_string_end(bytes, at).or(quoted_end(bytes, at)).unwrap_or(at + 1),
            // A digit separator.
            (b'\'', next) if before.is_ascii_hexdigit() && next.is_ascii_hexdigit() => at + 1,
            (b'"' | b'\'', _) => quoted_end(bytes, at).unwrap_or(at + 1),
            _ => at + 1,
        };
    }
}

/// The position after the quote that closes the one at `open`, if its logical line has one.
fn quoted_end(bytes: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at = match *bytes.get(at)? {
            b'\n' => return None,
            b'\\' => after_splice(bytes, at).unwrap_or(at + 2),
            byte if byte == bytes[open] => return Some(at + 1),
            _ => at + 1,
        };
    }
}

fn raw_string_end(bytes: &[u8], quote: usize) -> Option<usize> {
    const LONGEST_DELIMITER: usize = 16;
    let after = &bytes[quote + 1..];
    let length = after.iter().take(LONGEST_DELIMITER + 1).position(|byte| b"( \n\"\\".contains(byte))?;
    let closer = [b")", &after[..length], b"\""].concat();
    (after[length] == b'(').then_some(quote + 1 + memmem::find(after, &closer)? + closer.len())
}

#[inline]
fn word_end(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    loop {
        while is_word_byte(byte_at(bytes, at)) {
            at += 1;
        }
        if byte_at(bytes, at).is_ascii() {
            return at;
        }
        match text[at..].chars().next() {
            Some(letter) if letter.is_alphanumeric() => at += letter.len_utf8(),
            _ => return at,
        }
    }
}

#[inline]
fn number_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at += match byte_at(bytes, at) {
            b'e' | b'E' | b'p' | b'P' if matches!(byte_at(bytes, at + 1), b'+' | b'-') => 2,
            byte if is_word_byte(byte) || byte == b'.' => 1,
            b'\'' if is_word_byte(byte_at(bytes, at + 1)) => 2,
            _ => return at,
        };
    }
}

/// A character or string literal that starts at `start`, and whose opening quote is at `quote`.
fn literal(text: &str, start: usize, quote: usize) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let is_raw = quote > start && bytes[quote - 1] == b'R';
    let Some(end) = (if is_raw { raw_string_end(bytes, quote) } else { quoted_end(bytes, quote) }) else {
        return (TokenKind::Stray, quote + 1);
    };
    // Only a suffix that starts with `_` can be the user's. Any other is a macro, as in `"%"PRId64`.
    let end = if byte_at(bytes, end) == b'_' { word_end(text, end) } else { end };
    (if bytes[quote] == b'"' { TokenKind::String } else { TokenKind::Character }, end)
}

/// The kind and end of the token at `start`, which is not space or a comment.
#[inline]
pub fn token(text: &str, start: usize) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    match bytes[start] {
        b'0'..=b'9' => (TokenKind::Number, number_end(bytes, start)),
        first if is_word_byte(first) || !first.is_ascii() => {
            let end = word_end(text, start);
            match (byte_at(bytes, end), &bytes[start..end]) {
                (_, []) => (TokenKind::Stray, text.ceil_char_boundary(start + 1)),
                (b'"' | b'\'', b"L" | b"u" | b"U" | b"u8") | (b'"', b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => {
                    literal(text, start, end)
                }
                _ => (TokenKind::Identifier, end),
            }
        }
        b'"' | b'\'' => literal(text, start, start),
        b'.' if byte_at(bytes, start + 1).is_ascii_digit() => (TokenKind::Number, number_end(bytes, start)),
        _ => {
            let (kind, length) = punctuation(&bytes[start..]);
            (kind, start + length)
        }
    }
}

#[inline]
fn punctuation(bytes: &[u8]) -> (TokenKind, usize) {
    use TokenKind::*;
    let after = |skipped: usize| byte_at(bytes, skipped);
    let or_with_equal = |alone, with_equal| if after(1) == b'=' { (with_equal, 2) } else { (alone, 1) };
    match bytes[0] {
        b'(' => (OpenParen, 1),
        b')' => (CloseParen, 1),
        b'[' => (OpenBracket, 1),
        b']' => (CloseBracket, 1),
        b'{' => (OpenBrace, 1),
        b'}' => (CloseBrace, 1),
        b';' => (Semicolon, 1),
        b',' => (Comma, 1),
        b'?' => (Question, 1),
        b'~' => (Tilde, 1),
        b'*' => or_with_equal(Star, StarEqual),
        b'/' => or_with_equal(Slash, SlashEqual),
        b'^' => or_with_equal(Caret, CaretEqual),
        b'!' => or_with_equal(Bang, BangEqual),
        b'=' => or_with_equal(Equal, EqualEqual),
        b'+' if after(1) == b'+' => (PlusPlus, 2),
        b'+' => or_with_equal(Plus, PlusEqual),
        b'&' if after(1) == b'&' => (AmpAmp, 2),
        b'&' => or_with_equal(Amp, AmpEqual),
        b'|' if after(1) == b'|' => (PipePipe, 2),
        b'|' => or_with_equal(Pipe, PipeEqual),
        b'#' if after(1) == b'#' => (HashHash, 2),
        b'#' => (Hash, 1),
        b'-' => match (after(1), after(2)) {
            (b'-', _) => (MinusMinus, 2),
            (b'>', b'*') => (ArrowStar, 3),
            (b'>', _) => (Arrow, 2),
            _ => or_with_equal(Minus, MinusEqual),
        },
        b'.' => match (after(1), after(2)) {
            (b'.', b'.') => (Ellipsis, 3),
            (b'*', _) => (DotStar, 2),
            _ => (Dot, 1),
        },
        b':' => match after(1) {
            b':' => (ColonColon, 2),
            b'>' => (CloseBracket, 2),
            _ => (Colon, 1),
        },
        b'<' => match (after(1), after(2)) {
            (b'<', b'=') => (LessLessEqual, 3),
            (b'<', _) => (LessLess, 2),
            // `vector<::T>` holds no digraph.
            (b':', b':') if !matches!(after(3), b':' | b'>') => (Less, 1),
            (b':', _) => (OpenBracket, 2),
            (b'%', _) => (OpenBrace, 2),
            _ => or_with_equal(Less, LessEqual),
        },
        b'>' => match (after(1), after(2)) {
            (b'>', b'=') => (GreaterGreaterEqual, 3),
            (b'>', _) => (GreaterGreater, 2),
            _ => or_with_equal(Greater, GreaterEqual),
        },
        b'%' => match (after(1), after(2), after(3)) {
            (b':', b'%', b':') => (HashHash, 4),
            (b':', ..) => (Hash, 2),
            (b'>', ..) => (CloseBrace, 2),
            _ => or_with_equal(Percent, PercentEqual),
        },
        _ => (Stray, 1),
    }
}
