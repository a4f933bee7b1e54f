//! The values of integer and float literals, in the spellings of every release.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use warpsmith_ir::{Type, float_bits};

use crate::types::Kind;

/// The low `bytes` bytes of an integer of any size.
pub fn wide_integer(text: &str, bytes: usize) -> Option<Vec<u8>> {
    let (is_negative, digits, radix) = match text.split_at_checked(3) {
        Some(("u0x" | "s0x", digits)) => (false, digits, 16),
        _ => (text.starts_with('-'), text.strip_prefix('-').unwrap_or(text), 10),
    };
    // No integer needs more digits than it has bits, but a few zeros in front do no harm.
    if digits.is_empty() || digits.len() > 8 * bytes + 64 {
        return None;
    }
    let mut value = vec![0u8; bytes];
    for digit in digits.chars() {
        let mut carry = digit.to_digit(radix)?;
        for byte in &mut value {
            carry += u32::from(*byte) * radix;
            (*byte, carry) = (carry as u8, carry >> 8);
        }
    }
    if is_negative {
        let mut carry = true;
        value.iter_mut().for_each(|byte| (*byte, carry) = (!*byte).overflowing_add(carry.into()));
    }
    if text.starts_with("s0x") {
        // Its highest set bit is its sign.
        for byte in value.iter_mut().rev() {
            let was_zero = *byte == 0;
            *byte |= !u8::MAX.unbounded_shr(byte.leading_zeros());
            if !was_zero {
                return Some(value);
            }
        }
        value.fill(0);
    }
    Some(value)
}

#[inline]
pub fn integer(text: &str) -> Option<u64> {
    let rare = || Some(u64::from_le_bytes(wide_integer(text, 8)?.try_into().ok()?));
    text.parse::<i64>().ok().map(|value| value as u64).or_else(rare)
}

/// The bits of a float of the given kind.
pub fn float(text: &str, kind: Kind) -> Option<u128> {
    let hexadecimal = |digits| u128::from_str_radix(digits, 16).ok();
    if let Some(digits) = text.strip_prefix("f0x") {
        return hexadecimal(digits);
    }
    if let Some(digits) = text.strip_prefix("0x").filter(|digits| !digits.contains(['.', 'p', 'P'])) {
        return match (digits.split_at_checked(1)?, kind) {
            (("H", digits), Kind::Float(Type::F16)) | (("R", digits), Kind::Float(Type::BF16)) => hexadecimal(digits),
            (("K", digits), Kind::LongFloat(80)) => hexadecimal(digits),
            (("L" | "M", digits), Kind::LongFloat(128)) => Some(hexadecimal(digits)?.rotate_left(64)),
            (_, Kind::Float(ty)) => Some(narrow(hexadecimal(digits)?.try_into().ok()?, ty).into()),
            _ => None,
        };
    }
    let is_decimal =
        text.trim_start_matches(['+', '-']).starts_with(|c: char| c.is_ascii_digit()) && !text.contains('x');
    match kind {
        Kind::Float(Type::F32) if is_decimal => Some(text.parse::<f32>().ok()?.to_bits().into()),
        Kind::Float(Type::F64) if is_decimal => Some(text.parse::<f64>().ok()?.to_bits().into()),
        Kind::Float(Type::F16) => spelled::<Half>(text),
        Kind::Float(Type::BF16) => spelled::<BFloat>(text),
        Kind::Float(Type::F32) => spelled::<Single>(text),
        Kind::Float(_) => spelled::<Double>(text),
        Kind::LongFloat(80) => spelled::<X87DoubleExtended>(text),
        _ => spelled::<Quad>(text),
    }
}

/// A number, `inf`, `qnan`, or `nan` or `snan` with a payload.
fn spelled<F: Float>(text: &str) -> Option<u128> {
    const LONGEST: usize = 1000;
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let payload = |digits: &str| u128::from_str_radix(digits.strip_prefix("0x")?.strip_suffix(')')?, 16).ok();
    let magnitude = match unsigned.split_once('(') {
        Some(("nan", digits)) => F::qnan(Some(payload(digits)?)),
        Some(("snan", digits)) => F::snan(Some(payload(digits)?)),
        _ if matches!(unsigned, "inf" | "pinf") => F::INFINITY,
        _ if unsigned == "ninf" => -F::INFINITY,
        _ if matches!(unsigned, "qnan" | "nan") => F::NAN,
        _ if text.len() > LONGEST => return None,
        _ => unsigned.parse().ok()?,
    };
    Some(if text.starts_with('-') { -magnitude } else { magnitude }.to_bits())
}

/// Older releases write every float as a double. A NaN keeps its sign, and the top of its payload.
fn narrow(double: u64, ty: Type) -> u64 {
    let value = f64::from_bits(double);
    if !value.is_nan() || ty == Type::F64 {
        return float_bits(value, ty);
    }
    let infinity = float_bits(f64::INFINITY.copysign(value), ty);
    infinity | (double << 12 >> (64 - infinity.trailing_zeros())).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_of_every_release() {
        for (text, ty, bits) in [
            ("1.000000e-03", Type::F32, 0x3a83126f),
            ("0x3F50624DE0000000", Type::F32, 0x3a83126f),
            ("f0x3F666666", Type::F32, 0x3f666666),
            ("0xFFF4000020000000", Type::F32, 0xffa00001),
            ("-inf", Type::F16, 0xfc00),
            ("+qnan", Type::F32, 0x7fc00000),
            ("-snan(0x1)", Type::F32, 0xff800001),
            ("+0x1.8p1", Type::F64, 0x4008000000000000),
            ("4.467770e-02", Type::BF16, 0x3d37),
            ("0xH3C00", Type::F16, 0x3c00),
        ] {
            assert_eq!(float(text, Kind::Float(ty)), Some(bits), "{text}");
        }
        assert_eq!(float("0xH3C00", Kind::Float(Type::F32)), None);
    }

    #[test]
    fn integers_of_any_size() {
        assert_eq!(integer("18446744073709551615"), Some(u64::MAX));
        assert_eq!((integer("u0x80"), integer("s0x80"), integer("1e3")), (Some(128), Some(-128i64 as u64), None));
        assert_eq!(wide_integer("-18446744073709551616", 9), Some(vec![0, 0, 0, 0, 0, 0, 0, 0, 0xff]));
    }
}
