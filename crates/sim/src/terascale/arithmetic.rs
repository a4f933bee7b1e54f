//! The pieces of arithmetic that both instruction sets have. Their floats have no denormals.

use std::cmp::Ordering;

use crate::float;
use crate::wave::{Lanes, MOST_LANES};

pub const SIGN: u32 = 1 << 31;

/// A float as these machines see it: a denormal is zero.
#[inline]
pub fn flushed(bits: u32) -> f32 {
    const EXPONENT: u32 = 0x7f80_0000;
    f32::from_bits(if bits & EXPONENT == 0 { bits & SIGN } else { bits })
}

pub fn extreme(a: f32, b: f32, wanted: Ordering) -> f32 {
    float::extreme(a.into(), b.into(), wanted) as f32
}

pub fn saturated(value: f32) -> f32 {
    float::saturated(value.into()) as f32
}

/// The `width` bits from bit `offset` on. Both counts are taken modulo 32.
pub fn bit_field(value: u32, offset: u32, width: u32, is_signed: bool) -> u32 {
    let (offset, width) = (offset % 32, width % 32);
    let raised = value << (32u32.saturating_sub(offset + width) % 32);
    match (width, (32 - width).max(offset)) {
        (0, _) => 0,
        (_, down) if is_signed => (raised as i32 >> down) as u32,
        (_, down) => raised >> down,
    }
}

/// Zero times anything is zero.
pub fn legacy_product(a: f32, b: f32) -> f32 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}

/// What a search for a set bit gives, from the zeros that it passed.
pub fn found_bit(zeros: u32) -> u32 {
    if zeros == 32 { u32::MAX } else { zeros }
}

#[inline(always)]
pub fn each_lane([a, b, c]: [&Lanes; 3], lanes: usize, operation: impl Fn(u32, u32, u32) -> u32) -> Lanes {
    let mut result = [0; MOST_LANES];
    (0..lanes.min(MOST_LANES)).for_each(|lane| result[lane] = operation(a[lane], b[lane], c[lane]));
    result
}
