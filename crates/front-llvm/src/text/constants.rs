//! Parses operands and constants.

use smallvec::SmallVec;

use super::cursor::unescape;
use super::instructions::is_opcode;
use super::{Parser, literals};
use crate::types::{Kind, TypeId};
use crate::unit::{Assembly, ConstantKind, Operand, Run};
use crate::{Result, error};

/// Whether a word after an argument's type starts its value, and so is not an attribute.
pub fn starts_value(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "undef" | "poison" | "zeroinitializer" | "none" | "splat" | "c" | "asm")
        || matches!(
            word,
            "blockaddress" | "dso_local_equivalent" | "no_cfi" | "nan" | "qnan" | "snan" | "pinf" | "ninf"
        )
        || word.get(1..3) == Some("0x")
        || is_opcode(word)
}

impl Parser<'_> {
    #[inline]
    pub(super) fn value(&mut self, ty: TypeId) -> Result<Operand> {
        match self.cursor.peek() {
            _ if ty == TypeId::METADATA => self.metadata_argument(),
            b'%' => self.local(ty),
            _ => self.constant(ty),
        }
    }

    #[inline]
    pub(super) fn typed_value(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        self.value(ty)
    }

    pub(super) fn typed_constant(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    /// What an alias stands for. An expression has no type in front of it.
    pub(super) fn aliasee(&mut self) -> Result<Operand> {
        if !is_opcode(self.cursor.peek_word()) {
            return self.typed_constant();
        }
        let (ty, kind) = self.expression()?;
        Ok(self.unit.add_constant(ty, kind))
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Result<Operand> {
        let span = self.cursor.span();
        let kind = self.constant_kind(ty)?;
        let kind =
            kind.ok_or_else(|| error(span, format!("this is not a constant of type `{}`", self.unit.types.show(ty))))?;
        Ok(self.unit.add_constant(ty, kind))
    }

    /// `None` if there is a constant, but not of this type.
    fn constant_kind(&mut self, ty: TypeId) -> Result<Option<ConstantKind>> {
        let is_pointer = matches!(self.unit.types[ty].kind, Kind::Pointer(_));
        match self.cursor.peek() {
            b'0'..=b'9' | b'-' | b'+' => return self.literal(ty),
            b'@' => return Ok(Some(ConstantKind::Symbol(self.symbol()?)).filter(|_| is_pointer)),
            b'[' | b'{' | b'<' => return self.nested(|parser| parser.aggregate(ty)),
            _ => {}
        }
        let word = self.cursor.peek_word();
        if is_opcode(word) {
            let (found, kind) = self.expression()?;
            return Ok((found == ty).then_some(kind));
        }
        if !starts_value(word) {
            return self.cursor.expected("a value");
        }
        if word.contains("0x") || word.ends_with("nan") || word.ends_with("inf") {
            return self.literal(ty);
        }
        Ok(match self.cursor.word() {
            "true" | "false" => (ty == TypeId::I1).then_some(ConstantKind::Bits((word == "true").into())),
            "null" => is_pointer.then_some(ConstantKind::Zero),
            "zeroinitializer" | "none" => Some(ConstantKind::Zero),
            "undef" | "poison" => Some(ConstantKind::Undefined),
            "c" => {
                let start = self.unit.bytes.len() as u32;
                unescape(self.cursor.raw_string()?, &mut self.unit.bytes);
                let end = self.unit.bytes.len() as u32;
                let fits = self.unit.types[ty].kind == Kind::Array(TypeId::I8, (end - start).into());
                fits.then_some(ConstantKind::Data(Run { start, end }))
            }
            "splat" => {
                self.cursor.expect(b'(')?;
                let lane = self.nested(Self::typed_constant)?;
                self.cursor.expect(b')')?;
                let fits = self.unit.types.is_vector(ty) && self.unit.types[ty].lane == self.unit.type_of(&[], lane);
                fits.then_some(ConstantKind::Splat(lane))
            }
            "asm" => Some(self.assembly()?),
            "blockaddress" => {
                self.cursor.skip_parentheses().map(|_| Some(ConstantKind::Unsupported("`blockaddress`")))?
            }
            _ => Some(ConstantKind::Symbol(self.symbol()?)).filter(|_| is_pointer),
        })
    }

    fn literal(&mut self, ty: TypeId) -> Result<Option<ConstantKind>> {
        let rest = &self.cursor.text[self.cursor.at..];
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        let mut length = rest.bytes().take_while(is_part).count();
        if rest.as_bytes().get(length) == Some(&b'(') {
            length = rest.find(')').map_or(length, |close| close + 1);
        }
        self.cursor.advance(length);
        let (text, data) = (&rest[..length], &self.unit.types[ty]);
        let (bits, bytes) = (data.bits, data.bits.div_ceil(8) as usize);
        let mut wide = |value: &[u8]| ConstantKind::Data(Run::append(&mut self.unit.bytes, &value[..bytes]));
        let narrow = |value: u64| ConstantKind::Bits(value & u64::MAX >> (64 - bits));
        Ok(match data.kind {
            Kind::Int(..=64) => literals::integer(text).map(narrow),
            Kind::Int(_) => literals::wide_integer(text, bytes).map(|value| wide(&value)),
            Kind::Float(_) => literals::float(text, data.kind).map(|value| narrow(value as u64)),
            Kind::LongFloat(_) => literals::float(text, data.kind).map(|value| wide(&value.to_le_bytes())),
            _ => None,
        })
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<Option<ConstantKind>> {
        let is_angled = self.cursor.eat(b'<');
        let close = if self.cursor.eat(b'{') {
            b'}'
        } else if is_angled {
            b'>'
        } else {
            self.cursor.expect(b'[')?;
            b']'
        };
        let mut members = SmallVec::<[Operand; 16]>::new();
        self.list(close, |parser| parser.typed_constant().map(|member| members.push(member)))?;
        if is_angled && close == b'}' {
            self.cursor.expect(b'>')?;
        }
        let fits = self.unit.are_members(ty, &members);
        Ok(fits.then(|| ConstantKind::Aggregate(Run::append(&mut self.unit.operands, &members))))
    }

    fn assembly(&mut self) -> Result<ConstantKind> {
        let mut has_effect = false;
        while self.cursor.peek().is_ascii_lowercase() {
            has_effect |= self.cursor.word() == "sideeffect";
        }
        let template = self.cursor.string()?;
        self.cursor.expect(b',')?;
        let constraints = self.cursor.string()?;
        self.unit.assemblies.push(Assembly { template, constraints, has_effect });
        Ok(ConstantKind::Assembly(self.unit.assemblies.len() as u32 - 1))
    }
}
