//! What each ALU instruction computes. Transcendental ones give the correctly rounded result.

use std::cmp::Ordering;
use std::f64::consts::TAU;

use warpsmith_isa_r600::{Alu, Domain, Feature, Opcode, Processor, Relation, Use};

use crate::float::{Format, Rounding};
use crate::terascale::arithmetic::{bit_field, each_lane, extreme, flushed, found_bit, legacy_product, saturated};
use crate::wave::Lanes;

pub type Operands = [Lanes; 3];

fn clamped(value: f32) -> f32 {
    value.clamp(f32::MIN, f32::MAX)
}

fn zero_for_infinity(value: f32) -> f32 {
    if value.is_infinite() { 0f32.copysign(value) } else { value }
}

fn reciprocal_root(value: f32) -> f32 {
    f64::from(value).sqrt().recip() as f32
}

fn holds(opcode: Opcode, a: u32, b: u32) -> bool {
    let order = match opcode.reads() {
        Domain::Float => flushed(a).partial_cmp(&flushed(b)),
        Domain::Signed => Some((a as i32).cmp(&(b as i32))),
        Domain::Unsigned => Some(a.cmp(&b)),
    };
    match opcode.condition() {
        Relation::Equal => order == Some(Ordering::Equal),
        Relation::Greater => order == Some(Ordering::Greater),
        Relation::AtLeast => order.is_some_and(Ordering::is_ge),
        Relation::Unequal => order != Some(Ordering::Equal),
    }
}

pub fn compute(opcode: Opcode, processor: Processor, operands: &Operands, lanes: usize) -> Lanes {
    macro_rules! words {
        (|$a:pat_param, $b:pat_param, $c:pat_param| $body:expr) => {
            each_lane(operands.each_ref(), lanes, |$a, $b, $c| $body)
        };
    }
    macro_rules! floats {
        (|$a:pat_param, $b:pat_param, $c:pat_param| $body:expr) => {
            words!(|a, b, c| {
                let ($a, $b, $c) = (flushed(a), flushed(b), flushed(c));
                f32::to_bits($body)
            })
        };
    }
    let one = 1f32.to_bits();
    match opcode.purpose() {
        Use::GivesFloat | Use::Kills => return words!(|a, b, _| one * u32::from(holds(opcode, a, b))),
        Use::GivesMask => return words!(|a, b, _| u32::from(holds(opcode, a, b)).wrapping_neg()),
        Use::Predicates => return words!(|a, b, _| one * u32::from(!holds(opcode, a, b))),
        Use::Chooses => return words!(|a, b, c| if holds(opcode, a, 0) { b } else { c }),
        Use::Computes => {}
    }
    let radians = |angle: f32| f64::from(angle) * if processor.has(Feature::Revolutions) { TAU } else { 1.0 };
    let short = |a: u32| u64::from(a & 0xff_ffff);
    let signed_short = |a: u32| i64::from((a << 8) as i32 >> 8);
    let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    use Opcode::*;
    match opcode {
        Add => floats!(|a, b, _| a + b),
        Mul => floats!(|a, b, _| legacy_product(a, b)),
        MulIeee => floats!(|a, b, _| a * b),
        Max => floats!(|a, b, _| if a >= b { a } else { b }),
        Min => floats!(|a, b, _| if a < b { a } else { b }),
        MaxDx10 => floats!(|a, b, _| extreme(a, b, Ordering::Greater)),
        MinDx10 => floats!(|a, b, _| extreme(a, b, Ordering::Less)),
        Fract => floats!(|a, _, _| a - a.floor()),
        Trunc => floats!(|a, _, _| a.trunc()),
        Ceil => floats!(|a, _, _| a.ceil()),
        Rndne => floats!(|a, _, _| a.round_ties_even()),
        Floor => floats!(|a, _, _| a.floor()),
        Muladd => floats!(|a, b, c| flushed(legacy_product(a, b).to_bits()) + c),
        MuladdIeee => floats!(|a, b, c| flushed((a * b).to_bits()) + c),
        Fma => floats!(|a, b, c| a.mul_add(b, c)),
        MulLit => floats!(|a, b, c| if b > f32::MIN && c > 0.0 { legacy_product(a, b) } else { f32::MIN }),
        ExpIeee => floats!(|a, _, _| libm::exp2(a.into()) as f32),
        LogIeee => floats!(|a, _, _| libm::log2(a.into()) as f32),
        LogClamped => floats!(|a, _, _| clamped(libm::log2(a.into()) as f32)),
        RecipIeee => floats!(|a, _, _| a.recip()),
        RecipClamped => floats!(|a, _, _| clamped(a.recip())),
        RecipFf => floats!(|a, _, _| zero_for_infinity(a.recip())),
        RecipsqrtIeee => floats!(|a, _, _| reciprocal_root(a)),
        RecipsqrtClamped => floats!(|a, _, _| clamped(reciprocal_root(a))),
        RecipsqrtFf => floats!(|a, _, _| zero_for_infinity(reciprocal_root(a))),
        SqrtIeee => floats!(|a, _, _| a.sqrt()),
        Sin => floats!(|a, _, _| libm::sin(radians(a)) as f32),
        Cos => floats!(|a, _, _| libm::cos(radians(a)) as f32),

        Mov | MovaInt | AluNop | GroupBarrier => operands[0],
        FltToInt => words!(|a, _, _| flushed(a) as i32 as u32),
        FltToUint => words!(|a, _, _| flushed(a) as u32),
        FltToIntFloor => words!(|a, _, _| flushed(a).floor() as i32 as u32),
        IntToFlt => words!(|a, _, _| (a as i32 as f32).to_bits()),
        UintToFlt => words!(|a, _, _| (a as f32).to_bits()),
        Flt32ToFlt16 => words!(|a, _, _| Format::F16.round(flushed(a).into(), Rounding::NearestEven) as u32),
        Flt16ToFlt32 => words!(|a, _, _| (Format::F16.value((a & 0xffff).into()) as f32).to_bits()),
        Ubyte0Flt | Ubyte1Flt | Ubyte2Flt | Ubyte3Flt => {
            words!(|a, _, _| f32::from(a.to_le_bytes()[opcode as usize - Ubyte0Flt as usize]).to_bits())
        }

        AndInt => words!(|a, b, _| a & b),
        OrInt => words!(|a, b, _| a | b),
        XorInt => words!(|a, b, _| a ^ b),
        NotInt => words!(|a, _, _| !a),
        AddInt => words!(|a, b, _| a.wrapping_add(b)),
        SubInt => words!(|a, b, _| a.wrapping_sub(b)),
        MaxInt => words!(|a, b, _| (a as i32).max(b as i32) as u32),
        MinInt => words!(|a, b, _| (a as i32).min(b as i32) as u32),
        MaxUint => words!(|a, b, _| a.max(b)),
        MinUint => words!(|a, b, _| a.min(b)),
        AshrInt => words!(|a, b, _| (a as i32).wrapping_shr(b) as u32),
        LshrInt => words!(|a, b, _| a.wrapping_shr(b)),
        LshlInt => words!(|a, b, _| a.wrapping_shl(b)),
        MulloInt | MulloUint => words!(|a, b, _| a.wrapping_mul(b)),
        MulhiInt => words!(|a, b, _| ((i64::from(a as i32) * i64::from(b as i32)) >> 32) as u32),
        MulhiUint => words!(|a, b, _| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        RecipUint => {
            words!(|a, _, _| (1u64 << 32).checked_div(a.into()).and_then(|it| it.try_into().ok()).unwrap_or(u32::MAX))
        }
        MulUint24 => words!(|a, b, _| (short(a) * short(b)) as u32),
        MulhiUint24 => words!(|a, b, _| ((short(a) * short(b)) >> 32) as u32),
        MuladdUint24 => words!(|a, b, c| ((short(a) * short(b)) as u32).wrapping_add(c)),
        MulInt24 => words!(|a, b, _| (signed_short(a) * signed_short(b)) as u32),
        MulhiInt24 => words!(|a, b, _| ((signed_short(a) * signed_short(b)) >> 32) as u32),
        MuladdInt24 => words!(|a, b, c| ((signed_short(a) * signed_short(b)) as u32).wrapping_add(c)),
        AddcUint => words!(|a, b, _| a.overflowing_add(b).1.into()),
        SubbUint => words!(|a, b, _| (a < b).into()),
        BfrevInt => words!(|a, _, _| a.reverse_bits()),
        BfmInt => words!(|a, b, _| (1u32.wrapping_shl(a) - 1).wrapping_shl(b)),
        BcntInt => words!(|a, _, _| a.count_ones()),
        FfbhUint => words!(|a, _, _| found_bit(a.leading_zeros())),
        FfblInt => words!(|a, _, _| found_bit(a.trailing_zeros())),
        FfbhInt => words!(|a, _, _| found_bit(a.leading_zeros().max(a.leading_ones()))),
        BfeUint | BfeInt => words!(|a, b, c| bit_field(a, b, c, opcode == BfeInt)),
        BfiInt => words!(|a, b, c| a & b | !a & c),
        BitAlignInt => words!(|a, b, c| (pair(a, b) >> (c % 32)) as u32),
        ByteAlignInt => words!(|a, b, c| (pair(a, b) >> (8 * (c % 4))) as u32),
        _ => unreachable!("{} is not computed in one slot of a bundle", opcode.name()),
    }
}

/// What one slot gets from an instruction that stands in all four.
pub fn reduce(opcode: Opcode, slots: &[Operands; 5], slot: usize) -> Lanes {
    std::array::from_fn(|lane| {
        let [a, b] = [0, 1].map(|source| [0, 1, 2, 3].map(|slot| flushed(slots[slot][source][lane])));
        let sum =
            |product: fn(f32, f32) -> f32| (1..4).fold(product(a[0], b[0]), |sum, at| sum + product(a[at], b[at]));
        let result = match opcode {
            Opcode::Dot4 => sum(legacy_product),
            Opcode::Dot4Ieee => sum(|a, b| a * b),
            Opcode::Max4 => a.into_iter().fold(f32::NEG_INFINITY, f32::max),
            // Its first sources are z, z, x and y.
            _ => cube(a[2], a[3], a[0])[slot],
        };
        result.to_bits()
    })
}

fn cube(x: f32, y: f32, z: f32) -> [f32; 4] {
    if z.abs() >= x.abs() && z.abs() >= y.abs() {
        if z < 0.0 { [-y, -x, 2.0 * z, 5.0] } else { [-y, x, 2.0 * z, 4.0] }
    } else if y.abs() >= x.abs() {
        if y < 0.0 { [-z, x, 2.0 * y, 3.0] } else { [z, x, 2.0 * y, 2.0] }
    } else if x < 0.0 {
        [-y, z, 2.0 * x, 1.0]
    } else {
        [-y, -z, 2.0 * x, 0.0]
    }
}

/// Scales, clamps and flushes a result.
pub fn finish(alu: &Alu, results: &mut [u32]) {
    if alu.scale != 0 || alu.clamps {
        let scale = [1.0, 2.0, 4.0, 0.5][usize::from(alu.scale)];
        let limited = |value: f32| if alu.clamps { saturated(value) } else { value };
        results.iter_mut().for_each(|bits| *bits = limited(flushed(*bits) * scale).to_bits());
    }
    if alu.opcode.is_float_result() {
        results.iter_mut().for_each(|bits| *bits = flushed(*bits).to_bits());
    }
}
