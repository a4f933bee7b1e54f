//! The scalar types of buffers and arguments.

use std::fmt;

use half::{bf16, f16};
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Element {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    Bf16,
    F32,
    F64,
}

/// The value of one element.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Number {
    Integer(i128),
    Float(f64),
}

impl Element {
    pub fn bytes(self) -> usize {
        match self {
            Element::Bool | Element::I8 | Element::U8 => 1,
            Element::I16 | Element::U16 | Element::F16 | Element::Bf16 => 2,
            Element::I32 | Element::U32 | Element::F32 => 4,
            Element::I64 | Element::U64 | Element::F64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Element::F16 | Element::Bf16 | Element::F32 | Element::F64)
    }

    /// The value that `bytes`, which are exactly one element, hold.
    pub(crate) fn decode(self, bytes: &[u8]) -> Number {
        let mut padded = [0; 8];
        padded[..bytes.len()].copy_from_slice(bytes);
        let bits = u64::from_le_bytes(padded);
        let spare = 64 - 8 * bytes.len();
        match self {
            Element::F16 => Number::Float(f16::from_bits(bits as u16).to_f64()),
            Element::Bf16 => Number::Float(bf16::from_bits(bits as u16).to_f64()),
            Element::F32 => Number::Float(f32::from_bits(bits as u32).into()),
            Element::F64 => Number::Float(f64::from_bits(bits)),
            Element::I8 | Element::I16 | Element::I32 | Element::I64 => {
                Number::Integer(((bits << spare) as i64 >> spare).into())
            }
            Element::Bool | Element::U8 | Element::U16 | Element::U32 | Element::U64 => Number::Integer(bits.into()),
        }
    }

    /// Appends `number` as one element. Floats round to nearest, and integers wrap.
    pub(crate) fn encode(self, number: Number, out: &mut Vec<u8>) {
        let bits = match (self, number) {
            (Element::Bool, Number::Integer(value)) => (value != 0).into(),
            (_, Number::Integer(value)) => value as u64,
            (Element::F16, Number::Float(value)) => f16::from_f64(value).to_bits().into(),
            (Element::Bf16, Number::Float(value)) => bf16::from_f64(value).to_bits().into(),
            (Element::F32, Number::Float(value)) => (value as f32).to_bits().into(),
            (_, Number::Float(value)) => value.to_bits(),
        };
        out.extend_from_slice(&bits.to_le_bytes()[..self.bytes()]);
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Number::Integer(value) => write!(f, "{value}"),
            Number::Float(value) if f64::from(value as f32) == value => write!(f, "{:?}", value as f32),
            Number::Float(value) => write!(f, "{value:?}"),
        }
    }
}
