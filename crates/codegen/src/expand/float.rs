//! Float arithmetic: 16-bit types by way of f32, IEEE square roots, and approximations that keep denormals.

use std::f64::consts::LOG2_E;

use warpsmith_ir::{Field, Inst, Mode, Op, Type, Value};

use super::{Expander, Expansion};

const LEAST_NORMAL: f64 = f32::MIN_POSITIVE as f64;
/// 2^24, which makes any denormal `f32` normal.
const DENORMAL_SCALE: f64 = (1 << 24) as f64;

#[inline]
pub fn expansion(inst: &Inst, from: Type, flushes_denormals: bool) -> Option<Expansion> {
    use Op::*;
    use Type::*;
    let (op, mode) = (inst.op, inst.mode);
    let is_native = matches!(op, FAdd | FSub | FMul | Fma | FMin | FMax);
    let is_slow = matches!(op, FDiv | Rcp | Sqrt | Rsqrt | Exp2 | Log2 | Sin | Cos | Tanh);
    if !is_native && !is_slow && !matches!(op, FRound | Saturate | FCmp) {
        return None;
    }
    if !matches!(op, FRound | FCmp) && mode.get(Field::ROUNDING) != Mode::NEAREST {
        return None;
    }
    let is_exact = mode.get(Field::ACCURACY) == Mode::EXACT;
    let flushes = mode.has(Mode::FTZ);
    Some(match (op, from) {
        (_, F16x2) if is_native => return None,
        (_, F16x2 | BF16x2) => lane_by_lane,
        (Fma, BF16) => fused_in_f64,
        (_, BF16) => in_f32,
        (_, F16) if is_slow => quickly_in_f32,
        (FDiv | Rcp, F32) if is_exact && flushes_denormals => divide_in_f64,
        (Rcp, _) if is_exact => return None,
        (FDiv, F32) if !is_exact => approximate_quotient,
        (Sqrt, F32) if is_exact => sqrt_f32,
        (Sqrt, F64) => sqrt_f64,
        (Rsqrt, F64) if !flushes => rsqrt_f64,
        (Rcp | Sqrt | Rsqrt | Log2, F32) if !flushes => with_denormal_operand,
        (Exp2, F32) if !flushes => with_denormal_result,
        (Tanh, F32) => tanh,
        _ => return None,
    })
}

pub fn lane_by_lane(ex: &mut Expander, Inst { op, ty, mode, args }: Inst) -> Value {
    let lane = if ty == Type::F16x2 { Type::F16 } else { Type::BF16 };
    let count = op.info().operands.len();
    let results = [0, 1].map(|half| {
        let mut operands = args;
        for operand in &mut operands[..count] {
            let bits = ex.bits(*operand);
            let part = ex.halves(bits)[half];
            *operand = ex.out.bitcast(part, lane);
        }
        let result = ex.emit(op, lane, mode, &operands[..count]);
        ex.bits(result)
    });
    let pair = ex.emit(Op::Pack, Type::I32, Mode::NONE, &results);
    ex.out.bitcast(pair, ty)
}

/// f32 has over twice the precision, so rounding twice gives what rounding once would.
pub fn in_f32(ex: &mut Expander, Inst { op, ty, mode, mut args }: Inst) -> Value {
    let operands = &mut args[..op.info().operands.len()];
    operands.iter_mut().for_each(|operand| *operand = ex.convert(Op::FConvert, *operand, Type::F32));
    if op == Op::FCmp {
        return ex.emit(op, ty, mode, operands);
    }
    let result = ex.emit(op, Type::F32, mode, operands);
    ex.convert(Op::FConvert, result, ty)
}

/// No f16 is denormal in f32, and what is denormal in f32 is zero in f16. A reciprocal that is within two ulps of an
/// f32 rounds to the right f16, as trying them all shows.
fn quickly_in_f32(ex: &mut Expander, inst: Inst) -> Value {
    let mode = if inst.op == Op::Rcp { inst.mode.with(Field::ACCURACY, Mode::APPROX) } else { inst.mode };
    in_f32(ex, Inst { mode: mode | Mode::FTZ, ..inst })
}

pub fn fused_in_f64(ex: &mut Expander, inst: Inst) -> Value {
    fused_in(ex, inst, Type::F64)
}

/// The product is exact in the type `wide`, and Knuth's two-sum gives what the addition loses.
pub fn fused_in(ex: &mut Expander, inst: Inst, wide: Type) -> Value {
    let [a, b, addend] = inst.args.map(|operand| ex.convert(Op::FConvert, operand, wide));
    let product = ex.op(Op::FMul, &[a, b]);
    let sum = ex.op(Op::FAdd, &[product, addend]);
    let addend_part = ex.op(Op::FSub, &[sum, product]);
    let product_part = ex.op(Op::FSub, &[sum, addend_part]);
    let gained = ex.op(Op::FSub, &[product_part, product]);
    let lost = ex.op(Op::FSub, &[addend, addend_part]);
    let mut odd = ex.round_to_odd(sum, [gained, lost]);
    if (inst.ty, wide) == (Type::BF16, Type::F32) {
        // An addend can bring back a product that overflows, and then their sum is exact.
        // A product that is flushed still gives a zero its sign.
        let (size, fused) = (ex.op(Op::FAbs, &[product]), ex.op(Op::Fma, &[a, b, addend]));
        let [overflows, vanishes] = [f64::INFINITY, 0.0].map(|bound| ex.compare_float(Mode::FOEQ, size, bound));
        let is_out_of_range = ex.op(Op::Or, &[overflows, vanishes]);
        odd = ex.out.select(is_out_of_range, fused, odd);
    }
    ex.convert(Op::FConvert, odd, inst.ty)
}

/// The steps of an f32 division need denormals.
pub fn divide_in_f64(ex: &mut Expander, inst: Inst) -> Value {
    let count = inst.op.info().operands.len();
    let operands = [inst.args[0], inst.args[count - 1]].map(|operand| ex.convert(Op::FConvert, operand, Type::F64));
    let quotient = ex.op(inst.op, &operands[..count]);
    ex.convert(Op::FConvert, quotient, Type::F32)
}

/// A factor that brings a value to where neither it nor its reciprocal is denormal.
fn into_range(ex: &mut Expander, x: Value) -> Value {
    let size = ex.op(Op::FAbs, &[x]);
    let is_huge = ex.compare_float(Mode::FOGT, size, 1.0 / LEAST_NORMAL);
    let is_tiny = ex.compare_float(Mode::FOLT, size, LEAST_NORMAL);
    let for_others = ex.choose_float(is_tiny, Type::F32, [DENORMAL_SCALE, 1.0]);
    let for_huge = ex.out.float(Type::F32, 0.25);
    ex.out.select(is_huge, for_huge, for_others)
}

pub fn approximate_quotient(ex: &mut Expander, Inst { mode, args: [mut a, mut b, _], .. }: Inst) -> Value {
    if mode.get(Field::ACCURACY) == Mode::FULL_RANGE || !mode.has(Mode::FTZ) {
        let scale = into_range(ex, b);
        (a, b) = (ex.op(Op::FMul, &[a, scale]), ex.op(Op::FMul, &[b, scale]));
    }
    let reciprocal = ex.emit(Op::Rcp, Type::F32, Mode::APPROX | Mode::FTZ, &[b]);
    ex.op(Op::FMul, &[a, reciprocal])
}

pub fn with_denormal_operand(ex: &mut Expander, Inst { op, ty, mode, args: [x, ..] }: Inst) -> Value {
    let is_tiny = ex.compare_float(Mode::FOLT, x, LEAST_NORMAL);
    let scale = if op == Op::Rcp { into_range(ex, x) } else { ex.choose_float(is_tiny, ty, [DENORMAL_SCALE, 1.0]) };
    let scaled = ex.op(Op::FMul, &[x, scale]);
    let result = ex.emit(op, ty, mode | Mode::FTZ, &[scaled]);
    let (undo, by) = match op {
        Op::Rcp => (Op::FMul, scale),
        Op::Sqrt => (Op::FMul, ex.choose_float(is_tiny, ty, [1.0 / DENORMAL_SCALE.sqrt(), 1.0])),
        Op::Rsqrt => (Op::FMul, ex.choose_float(is_tiny, ty, [DENORMAL_SCALE.sqrt(), 1.0])),
        _ => (Op::FSub, ex.choose_float(is_tiny, ty, [24.0, 0.0])),
    };
    ex.op(undo, &[result, by])
}

pub fn with_denormal_result(ex: &mut Expander, Inst { ty, args: [x, ..], .. }: Inst) -> Value {
    let is_tiny = ex.compare_float(Mode::FOLT, x, -126.0);
    let offset = ex.choose_float(is_tiny, ty, [64.0, 0.0]);
    let scale = ex.choose_float(is_tiny, ty, [0.5f64.powi(64), 1.0]);
    let raised = ex.op(Op::FAdd, &[x, offset]);
    let power = ex.emit(Op::Exp2, ty, Mode::FTZ, &[raised]);
    ex.op(Op::FMul, &[power, scale])
}

/// 1 - 2 / (e^2x + 1), which near zero has lost more than x itself is off.
pub fn tanh(ex: &mut Expander, Inst { ty, args: [x, ..], .. }: Inst) -> Value {
    let exponent = ex.with_float(Op::FMul, x, 2.0 * LOG2_E);
    let power = ex.emit(Op::Exp2, ty, Mode::FTZ, &[exponent]);
    let sum = ex.with_float(Op::FAdd, power, 1.0);
    let reciprocal = ex.emit(Op::Rcp, ty, Mode::APPROX | Mode::FTZ, &[sum]);
    let [factor, one] = [-2.0, 1.0].map(|constant| ex.out.float(ty, constant));
    let (result, size) = (ex.op(Op::Fma, &[reciprocal, factor, one]), ex.op(Op::FAbs, &[x]));
    let is_small = ex.compare_float(Mode::FOLT, size, 1.0 / 128.0);
    ex.out.select(is_small, x, result)
}

/// `addend - a * b`, rounded once.
fn residue(ex: &mut Expander, a: Value, b: Value, addend: Value) -> Value {
    let negated = ex.op(Op::FNeg, &[a]);
    ex.op(Op::Fma, &[negated, b, addend])
}

/// Scales an operand under 2^-`bound` up by 2^`by`, so that no step of `root` underflows.
fn scaled_root(ex: &mut Expander, x: Value, [bound, by]: [i32; 2], root: fn(&mut Expander, Value) -> Value) -> Value {
    let ty = ex.out.ty(x);
    let is_tiny = ex.compare_float(Mode::FOLT, x, 0.5f64.powi(bound));
    let [up, down] = [by, -by / 2].map(|exponent| ex.choose_float(is_tiny, ty, [2f64.powi(exponent), 1.0]));
    let scaled = ex.op(Op::FMul, &[x, up]);
    let result = root(ex, scaled);
    ex.op(Op::FMul, &[result, down])
}

/// The hardware is within one place, and the signs of two residues say which way. For 0 and infinity neither moves it.
pub fn sqrt_f32(ex: &mut Expander, inst: Inst) -> Value {
    scaled_root(ex, inst.args[0], [64, 64], |ex, x| {
        let guess = ex.emit(Op::Sqrt, Type::F32, Mode::APPROX | Mode::FTZ, &[x]);
        let (bits, mut root) = (ex.bits(guess), guess);
        for (step, is_better) in [(-1, Mode::FOLE), (1, Mode::FOGT)] {
            let moved = ex.with_int(Op::Add, bits, step);
            let neighbour = ex.out.bitcast(moved, Type::F32);
            let error = residue(ex, neighbour, guess, x);
            let takes = ex.compare_float(is_better, error, 0.0);
            root = ex.out.select(takes, neighbour, root);
        }
        root
    })
}

/// One step of Goldschmidt's method, and two of Newton's.
pub fn sqrt_f64(ex: &mut Expander, inst: Inst) -> Value {
    scaled_root(ex, inst.args[0], [767, 256], |ex, x| {
        let inverse = ex.emit(Op::Rsqrt, Type::F64, Mode::FTZ, &[x]);
        let half = ex.out.float(Type::F64, 0.5);
        let [rough, rough_slope] = [x, half].map(|factor| ex.op(Op::FMul, &[inverse, factor]));
        let error = residue(ex, rough_slope, rough, half);
        let [mut root, slope] = [rough, rough_slope].map(|value| ex.op(Op::Fma, &[value, error, value]));
        for _ in 0..2 {
            let error = residue(ex, root, root, x);
            root = ex.op(Op::Fma, &[error, slope, root]);
        }
        let [is_zero, is_infinite] = [0.0, f64::INFINITY].map(|special| ex.compare_float(Mode::FOEQ, x, special));
        let is_own_root = ex.op(Op::Or, &[is_zero, is_infinite]);
        ex.out.select(is_own_root, x, root)
    })
}

pub fn rsqrt_f64(ex: &mut Expander, inst: Inst) -> Value {
    let root = ex.op(Op::Sqrt, &[inst.args[0]]);
    ex.op(Op::Rcp, &[root])
}
