//! Literals.

use rustc_apfloat::ieee::{Double, Half, Single};
use rustc_apfloat::{Float, Round};
use warpsmith_base::Symbol;
use warpsmith_preprocess::TokenKind as T;
use warpsmith_preprocess::literal::{self, Encoding};

use super::lookup::Want;
use super::overload::Request;
use super::{Checked, Sema, fail};
use crate::constant::float_from_bits;
use crate::entity::{Entity, FunctionId};
use crate::syntax::Pos;
use crate::tree::{Category, Kind, Node, Written};
use crate::types::{Argument, Qualifiers, Type};

/// How many letters into a number a literal operator's suffix may start.
const LONGEST_NUMBER: usize = 40;

fn character_type(encoding: Encoding) -> Type {
    match encoding {
        Encoding::Utf8 => Type::CHAR,
        Encoding::Utf16 => Type::CHAR16,
        Encoding::Utf32 => Type::CHAR32,
        Encoding::Wide => Type::WCHAR,
    }
}

fn parse_float(spelling: &str, plain: Type, is_opencl: bool) -> Option<(f64, Type)> {
    let suffixed = match spelling.as_bytes() {
        [.., b'f' | b'F'] => Some((1, Type::FLOAT)),
        [.., b'l' | b'L'] => Some((1, Type::LONG_DOUBLE)),
        [.., b'h' | b'H'] if is_opencl => Some((1, Type::FLOAT16)),
        [.., b'f' | b'F', b'1', b'6'] if !spelling.ends_with("bf16") => Some((3, Type::FLOAT16)),
        _ => None,
    };
    let suffixed = suffixed.map(|(length, ty)| (&spelling[..spelling.len() - length], ty));
    let (mut digits, ty) = suffixed.unwrap_or((spelling, plain));
    let without_separators;
    if digits.contains('\'') {
        without_separators = digits.replace('\'', "");
        digits = &without_separators;
    }
    let rounding = Round::NearestTiesToEven;
    let value = match (digits.starts_with("0x") || digits.starts_with("0X"), ty) {
        (_, Type::FLOAT16) => float_from_bits(Half::from_str_r(digits, rounding).ok()?.value.to_bits() as u64, ty),
        (false, Type::FLOAT) => digits.parse::<f32>().ok()?.into(),
        (false, _) => digits.parse().ok()?,
        (true, Type::FLOAT) => f32::from_bits(Single::from_str_r(digits, rounding).ok()?.value.to_bits() as u32).into(),
        (true, _) => f64::from_bits(Double::from_str_r(digits, rounding).ok()?.value.to_bits() as u64),
    };
    Some((value, ty))
}

impl<'a> Sema<'a> {
    pub(super) fn literal(&mut self, pos: Pos) -> Checked<Node<'a>> {
        let token = self.tokens[pos.index()];
        match token.kind {
            T::Number => self.number(pos),
            T::Character => match literal::parse_character(self.text(token.symbol())) {
                Ok(it) if it.is_multiple || self.is_c(pos) => Ok(self.int(it.value.into(), Type::INT, pos)),
                Ok(it) => Ok(self.int(it.value.into(), character_type(it.encoding), pos)),
                Err(cause) => fail!(self, pos, "{cause}"),
            },
            T::Nullptr => Ok(self.value(Kind::Zero, Type::NULLPTR, pos)),
            _ => Ok(self.boolean(token.kind == T::True, pos)),
        }
    }

    #[inline]
    fn number(&mut self, pos: Pos) -> Checked<Node<'a>> {
        let spelling = self.text(self.tokens[pos.index()].symbol());
        if let [digit @ b'0'..=b'9'] = *spelling.as_bytes() {
            return Ok(self.int((digit - b'0').into(), Type::INT, pos));
        }
        match self.plain_number(spelling, pos) {
            Ok(number) => Ok(number),
            Err(cause) => self.user_defined_number(cause, pos),
        }
    }

    fn plain_number(&self, spelling: &str, pos: Pos) -> Result<Node<'a>, String> {
        if literal::is_float(spelling) {
            let (is_c, options) = (self.is_c(pos), self.options);
            let is_single = is_c && (options.opencl.has_single_constants || !options.device.has_doubles);
            let (value, ty) = parse_float(spelling, if is_single { Type::FLOAT } else { Type::DOUBLE }, is_c)
                .ok_or_else(|| format!("`{spelling}` is not a valid number"))?;
            return Ok(self.value(Kind::Float(value), ty, pos));
        }
        let integer = literal::parse_integer(spelling)?;
        let value = i128::from(integer.value);
        let signed = [Type::INT, Type::LONG, Type::LONG_LONG].into_iter().skip(integer.longs.into());
        let is_allowed =
            |ty: &Type| if ty.is_signed() { !integer.is_unsigned } else { integer.is_unsigned || !integer.is_decimal };
        let ty = signed.flat_map(|ty| [ty, ty.to_unsigned()]).filter(is_allowed).find(|ty| ty.wrap(value) == value);
        Ok(self.int(value, self.in_dialect(ty.unwrap_or(Type::UNSIGNED_LONG_LONG), pos), pos))
    }

    /// OpenCL has one signed and one unsigned integer of each size, however they are spelled.
    #[inline]
    pub fn in_dialect(&self, ty: Type, pos: Pos) -> Type {
        match ty {
            _ if !self.is_c(pos) => ty,
            Type::LONG_LONG => Type::LONG,
            Type::UNSIGNED_LONG_LONG => Type::UNSIGNED_LONG,
            Type::SIGNED_CHAR => Type::CHAR,
            _ => ty,
        }
    }

    fn literal_operators(&mut self, suffix: &str, pos: Pos) -> Option<(Symbol, &'a [FunctionId])> {
        let name = self.interner.intern(&format!("operator\"\"{suffix}"));
        match self.quietly(|sema| sema.lookup(name, pos, Want::Any))? {
            Some(Entity::Functions(operators)) => Some((name, operators)),
            _ => None,
        }
    }

    /// A number with a suffix such as `_km`, which calls the literal operator of that name.
    fn user_defined_number(&mut self, cause: String, pos: Pos) -> Checked<Node<'a>> {
        let spelling = self.text(self.tokens[pos.index()].symbol()).to_string();
        let starts = spelling.match_indices(|character: char| character == '_' || character.is_alphabetic());
        let found = starts.take(LONGEST_NUMBER).find_map(|(start, _)| {
            let (digits, suffix) = spelling.split_at(start);
            let number = self.plain_number(digits, pos).ok()?;
            Some((digits, number, self.literal_operators(suffix, pos)?))
        });
        let Some((digits, number, (name, operators))) = found else { fail!(self, pos, "{cause}") };
        let cooked =
            self.convert(number, if number.ty.is_float() { Type::LONG_DOUBLE } else { Type::UNSIGNED_LONG_LONG });
        if let Some(&operator) = operators.iter().find(|&&id| self.signature(id).parameters == [cooked.ty]) {
            return self.call_function(operator, None, &[cooked], pos);
        }
        let raw = [self.string_of(self.list(format!("{digits}\0").as_bytes()), Type::CHAR, pos)];
        let characters: Vec<_> =
            digits.bytes().map(|byte| Written::Argument(Argument::Value(Type::CHAR, byte.into()))).collect();
        let request = match operators.iter().any(|&id| self.functions[id].template_parameters.is_some()) {
            true => Request { template_arguments: Some(&characters), ..Request::new(&[], pos) },
            false => Request::new(&raw, pos),
        };
        let operator = self.select(name, operators, &request)?;
        self.call_function(operator, None, request.arguments, pos)
    }

    fn string_and_suffix(&self, pos: Pos) -> (&str, &str) {
        let spelling = self.text(self.tokens[pos.index()].symbol());
        spelling.split_at(spelling.rfind('"').map_or(0, |quote| quote + 1))
    }

    /// The code units of adjacent string literals, with no terminator.
    fn string_units(&mut self, start: Pos, count: u32) -> Checked<(Vec<u32>, Type)> {
        let (mut units, mut ty) = (Vec::new(), Type::CHAR);
        let parts = || (0..count).map(|index| start.after(index));
        let is_wide = |text: &&str| text.starts_with(['u', 'U', 'L']) && !text.starts_with("u8");
        let wide = parts().map(|pos| self.string_and_suffix(pos).0).find(is_wide).map(|text| text[..1].to_owned());
        for pos in parts() {
            // A part with no prefix has that of the others.
            let parsed = match (self.string_and_suffix(pos).0, &wide) {
                (text, Some(prefix)) if text.starts_with(['"', 'R']) => {
                    literal::parse_string(&format!("{prefix}{text}"))
                }
                (text, _) => literal::parse_string(text),
            };
            match parsed {
                Ok(part) if part.encoding == Encoding::Utf8 => units.extend(part.units),
                Ok(part) => {
                    ty = character_type(part.encoding);
                    units.extend(part.units);
                }
                Err(cause) => fail!(self, pos, "{cause}"),
            }
        }
        Ok((units, ty))
    }

    pub(super) fn string_literal(&mut self, start: Pos, count: u32) -> Checked<Node<'a>> {
        let (units, ty) = self.string_units(start, count)?;
        let width = ty.bits() as usize / 8;
        let bytes: Vec<u8> =
            units.iter().chain(&[0]).flat_map(|unit| unit.to_le_bytes().into_iter().take(width)).collect();
        let string = self.string_of(self.list(&bytes), ty, start);
        let suffix = self.string_and_suffix(start.after(count - 1)).1.to_string();
        if suffix.is_empty() {
            return Ok(string);
        }
        let Some((name, operators)) = self.literal_operators(&suffix, start) else {
            fail!(self, start, "there is no literal operator for the suffix `{suffix}`")
        };
        let arguments = [string, self.int(units.len() as i128, Type::SIZE, start)];
        let operator = self.select(name, operators, &Request::new(&arguments, start))?;
        self.call_function(operator, None, &arguments, start)
    }

    /// `bytes` include the terminator.
    pub(super) fn string_of(&mut self, bytes: &'a [u8], unit: Type, pos: Pos) -> Node<'a> {
        let unit = if self.is_c(pos) { unit.with(Qualifiers::CONSTANT_SPACE) } else { unit };
        let ty = self.types.array(unit.as_const(), Some(bytes.len() as u64 * 8 / u64::from(unit.bits())));
        self.node(Kind::String(bytes), ty, Category::Lvalue, pos)
    }

    pub fn string_text(&mut self, start: Pos, count: u32) -> Checked<&'a str> {
        let bytes: Vec<u8> = self.string_units(start, count)?.0.into_iter().map(|unit| unit as u8).collect();
        Ok(self.arena.alloc_str(&String::from_utf8_lossy(&bytes)))
    }
}
