//! The constant folder: what a pure operation gives for constant operands.
//!
//! It declines where the answer is the hardware's to give: approximations, NaN results and division by zero.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::{Field, Inst, Mode, Op, Type};

#[inline]
pub fn sign_extend(bits: u64, ty: Type) -> i64 {
    let unused = (64 - ty.bits()) % 64;
    (bits << unused) as i64 >> unused
}

/// Runs `$body` with `$float` naming the software float for a scalar type.
macro_rules! with_format {
    ($ty:expr, $float:ident => $body:expr) => {
        match $ty {
            Type::F16 => with_format!(Half as $float => $body),
            Type::BF16 => with_format!(BFloat as $float => $body),
            Type::F32 => with_format!(Single as $float => $body),
            Type::F64 => with_format!(Double as $float => $body),
            _ => None,
        }
    };
    ($format:ident as $float:ident => $body:expr) => {{
        type $float = $format;
        $body
    }};
}

/// The bits of the value of a scalar float type that is nearest to `value`.
pub fn float_bits(value: f64, ty: Type) -> u64 {
    match ty {
        Type::F64 => value.to_bits(),
        Type::F32 => (value as f32).to_bits().into(),
        _ => narrow(value, ty, Round::NearestTiesToEven).expect("a scalar float type"),
    }
}

fn narrow(value: f64, ty: Type, round: Round) -> Option<u64> {
    let wide = Double::from_bits(value.to_bits().into());
    with_format!(ty, F => {
        let narrowed: F = wide.convert_r(round, &mut false).value;
        Some(narrowed.to_bits() as u64)
    })
}

/// A scalar float's exact value.
pub(crate) fn float_value(bits: u64, ty: Type) -> Option<f64> {
    match ty {
        Type::F64 => Some(f64::from_bits(bits)),
        Type::F32 => Some(f32::from_bits(bits as u32).into()),
        _ => with_format!(ty, F => {
            let wide: Double = F::from_bits(bits.into()).convert(&mut false).value;
            Some(f64::from_bits(wide.to_bits() as u64))
        }),
    }
}

/// The result's bits. `source` is the type of the first operand, and `operands` are zero-extended.
pub fn evaluate(inst: &Inst, source: Type, operands: [u64; 3]) -> Option<u64> {
    let [a, b, c] = operands;
    let bits = match inst.op {
        Op::Select => Some(if a != 0 { b } else { c }),
        Op::Bitcast => Some(a),
        _ if source.is_float() || inst.ty.is_float() => evaluate_float(inst, source, operands),
        _ => evaluate_int(inst, source, operands),
    };
    Some(bits? & inst.ty.mask())
}

fn outcome(ordering: Option<Ordering>) -> Mode {
    match ordering {
        Some(Ordering::Less) => Mode::LESS,
        Some(Ordering::Equal) => Mode::EQUAL,
        Some(Ordering::Greater) => Mode::GREATER,
        None => Mode::UNORDERED,
    }
}

fn evaluate_int(inst: &Inst, ty: Type, [a, b, c]: [u64; 3]) -> Option<u64> {
    let signed_a = sign_extend(a, ty);
    let signed_b = sign_extend(b, ty);
    let width = ty.bits();
    Some(match inst.op {
        Op::Add | Op::PtrAdd => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::SMulHi => ((i128::from(signed_a) * i128::from(signed_b)) >> width) as u64,
        Op::UMulHi => ((u128::from(a) * u128::from(b)) >> width) as u64,
        Op::SDiv if b != 0 => signed_a.wrapping_div(signed_b) as u64,
        Op::SRem if b != 0 => signed_a.wrapping_rem(signed_b) as u64,
        Op::UDiv => a.checked_div(b)?,
        Op::URem => a.checked_rem(b)?,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl => a.unbounded_shl(b as u32),
        Op::LShr => a.unbounded_shr(b as u32),
        Op::AShr => signed_a.unbounded_shr(b as u32) as u64,
        Op::SMin => signed_a.min(signed_b) as u64,
        Op::SMax => signed_a.max(signed_b) as u64,
        Op::UMin => a.min(b),
        Op::UMax => a.max(b),
        Op::Abs => signed_a.unsigned_abs(),
        Op::BitReverse => a.reverse_bits() >> (64 - width),
        Op::PopCount => a.count_ones().into(),
        Op::LeadingZeros => (a.leading_zeros() - (64 - width)).into(),
        Op::BytePermute => permute_bytes(b << 32 | a, c),
        Op::FunnelShl => (b << 32 | a) << (c % 32) >> 32,
        Op::FunnelShr => (b << 32 | a) >> (c % 32),
        Op::Dot4 => dot4(inst.mode, a, b).wrapping_add(c),
        Op::ICmp => {
            let ordering = if inst.mode.has(Mode::UNSIGNED) { a.cmp(&b) } else { signed_a.cmp(&signed_b) };
            inst.mode.has(outcome(Some(ordering))).into()
        }
        Op::ZExt | Op::Trunc => a,
        Op::SExt => signed_a as u64,
        Op::HighHalf => a >> (width / 2),
        Op::Pack => b << width | a,
        _ => return None,
    })
}

fn permute_bytes(bytes: u64, selector: u64) -> u64 {
    let picked = |position: u64| {
        let nibble = selector >> (4 * position);
        let byte = (bytes >> (8 * (nibble & 7))) as u8;
        u64::from(if nibble & 8 != 0 { (byte as i8 >> 7) as u8 } else { byte }) << (8 * position)
    };
    (0..4).map(picked).sum()
}

fn dot4(mode: Mode, a: u64, b: u64) -> u64 {
    let element = |word: u64, position: u32, signedness: Mode| {
        let byte = (word >> (8 * position)) as u8;
        if mode.has(signedness) { i64::from(byte as i8) } else { i64::from(byte) }
    };
    (0..4).map(|at| element(a, at, Mode::FIRST_SIGNED) * element(b, at, Mode::SECOND_SIGNED)).sum::<i64>() as u64
}

fn rounding(mode: Mode) -> Round {
    match mode.get(Field::ROUNDING) {
        Mode::TOWARD_ZERO => Round::TowardZero,
        Mode::DOWN => Round::TowardNegative,
        Mode::UP => Round::TowardPositive,
        _ => Round::NearestTiesToEven,
    }
}

fn round_to_whole(value: f64, round: Round) -> f64 {
    match round {
        Round::TowardZero => value.trunc(),
        Round::TowardNegative => value.floor(),
        Round::TowardPositive => value.ceil(),
        _ => value.round_ties_even(),
    }
}

fn evaluate_float(inst: &Inst, source: Type, operands: [u64; 3]) -> Option<u64> {
    let (ty, round) = (inst.ty, rounding(inst.mode));
    if matches!(inst.op, Op::SToF | Op::UToF) {
        let whole = if inst.op == Op::SToF { sign_extend(operands[0], source).into() } else { operands[0].into() };
        return with_format!(ty, F => Some(F::from_i128_r(whole, round).value.to_bits() as u64));
    }
    // Whether a result near the least normal number is flushed depends on when the hardware rounds it.
    let may_flush = |bits: u64, ty: Type| {
        let magnitude = bits as u32 & !(1 << 31);
        inst.mode.has(Mode::FTZ) && ty == Type::F32 && (1..=f32::MIN_POSITIVE.to_bits()).contains(&magnitude)
    };
    if operands.iter().any(|&bits| may_flush(bits, source)) {
        return None;
    }
    let [a_bits, b_bits, _] = operands;
    let (a, b) = (float_value(a_bits, source)?, float_value(b_bits, source)?);
    let sign = 1 << (source.bits() - 1);
    let result = match inst.op {
        Op::FCmp => return Some(inst.mode.has(outcome(a.partial_cmp(&b))).into()),
        Op::FNeg => return Some(a_bits ^ sign),
        Op::FAbs => return Some(a_bits & !sign),
        Op::CopySign => return Some(a_bits & !sign | b_bits & sign),
        Op::FToS | Op::FToU if a.is_nan() => return None,
        Op::FToS => return Some((round_to_whole(a, round) as i64).clamp(ty.signed_min(), ty.signed_max()) as u64),
        Op::FToU => return Some((round_to_whole(a, round) as u64).min(ty.mask())),
        Op::FMin | Op::FMax => {
            let wanted = if inst.op == Op::FMin { Ordering::Less } else { Ordering::Greater };
            if !a.is_nan() && (b.is_nan() || a.total_cmp(&b) == wanted) { a_bits } else { b_bits }
        }
        Op::FRound => float_bits(round_to_whole(a, round), ty),
        Op::Saturate => float_bits(if a > 0.0 { a.min(1.0) } else { 0.0 }, ty),
        Op::FConvert => narrow(a, ty, round)?,
        Op::FDiv | Op::Rcp | Op::Sqrt if inst.mode.get(Field::ACCURACY) != Mode::EXACT => return None,
        // A double's root, rounded again to any narrower format, is the correctly rounded root.
        Op::Sqrt if round == Round::NearestTiesToEven => float_bits(a.sqrt(), ty),
        op => with_format!(ty, F => rounded_arithmetic::<F>(op, operands, round))?,
    };
    (!float_value(result, ty)?.is_nan() && !may_flush(result, ty)).then_some(result)
}

fn rounded_arithmetic<F: Float>(op: Op, operands: [u64; 3], round: Round) -> Option<u64> {
    let [a, b, c] = operands.map(|bits| F::from_bits(bits.into()));
    let result = match op {
        Op::FAdd => a.add_r(b, round),
        Op::FSub => a.sub_r(b, round),
        Op::FMul => a.mul_r(b, round),
        Op::FDiv => a.div_r(b, round),
        Op::Rcp => F::from_u128(1).value.div_r(a, round),
        Op::Fma => a.mul_add_r(b, c, round),
        _ => return None,
    };
    Some(result.value.to_bits() as u64)
}
