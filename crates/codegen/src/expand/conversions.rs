//! Conversions that involve 64-bit integers or bf16, or that round in a direction.

use warpsmith_ir::{Field, Inst, Mode, Op, Type, Value};

use super::{Expander, Expansion, WORD};

#[inline]
pub fn expansion(inst: &Inst, from: Type) -> Option<Expansion> {
    use Op::*;
    use Type::*;
    let is_directed = inst.mode.get(Field::ROUNDING) != Mode::NEAREST;
    Some(match (inst.op, from, inst.ty) {
        (FToS | FToU, F16 | BF16, _) => by_way_of_f32,
        (FToS | FToU, _, I64) => to_i64,
        (FToS | FToU, _, I8 | I16) => to_narrow_int,
        (SToF | UToF, I1, _) => from_truth,
        (SToF | UToF, I64, F64) if !is_directed => i64_to_f64,
        (SToF | UToF, I64, F64) => i64_to_directed_f64,
        (SToF | UToF, I64, _) => from_shortened_i64,
        (SToF | UToF, _, F16 | BF16 | F32) if is_directed || inst.ty == BF16 => by_way_of_f64,
        (FConvert, F16, BF16) | (FConvert, BF16, F16) => by_way_of_f32,
        (FConvert, ..) if inst.ty.bits() > from.bits() => return None,
        (FConvert, ..) if is_directed => narrow_in_direction,
        (FConvert, F64, F16 | BF16) => narrow_twice,
        (FConvert, F32, BF16) => to_bf16,
        _ => return None,
    })
}

pub fn by_way_of_f32(ex: &mut Expander, inst: Inst) -> Value {
    let single = ex.convert(Op::FConvert, inst.args[0], Type::F32);
    ex.emit(inst.op, inst.ty, inst.mode, &[single])
}

pub fn by_way_of_f64(ex: &mut Expander, inst: Inst) -> Value {
    let double = ex.convert(inst.op, inst.args[0], Type::F64);
    ex.emit(Op::FConvert, inst.ty, inst.mode, &[double])
}

pub fn from_truth(ex: &mut Expander, inst: Inst) -> Value {
    ex.choose_float(inst.args[0], inst.ty, [if inst.op == Op::SToF { -1.0 } else { 1.0 }, 0.0])
}

/// Each word's own conversion clamps, and so the whole does.
pub fn to_i64(ex: &mut Expander, Inst { op, mode, args: [x, ..], .. }: Inst) -> Value {
    let rounded = ex.emit(Op::FRound, ex.out.ty(x), mode, &[x]);
    let whole = ex.convert(Op::FConvert, rounded, Type::F64);
    let words = ex.with_float(Op::FMul, whole, 1.0 / WORD);
    let high = ex.emit(op, Type::I32, Mode::DOWN, &[words]);
    let taken = ex.convert(if op == Op::FToS { Op::SToF } else { Op::UToF }, high, Type::F64);
    let scale = ex.out.float(Type::F64, -WORD);
    let rest = ex.op(Op::Fma, &[taken, scale, whole]);
    let low = ex.emit(Op::FToU, Type::I32, Mode::TOWARD_ZERO, &[rest]);
    ex.emit(Op::Pack, Type::I64, Mode::NONE, &[low, high])
}

pub fn to_narrow_int(ex: &mut Expander, Inst { op, ty, mode, args: [x, ..] }: Inst) -> Value {
    let wide = ex.emit(op, Type::I32, mode, &[x]);
    let clamped = if op == Op::FToU {
        ex.with_int(Op::UMin, wide, ty.mask() as i64)
    } else {
        let capped = ex.with_int(Op::SMin, wide, ty.signed_max());
        ex.with_int(Op::SMax, capped, ty.signed_min())
    };
    ex.out.truncate(clamped, ty)
}

/// Two doubles whose exact sum is an i64.
fn parts_of(ex: &mut Expander, op: Op, value: Value) -> [Value; 2] {
    let [low, high] = ex.halves(value);
    let high = ex.convert(op, high, Type::F64);
    [ex.with_float(Op::FMul, high, WORD), ex.convert(Op::UToF, low, Type::F64)]
}

pub fn i64_to_f64(ex: &mut Expander, inst: Inst) -> Value {
    let parts = parts_of(ex, inst.op, inst.args[0]);
    ex.op(Op::FAdd, &parts)
}

pub fn i64_to_directed_f64(ex: &mut Expander, inst: Inst) -> Value {
    let [high, low] = parts_of(ex, inst.op, inst.args[0]);
    let nearest = ex.op(Op::FAdd, &[high, low]);
    let taken = ex.op(Op::FSub, &[nearest, high]);
    ex.redirect(nearest, [taken, low], inst.mode)
}

/// Where a double cannot hold every bit, the lowest twelve become one that says whether any was set.
pub fn from_shortened_i64(ex: &mut Expander, inst: Inst) -> Value {
    let [low, high] = ex.halves(inst.args[0]);
    let offset = ex.with_int(Op::Add, high, if inst.op == Op::SToF { 1 << 20 } else { 0 });
    let is_long = ex.out.compare_constant(Mode::UGE, offset, 1 << 21);
    let tail = ex.with_int(Op::And, low, 0xfff);
    let carried = ex.with_int(Op::Add, tail, 0xfff);
    let marked = ex.op(Op::Or, &[low, carried]);
    let shortened = ex.with_int(Op::And, marked, !0xfff);
    let low = ex.out.select(is_long, shortened, low);
    let exact = ex.emit(Op::Pack, Type::I64, Mode::NONE, &[low, high]);
    by_way_of_f64(ex, Inst::new(inst.op, inst.ty, inst.mode, &[exact]))
}

pub fn narrow_in_direction(ex: &mut Expander, Inst { ty, mode, args: [x, ..], .. }: Inst) -> Value {
    let nearest = ex.convert(Op::FConvert, x, ty);
    let back = ex.convert(Op::FConvert, nearest, ex.out.ty(x));
    ex.redirect(nearest, [back, x], mode)
}

pub fn narrow_twice(ex: &mut Expander, Inst { ty, args: [x, ..], .. }: Inst) -> Value {
    let nearest = ex.convert(Op::FConvert, x, Type::F32);
    let back = ex.convert(Op::FConvert, nearest, Type::F64);
    let odd = ex.round_to_odd(nearest, [back, x]);
    ex.convert(Op::FConvert, odd, ty)
}

pub fn to_bf16(ex: &mut Expander, inst: Inst) -> Value {
    let (x, bits) = (inst.args[0], ex.bits(inst.args[0]));
    let kept = ex.with_int(Op::LShr, bits, 16);
    let (parity, nearly_half) = (ex.with_int(Op::And, kept, 1), ex.with_int(Op::Add, bits, 0x7fff));
    let rounded = ex.op(Op::Add, &[nearly_half, parity]);
    let is_nan = ex.out.compare(Mode::UNORDERED, x, x);
    let nan = ex.out.int(Type::I32, 0x7fff_0000);
    let chosen = ex.out.select(is_nan, nan, rounded);
    let [_, high] = ex.halves(chosen);
    ex.out.bitcast(high, Type::BF16)
}

impl Expander<'_> {
    /// Turns a result that was rounded to nearest into one that is rounded as `mode` says.
    /// `got` and `wanted` compare as that result and the exact one do.
    pub fn redirect(&mut self, nearest: Value, [got, wanted]: [Value; 2], mode: Mode) -> Value {
        let (bits, rounding) = (self.bits(nearest), mode.get(Field::ROUNDING));
        let ty = self.out.ty(bits);
        let is_negative = self.out.compare_constant(Mode::SLT, bits, 0);
        let [is_above, is_below] = [Mode::FOGT, Mode::FOLT].map(|condition| self.out.compare(condition, got, wanted));
        let [inward, outward, none] = [-1, 1, 0].map(|step| self.out.int(ty, step));
        let (is_wrong, step) = match rounding {
            Mode::DOWN => (is_above, self.out.select(is_negative, outward, inward)),
            Mode::UP => (is_below, self.out.select(is_negative, inward, outward)),
            _ => (self.out.select(is_negative, is_below, is_above), inward),
        };
        let step = self.out.select(is_wrong, step, none);
        let moved = self.op(Op::Add, &[bits, step]);
        self.out.bitcast(moved, self.out.ty(nearest))
    }

    /// Likewise, toward zero with the last bit set if that is inexact. Rounding this to fewer bits rounds only once.
    pub fn round_to_odd(&mut self, nearest: Value, [got, wanted]: [Value; 2]) -> Value {
        let truncated = self.redirect(nearest, [got, wanted], Mode::TOWARD_ZERO);
        let bits = self.bits(truncated);
        let is_inexact = self.out.compare(Mode::FONE, got, wanted);
        let mark = self.out.zero_extend(is_inexact, self.out.ty(bits));
        let odd = self.op(Op::Or, &[bits, mark]);
        self.out.bitcast(odd, self.out.ty(nearest))
    }
}
