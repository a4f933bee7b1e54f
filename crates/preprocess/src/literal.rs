//! The values of integer, character and string literals, from their spellings. An error is its cause.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntegerLiteral {
    pub value: u64,
    pub is_decimal: bool,
    /// It has the suffix `u`.
    pub is_unsigned: bool,
    /// 1 for the suffix `l`, and 2 for `ll`.
    pub longs: u8,
}

/// Whether a preprocessing number is meant as a float.
pub fn is_float(spelling: &str) -> bool {
    let is_hexadecimal = matches!(spelling.as_bytes(), [b'0', b'x' | b'X', ..]);
    let exponent = if is_hexadecimal { b'p' } else { b'e' };
    spelling.bytes().take_while(|&byte| byte != b'_').any(|byte| byte == b'.' || byte.to_ascii_lowercase() == exponent)
}

pub fn parse_integer(spelling: &str) -> Result<IntegerLiteral, String> {
    let (radix, mut rest) = match spelling.as_bytes() {
        [b'0', b'x' | b'X', rest @ ..] => (16, rest),
        [b'0', b'b' | b'B', rest @ ..] => (2, rest),
        all @ [b'0', ..] => (8, all),
        all => (10, all),
    };
    let invalid = || format!("`{spelling}` is not a valid integer");
    let mut value = None;
    while let [byte, after @ ..] = rest {
        match char::from(*byte).to_digit(radix) {
            Some(digit) => {
                let grown = value.unwrap_or(0u64).checked_mul(radix.into()).and_then(|v| v.checked_add(digit.into()));
                value = Some(grown.ok_or_else(|| format!("`{spelling}` is too large for any integer type"))?);
            }
            None if *byte == b'\'' => {}
            None => break,
        }
        rest = after;
    }
    let (is_unsigned, length) = match rest {
        [b'u' | b'U', length @ ..] | [length @ .., b'u' | b'U'] => (true, length),
        _ => (false, rest),
    };
    let longs = match length {
        b"" => 0,
        b"l" | b"L" => 1,
        b"ll" | b"LL" => 2,
        _ => return Err(invalid()),
    };
    Ok(IntegerLiteral { value: value.ok_or_else(invalid)?, is_decimal: radix == 10, is_unsigned, longs })
}

/// What a literal's prefix asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// No prefix, or `u8`.
    Utf8,
    Utf16,
    Utf32,
    /// `L`: 32-bit units.
    Wide,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StringLiteral {
    pub encoding: Encoding,
    /// Code units, with no terminator.
    pub units: Vec<u32>,
}

impl StringLiteral {
    /// The low byte of each unit: all of a narrow string.
    pub fn bytes(&self) -> Vec<u8> {
        self.units.iter().map(|&unit| unit as u8).collect()
    }

    fn push(&mut self, character: char) {
        match self.encoding {
            Encoding::Utf8 => self.units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from)),
            Encoding::Utf16 => self.units.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&u| u32::from(u))),
            Encoding::Utf32 | Encoding::Wide => self.units.push(character.into()),
        }
    }

    /// Appends what the text after a backslash stands for, and gives the text after that.
    fn push_escape<'a>(&mut self, text: &'a str) -> Result<&'a str, String> {
        let number = |digits: &'a str, radix: u32, most: usize| {
            let count = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
            let value = u32::from_str_radix(&digits[..count], radix).map_err(|_| "an escape has no valid number")?;
            Ok::<_, String>((value, &digits[count..]))
        };
        let mut characters = text.chars();
        let letter = characters.next().unwrap_or('\\');
        let after = characters.as_str();
        let (unit, rest) = match letter {
            '0'..='7' => number(text, 8, 3)?,
            'x' => number(after, 16, usize::MAX)?,
            'u' | 'U' => {
                let (code, rest) = number(after, 16, if letter == 'u' { 4 } else { 8 })?;
                self.push(char::from_u32(code).ok_or("an escape names no character")?);
                return Ok(rest);
            }
            _ => {
                let control = "abefnrtv".find(letter).map(|index| b"\x07\x08\x1b\x0c\n\r\t\x0b"[index]);
                self.push(control.map_or(letter, char::from));
                return Ok(after);
            }
        };
        let largest = match self.encoding {
            Encoding::Utf8 => u8::MAX.into(),
            Encoding::Utf16 => u16::MAX.into(),
            Encoding::Utf32 | Encoding::Wide => u32::MAX,
        };
        self.units.push(unit);
        if unit <= largest { Ok(rest) } else { Err("an escape is too large for its character type".into()) }
    }
}

pub fn parse_string(spelling: &str) -> Result<StringLiteral, String> {
    parse_quoted(spelling, '"')
}

fn parse_quoted(spelling: &str, quote: char) -> Result<StringLiteral, String> {
    let (prefix, after) = spelling.split_once(quote).ok_or("expected a literal in quotes")?;
    let mut text = after.strip_suffix(quote).ok_or("user-defined literals are not supported")?;
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err("this literal is not UTF-8 text; save the file as UTF-8".into());
    }
    let encoding = match prefix.trim_end_matches('R') {
        "u" => Encoding::Utf16,
        "U" => Encoding::Utf32,
        "L" => Encoding::Wide,
        _ => Encoding::Utf8,
    };
    let mut literal = StringLiteral { encoding, units: Vec::with_capacity(text.len()) };
    if prefix.ends_with('R') {
        let (delimiter, rest) = text.split_once('(').ok_or("a raw string has no `(`")?;
        let inside = &rest[..rest.len().saturating_sub(delimiter.len() + 1)];
        inside.replace("\r\n", "\n").chars().for_each(|character| literal.push(character));
        return Ok(literal);
    }
    loop {
        let (plain, escape) = text.split_once('\\').map_or((text, None), |(plain, escape)| (plain, Some(escape)));
        plain.chars().for_each(|character| literal.push(character));
        match escape {
            Some(escape) => text = literal.push_escape(escape)?,
            None => return Ok(literal),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CharacterLiteral {
    pub encoding: Encoding,
    /// A plain `char` is signed.
    pub value: i64,
    /// It holds several narrow characters, and so is an `int`.
    pub is_multiple: bool,
}

pub fn parse_character(spelling: &str) -> Result<CharacterLiteral, String> {
    let StringLiteral { encoding, units } = parse_quoted(spelling, '\'')?;
    let value = match (encoding, &units[..]) {
        (Encoding::Utf8, &[only]) => (only as i8).into(),
        (Encoding::Utf8, [_, _, ..]) => (units.iter().fold(0, |value, unit| value << 8 | unit) as i32).into(),
        (_, &[only]) => only.into(),
        _ => return Err(format!("{spelling} is not one character")),
    };
    Ok(CharacterLiteral { encoding, value, is_multiple: units.len() > 1 })
}
