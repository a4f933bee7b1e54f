//! Binary floating-point formats, and correctly rounded arithmetic in every rounding mode.
//!
//! Every value of every format is an `f64`. An operation is done in `f64`, together with the sign of what that lost,
//! and those two decide the rounded result.

use std::cmp::Ordering;

use rustc_apfloat::ieee::Double;
use rustc_apfloat::{Float, Round, StatusAnd};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rounding {
    NearestEven,
    NearestAway,
    TowardZero,
    Down,
    Up,
}

impl Rounding {
    pub fn to_integer(self, value: f64) -> f64 {
        match self {
            Rounding::NearestEven => value.round_ties_even(),
            Rounding::NearestAway => value.round(),
            Rounding::TowardZero => value.trunc(),
            Rounding::Down => value.floor(),
            Rounding::Up => value.ceil(),
        }
    }

    /// Whether a value of this sign always rounds to a smaller magnitude.
    fn truncates(self, value: f64) -> bool {
        self == Rounding::TowardZero || self == if value < 0.0 { Rounding::Up } else { Rounding::Down }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Format {
    pub exponent_bits: u32,
    pub fraction_bits: u32,
}

/// The lesser or greater, where -0 is below +0 and a number is preferred to a NaN.
pub fn extreme(a: f64, b: f64, wanted: Ordering) -> f64 {
    if b.is_nan() || (!a.is_nan() && a.total_cmp(&b) == wanted) { a } else { b }
}

/// Clamps to the range from 0 to 1. A NaN gives 0.
pub fn saturated(value: f64) -> f64 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

impl Format {
    /// This one has no infinities: only its very last code is not a number.
    pub const E4M3: Format = Format { exponent_bits: 4, fraction_bits: 3 };
    pub const E5M2: Format = Format { exponent_bits: 5, fraction_bits: 2 };
    pub const F16: Format = Format { exponent_bits: 5, fraction_bits: 10 };
    pub const BF16: Format = Format { exponent_bits: 8, fraction_bits: 7 };
    pub const F32: Format = Format { exponent_bits: 8, fraction_bits: 23 };
    pub const F64: Format = Format { exponent_bits: 11, fraction_bits: 52 };

    pub fn sign_bit(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    pub fn nan(self) -> u64 {
        self.sign_bit() - 1
    }

    /// The first code that is not a finite number.
    fn end(self) -> u64 {
        if self == Format::E4M3 { self.nan() } else { self.sign_bit() - (1 << self.fraction_bits) }
    }

    pub fn largest(self) -> f64 {
        self.value(self.end() - 1)
    }

    fn least_exponent(self) -> i32 {
        2 - (1 << (self.exponent_bits - 1))
    }

    /// Replaces a denormal with the zero of its sign.
    #[inline]
    pub fn flush(self, bits: u64) -> u64 {
        if (bits & self.nan()) >> self.fraction_bits == 0 { bits & self.sign_bit() } else { bits }
    }

    /// The value of the low bits of `bits`.
    #[inline]
    pub fn value(self, bits: u64) -> f64 {
        match self {
            Format::F64 => return f64::from_bits(bits),
            Format::F32 => return f32::from_bits(bits as u32).into(),
            _ => {}
        }
        let code = bits & self.nan();
        let magnitude = if code >= self.end() {
            if code == self.nan() || code > self.end() { f64::NAN } else { f64::INFINITY }
        } else {
            let steps = (code >> self.fraction_bits).saturating_sub(1);
            let scale = steps as i32 + self.least_exponent() - self.fraction_bits as i32;
            (code - (steps << self.fraction_bits)) as f64 * power_of_two(scale)
        };
        if bits & self.sign_bit() == 0 { magnitude } else { -magnitude }
    }

    pub fn round(self, value: f64, rounding: Rounding) -> u64 {
        if self == Format::F64 {
            return value.to_bits();
        }
        if value.is_nan() {
            return self.nan();
        }
        let sign = if value.is_sign_negative() { self.sign_bit() } else { 0 };
        if value.is_infinite() {
            return sign | self.end();
        }
        let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).clamp(self.least_exponent(), 256);
        let units = rounding.to_integer(value * power_of_two(self.fraction_bits as i32 - exponent)).abs() as u64;
        let code = units.saturating_add(((exponent - self.least_exponent()) as u64) << self.fraction_bits);
        sign | code.min(self.end() - u64::from(rounding.truncates(value)))
    }

    /// Rounds the number that is `nearest`, its nearest `f64`, plus a little with the sign of `error`.
    fn round_inexact(self, nearest: f64, error: f64, rounding: Rounding) -> u64 {
        if error == 0.0 || error.is_nan() || !nearest.is_finite() {
            return self.round(nearest, rounding);
        }
        let neighbour = if error > 0.0 { nearest.next_up() } else { nearest.next_down() };
        let use_neighbour = match rounding {
            // Rounding to odd first makes the second rounding as good as a single one.
            _ if self != Format::F64 => nearest.to_bits() & 1 == 0,
            Rounding::NearestEven | Rounding::NearestAway => false,
            _ => rounding.truncates(nearest) == (neighbour.abs() < nearest.abs()),
        };
        self.round(if use_neighbour { neighbour } else { nearest }, rounding)
    }

    pub fn round_integer(self, value: i128, rounding: Rounding) -> u64 {
        let nearest = value as f64;
        self.round_inexact(nearest, (value - nearest as i128) as f64, rounding)
    }

    pub fn add(self, a: f64, b: f64, rounding: Rounding) -> u64 {
        if self == Format::F64 {
            return in_software([a, b], rounding, |[a, b], round| a.add_r(b, round));
        }
        // Terms that cancel give -0 when rounding down.
        let sum = if rounding == Rounding::Down { -(-a - b) } else { a + b };
        let part_of_b = sum - a;
        self.round_inexact(sum, (a - (sum - part_of_b)) + (b - part_of_b), rounding)
    }

    pub fn multiply(self, a: f64, b: f64, rounding: Rounding) -> u64 {
        if self == Format::F64 {
            return in_software([a, b], rounding, |[a, b], round| a.mul_r(b, round));
        }
        self.round(a * b, rounding)
    }

    pub fn multiply_add(self, a: f64, b: f64, c: f64, rounding: Rounding) -> u64 {
        if self == Format::F64 {
            return in_software([a, b, c], rounding, |[a, b, c], round| a.mul_add_r(b, c, round));
        }
        self.add(a * b, c, rounding)
    }

    pub fn divide(self, a: f64, b: f64, rounding: Rounding) -> u64 {
        if self == Format::F64 {
            return in_software([a, b], rounding, |[a, b], round| a.div_r(b, round));
        }
        let quotient = a / b;
        self.round_inexact(quotient, (-quotient).mul_add(b, a) / b, rounding)
    }

    pub fn square_root(self, value: f64, rounding: Rounding) -> u64 {
        // Scaled, so that the error of a tiny root does not underflow.
        let root = value.sqrt();
        let scale = if value < 1.0 { power_of_two(256) } else { 1.0 };
        self.round_inexact(root, (-root * scale).mul_add(root * scale, value * scale * scale), rounding)
    }
}

fn in_software<const N: usize>(
    operands: [f64; N],
    rounding: Rounding,
    operation: impl Fn([Double; N], Round) -> StatusAnd<Double>,
) -> u64 {
    let round = match rounding {
        Rounding::NearestEven => Round::NearestTiesToEven,
        Rounding::NearestAway => Round::NearestTiesToAway,
        Rounding::TowardZero => Round::TowardZero,
        Rounding::Down => Round::TowardNegative,
        Rounding::Up => Round::TowardPositive,
    };
    operation(operands.map(|operand| Double::from_bits(operand.to_bits().into())), round).value.to_bits() as u64
}

#[cfg(test)]
mod tests {
    use rustc_apfloat::ieee::{BFloat, Half, Single};

    use super::*;

    /// Compares each operation with an independent implementation, on operands spread over all codes.
    fn agrees_with<F: Float>(format: Format) {
        let modes = [
            (Rounding::NearestEven, Round::NearestTiesToEven),
            (Rounding::TowardZero, Round::TowardZero),
            (Rounding::Down, Round::TowardNegative),
            (Rounding::Up, Round::TowardPositive),
        ];
        let mut state = 1u64;
        for (rounding, round) in modes.into_iter().cycle().take(20_000) {
            let codes = [(); 3].map(|()| {
                state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                state >> (64 - F::BITS)
            });
            let ([a, b, c], [x, y, z]) = (codes.map(|code| format.value(code)), codes.map(|c| F::from_bits(c.into())));
            let integer = i128::from(state as i64 >> (state % 61));
            for (ours, theirs) in [
                (format.add(a, b, rounding), x.add_r(y, round)),
                (format.add(a, -a, rounding), x.sub_r(x, round)),
                (format.multiply(a, b, rounding), x.mul_r(y, round)),
                (format.divide(a, b, rounding), x.div_r(y, round)),
                (format.multiply_add(a, b, c, rounding), x.mul_add_r(y, z, round)),
                (format.round_integer(integer, rounding), F::from_i128_r(integer, round)),
            ] {
                let same = u128::from(ours) == theirs.value.to_bits();
                assert!(same || (format.value(ours).is_nan() && theirs.value.is_nan()), "{codes:x?} {rounding:?}");
            }
        }
    }

    #[test]
    fn arithmetic_is_correctly_rounded() {
        agrees_with::<Half>(Format::F16);
        agrees_with::<BFloat>(Format::BF16);
        agrees_with::<Single>(Format::F32);
        agrees_with::<Double>(Format::F64);
    }

    #[test]
    fn square_roots_bracket_the_exact_root() {
        for format in [Format::F32, Format::F64] {
            let root = |value, rounding| format.square_root(value, rounding);
            assert_eq!(root(2.0, Rounding::Down) + 1, root(2.0, Rounding::Up));
            assert_eq!(root(format.value(3), Rounding::TowardZero) + 1, root(format.value(3), Rounding::Up));
            assert_eq!(root(9.0, Rounding::Down), root(9.0, Rounding::Up));
        }
    }
}
