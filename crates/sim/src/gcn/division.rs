//! The steps from which code builds an IEEE division, and the one for reducing a large angle.

use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use super::operations::narrow;
use crate::float::{Format, Rounding};

/// The power of two by which a division in `format` is moved into the safe range.
fn step(format: Format) -> i32 {
    if format == Format::F64 { 128 } else { 64 }
}

/// The biased exponent.
fn exponent(value: f64, format: Format) -> i32 {
    ((narrow(value, format) & format.nan()) >> format.fraction_bits) as i32
}

/// `v_div_scale`: scales `value`, which is one of the other two, and says whether the quotient is scaled too.
pub fn scale(value: f64, denominator: f64, numerator: f64, format: Format) -> (f64, bool) {
    let is_tiny = |value: f64| exponent(value, format) == 0;
    let (up, down) = (libm::scalbn(value, step(format)), libm::scalbn(value, -step(format)));
    let only = |which: f64, scaled| (if value == which { scaled } else { value }, true);
    let (huge_ratio, tiny_numerator) = if format == Format::F64 { (768, 53) } else { (96, 23) };
    if numerator == 0.0 || denominator == 0.0 {
        (f64::NAN, false)
    } else if exponent(numerator, format) - exponent(denominator, format) >= huge_ratio {
        only(denominator, up)
    } else if is_tiny(denominator) {
        (up, false)
    } else if is_tiny(1.0 / denominator) {
        if is_tiny(numerator / denominator) { only(denominator, down) } else { (down, false) }
    } else if is_tiny(numerator / denominator) {
        only(numerator, up)
    } else {
        (if exponent(numerator, format) <= tiny_numerator { up } else { value }, false)
    }
}

/// `v_div_fmas` of a scaled quotient: `a * b + quotient`, scaled back before it is rounded.
pub fn unscale(a: f64, b: f64, quotient: f64, format: Format) -> f64 {
    let power = if quotient.abs() >= 2.0 { step(format) } else { -step(format) };
    if format != Format::F64 {
        let (a, quotient) = (libm::scalbn(a, power), libm::scalbn(quotient, power));
        return format.value(format.multiply_add(a, b, quotient, Rounding::NearestEven));
    }
    let wide = |value: f64| -> Quad { Double::from_bits(value.to_bits().into()).convert(&mut false).value };
    // Rounded to odd, so that the second rounding meets no false tie.
    let sum = wide(a).mul_add_r(wide(b), wide(quotient), Round::TowardZero);
    let odd = Quad::from_bits(sum.value.to_bits() | u128::from(sum.status.contains(Status::INEXACT)));
    let result: Double = odd.scalbn(power).convert(&mut false).value;
    f64::from_bits(result.to_bits() as u64)
}

/// `v_div_fixup`: the quotient, or what stands for it where the operands are special or it is out of range.
pub fn fix_up(quotient: f64, denominator: f64, numerator: f64, format: Format) -> f64 {
    let is_special = |value: f64| value == 0.0 || !value.is_finite();
    if is_special(numerator) || is_special(denominator) {
        return numerator / denominator;
    }
    let least = (1 << (format.exponent_bits - 1)) - 1 + format.fraction_bits as i32;
    let magnitude = match quotient.abs() {
        _ if exponent(numerator, format) - exponent(denominator, format) < -least => 0.0,
        magnitude if magnitude.is_nan() => f64::INFINITY,
        magnitude => magnitude,
    };
    magnitude.copysign(numerator.signum() * denominator.signum())
}

/// The bits of 2/π after the point.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b6bab,
];

/// `v_trig_preop_f64`: 53 bits of 2/π, of those that matter for `angle`.
pub fn two_over_pi_segment(angle: f64, segment: u32) -> f64 {
    let exponent = exponent(angle, Format::F64);
    let skipped = (segment & 31) as i32 * 53 + (exponent - 1077).max(0);
    let word = |index: i32| u128::from(TWO_OVER_PI.get(index as usize).copied().unwrap_or(0));
    let bits = (word(skipped / 64) << 64 | word(skipped / 64 + 1)) << (skipped % 64) >> (128 - 53);
    libm::scalbn(bits as f64, if exponent >= 1968 { 128 } else { 0 } - 53 - skipped)
}
