//! Chooses the expansions for a machine of words, and has those of integers that need no `f64`.

use warpsmith_ir::{Body, Field, Inst, Mode, Op, SpecialRegister, Type, Value};
use warpsmith_opt::Source;

use super::{Abilities, floats, lanes, textures};
use crate::expand::{Expander, Expansion, Target, WORD, conversions, float, integer, operand_type, threads, warps};

impl Target for Abilities {
    #[inline]
    fn expansion(&self, body: &Body, inst: &Inst) -> Option<Expansion> {
        use Op::*;
        use Type::*;
        let (op, ty, from) = (inst.op, inst.ty, operand_type(body, inst));
        if from == F64 || ty == F64 {
            return None;
        }
        let is_nearest = inst.mode.get(Field::ROUNDING) == Mode::NEAREST;
        let is_exact = inst.mode.get(Field::ACCURACY) == Mode::EXACT;
        let adds_floats = ty.is_float() && inst.mode.get(Field::COMBINER) != Mode::COMBINE_EXCHANGE;
        Some(match (op, from) {
            (UDiv | URem, I64) => divide_wide,
            (BytePermute, _) => integer::permute,
            (PopCount, _) if !self.has_bit_counts => count_ones,
            (LeadingZeros, I32) if !self.has_bit_counts => count_leading_zeros,
            (BitReverse, I32 | I64) if !self.has_bit_counts => reverse_bits,
            (Dot4, _) => integer::dot_of_bytes,
            (Special, _) if inst.immediate() == SpecialRegister::Lane as u32 => lanes::lane,
            (BarrierCount | BarrierAll | BarrierAny, _) => threads::counting_barrier,
            (Atomic, _) if ty.bytes() < 4 || adds_floats => threads::atomic_by_retrying,
            (CompareSwap, _) if ty.bytes() < 4 => threads::atomic_by_retrying,

            (FToS | FToU, F32) if ty == I64 => to_wide,
            (SToF | UToF, I1) => conversions::from_truth,
            (SToF | UToF, _) if ty != F32 || !is_nearest => round_integer,
            (SToF | UToF, I64) => from_wide,
            (FConvert, F16 | BF16) if ty == F32 => floats::widen,
            (FConvert, F32) if ty == F16 && is_nearest => floats::to_f16,
            (FToS | FToU | FConvert, _) => return conversions::expansion(inst, from),

            (FNeg | FAbs | CopySign | Bitcast | Select | Store, _) => return None,
            (_, F16x2 | BF16x2) => float::lane_by_lane,
            (FRound | FCmp, F16 | BF16) => float::in_f32,
            (_, F16 | BF16 | F32) if !is_nearest => return None,
            (Fma, F16 | BF16) => |ex, inst| float::fused_in(ex, inst, F32),
            (_, F16 | BF16) => float::in_f32,
            (Fma, F32) if !self.has_fma => floats::fused,
            (FDiv | Rcp, F32) if is_exact => floats::divide,
            (FDiv, F32) => floats::divide_roughly,
            (Sqrt, F32) if is_exact => floats::square_root,
            (Tanh, F32) => float::tanh,
            _ => return integer::expansion(body, inst, from).or_else(|| warps::expansion(inst)),
        })
    }

    fn may_change_pooled(&self, inst: &Inst) -> bool {
        inst.op.is_intrinsic() || warps::is_shuffle(inst.op)
    }

    fn expand_pooled(&self, ex: &mut Expander, source: Source, value: Value, operands: &[Value]) -> Option<Value> {
        match source.body.intrinsic(value) {
            Some(intrinsic) => textures::project_onto_cube(ex, intrinsic, operands),
            None => Some(warps::shuffle(ex, source.body[value].op, operands[1], operands[2], operands[3])),
        }
    }

    fn read_lane(&self, ex: &mut Expander, value: Value, lane: Value) -> Value {
        lanes::read_lane(ex, value, lane)
    }

    fn ballot(&self, ex: &mut Expander, condition: Value) -> Value {
        lanes::ballot(ex, condition)
    }
}

/// The even and the odd fields of `width` bits, each in the place of the even ones.
fn alternate_fields(ex: &mut Expander, value: Value, width: u32) -> [Value; 2] {
    let mask = u64::MAX / ((1 << width) + 1);
    let lowered = ex.with_int(Op::LShr, value, width.into());
    [value, lowered].map(|bits| ex.with_int(Op::And, bits, mask as i64))
}

/// 1, 2, 4 and so on, below the bits of a value.
fn field_widths(ex: &Expander, value: Value) -> impl Iterator<Item = u32> + use<> {
    (0..ex.out.ty(value).bits().ilog2()).map(|power| 1 << power)
}

fn count_ones(ex: &mut Expander, Inst { args: [value, ..], .. }: Inst) -> Value {
    let count = field_widths(ex, value).fold(value, |counts, width| {
        let pairs = alternate_fields(ex, counts, width);
        ex.op(Op::Add, &pairs)
    });
    let count = ex.out.zero_extend(count, Type::I64);
    ex.out.truncate(count, Type::I32)
}

fn count_leading_zeros(ex: &mut Expander, Inst { args: [value, ..], .. }: Inst) -> Value {
    let filled = field_widths(ex, value).fold(value, |filled, width| {
        let lowered = ex.with_int(Op::LShr, filled, width.into());
        ex.op(Op::Or, &[filled, lowered])
    });
    let above = ex.out.not(filled);
    ex.op(Op::PopCount, &[above])
}

fn reverse_bits(ex: &mut Expander, Inst { args: [value, ..], .. }: Inst) -> Value {
    field_widths(ex, value).fold(value, |value, width| {
        let [even, odd] = alternate_fields(ex, value, width);
        let raised = ex.with_int(Op::Shl, even, width.into());
        ex.op(Op::Or, &[raised, odd])
    })
}

/// Within two roundings of an unsigned `i64`.
fn roughly_as_float(ex: &mut Expander, value: Value) -> Value {
    let [low, high] = ex.halves(value).map(|half| ex.convert(Op::UToF, half, Type::F32));
    let high = ex.with_float(Op::FMul, high, WORD);
    ex.op(Op::FAdd, &[high, low])
}

/// A float from 0 up to 2^64, rounded down. Both of its words are exact as floats.
fn whole_part(ex: &mut Expander, size: Value) -> Value {
    let words = ex.with_float(Op::FMul, size, 1.0 / WORD);
    let high = ex.emit(Op::FRound, Type::F32, Mode::TOWARD_ZERO, &[words]);
    let taken = ex.with_float(Op::FMul, high, -WORD);
    let low = ex.op(Op::FAdd, &[taken, size]);
    let halves = [low, high].map(|half| ex.emit(Op::FToU, Type::I32, Mode::TOWARD_ZERO, &[half]));
    ex.emit(Op::Pack, Type::I64, Mode::NONE, &halves)
}

/// Four digits of over 19 bits. The reciprocal is lowered by more than all the roundings can raise it.
fn divide_wide(ex: &mut Expander, inst: Inst) -> Value {
    let [a, b, _] = inst.args;
    let divisor = roughly_as_float(ex, b);
    let reciprocal = ex.emit(Op::Rcp, Type::F32, Mode::APPROX, &[divisor]);
    let reciprocal = ex.with_float(Op::FMul, reciprocal, 1.0 - 0.5f64.powi(20));
    let mut quotient = ex.out.int(Type::I64, 0);
    for _ in 0..4 {
        let rest = integer::remainder_of(ex, a, b, quotient);
        let rest = roughly_as_float(ex, rest);
        let digit = ex.op(Op::FMul, &[rest, reciprocal]);
        let digit = whole_part(ex, digit);
        quotient = ex.op(Op::Add, &[quotient, digit]);
    }
    integer::correct_quotient(ex, inst, quotient, 1)
}

fn to_wide(ex: &mut Expander, Inst { op, mode, args: [x, ..], .. }: Inst) -> Value {
    let rounded = ex.emit(Op::FRound, Type::F32, mode, &[x]);
    let is_signed = op == Op::FToS;
    let size = if is_signed { ex.op(Op::FAbs, &[rounded]) } else { ex.with_float(Op::FMax, rounded, 0.0) };
    let whole = whole_part(ex, size);
    let is_beyond = ex.compare_float(Mode::FOGE, size, WORD * WORD / if is_signed { 2.0 } else { 1.0 });
    let [most, least] = [if is_signed { i64::MAX } else { -1 }, i64::MIN].map(|bound| ex.out.int(Type::I64, bound));
    let positive = ex.out.select(is_beyond, most, whole);
    if !is_signed {
        return positive;
    }
    let negated = ex.out.negate(Mode::NONE, whole);
    let is_negative = ex.compare_float(Mode::FOLT, rounded, 0.0);
    let negative = ex.out.select(is_beyond, least, negated);
    ex.out.select(is_negative, negative, positive)
}

/// The top 32 bits round as the whole does, if their lowest is set when any bit below them is.
fn from_wide(ex: &mut Expander, Inst { op, args: [x, ..], .. }: Inst) -> Value {
    let size = if op == Op::SToF { ex.op(Op::Abs, &[x]) } else { x };
    let [_, high] = ex.halves(size);
    let spare = ex.op(Op::LeadingZeros, &[high]);
    let raised = ex.op(Op::Shl, &[size, spare]);
    let [rest, top] = ex.halves(raised);
    let sticky = ex.with_int(Op::UMin, rest, 1);
    let significand = ex.op(Op::Or, &[top, sticky]);
    let rounded = ex.convert(Op::UToF, significand, Type::F32);
    let biased_32 = ex.out.int(Type::I32, 127 + 32);
    let exponent = ex.op(Op::Sub, &[biased_32, spare]);
    let scale = ex.with_int(Op::Shl, exponent, 23);
    let [_, top] = ex.halves(x);
    let sign = ex.with_int(Op::And, top, if op == Op::SToF { 1 << 31 } else { 0 });
    let scale = ex.op(Op::Or, &[scale, sign]);
    let scale = ex.out.bitcast(scale, Type::F32);
    ex.op(Op::FMul, &[rounded, scale])
}

/// To a 16-bit float, or in a direction: the nearest `f32` is converted back to see which way it erred.
fn round_integer(ex: &mut Expander, Inst { op, ty, mode, args: [x, ..] }: Inst) -> Value {
    let from = ex.out.ty(x);
    let is_signed = op == Op::SToF;
    let nearest = ex.convert(op, x, Type::F32);
    let single = if from.bits() < 32 {
        nearest
    } else {
        let back = ex.emit(if is_signed { Op::FToS } else { Op::FToU }, from, Mode::TOWARD_ZERO, &[nearest]);
        let [is_above, is_below] =
            [Mode::SGT, Mode::SLT].map(|it| ex.out.compare(it | Mode::UNSIGNED.when(!is_signed), back, x));
        let is_clamped = ex.compare_float(Mode::FOGE, nearest, 2f64.powi(from.bits() as i32 - i32::from(is_signed)));
        let is_above = ex.op(Op::Or, &[is_above, is_clamped]);
        let otherwise = ex.choose_float(is_below, Type::F32, [-1.0, 0.0]);
        let [one, zero] = [1.0, 0.0].map(|constant| ex.out.float(Type::F32, constant));
        let error = [ex.out.select(is_above, one, otherwise), zero];
        if ty == Type::F32 { ex.redirect(nearest, error, mode) } else { ex.round_to_odd(nearest, error) }
    };
    if ty == Type::F32 { single } else { ex.emit(Op::FConvert, ty, mode, &[single]) }
}
