//! What Southern Islands has no instruction for, and every later processor has.

use warpsmith_codegen::expand::{Expander, Expansion, Target, float, integer};
use warpsmith_ir::{Body, Field, Inst, Intrinsic, Mode, Op, Type, Value};
use warpsmith_opt::Source;

/// From here on, every f64 is a whole number.
const WHOLE: f64 = (1u64 << 52) as f64;

pub fn expansion(inst: &Inst, from: Type) -> Option<Expansion> {
    use Op::*;
    let rounding = inst.mode.get(Field::ROUNDING);
    let is_arithmetic = matches!(inst.op, FAdd | FSub | FMul | Fma | FMin | FMax) && rounding == Mode::NEAREST;
    Some(match (inst.op, from) {
        (BytePermute, _) => integer::permute,
        (Dot4, _) => integer::dot_of_bytes,
        (FRound, Type::F64) => round_f64,
        (FToS | FToU, Type::F64) if rounding != Mode::TOWARD_ZERO => round_first,
        (_, Type::F16x2) if is_arithmetic => float::lane_by_lane,
        (Fma, Type::F16) if is_arithmetic => float::fused_in_f64,
        (_, Type::F16) if is_arithmetic || matches!(inst.op, FRound | Saturate | FCmp) => float::in_f32,
        _ => return None,
    })
}

fn round_first(ex: &mut Expander, Inst { op, ty, mode, args: [x, ..] }: Inst) -> Value {
    let whole = ex.emit(Op::FRound, Type::F64, mode, &[x]);
    ex.emit(op, ty, Mode::TOWARD_ZERO, &[whole])
}

/// Adding 2^52 rounds a magnitude to nearest, and a step of one mends that where it went the wrong way.
fn round_f64(ex: &mut Expander, Inst { ty, mode, args: [x, ..], .. }: Inst) -> Value {
    let size = ex.op(Op::FAbs, &[x]);
    let raised = ex.with_float(Op::FAdd, size, WHOLE);
    let nearest_size = ex.with_float(Op::FSub, raised, WHOLE);
    let nearest = ex.op(Op::CopySign, &[nearest_size, x]);
    let mend = |ex: &mut Expander, got, is_wrong, wanted, step| {
        let is_wrong = ex.out.compare(is_wrong, got, wanted);
        let step = ex.choose_float(is_wrong, ty, [step, 0.0]);
        ex.op(Op::FAdd, &[got, step])
    };
    let whole = match mode.get(Field::ROUNDING) {
        Mode::TOWARD_ZERO => mend(ex, nearest_size, Mode::FOGT, size, -1.0),
        Mode::DOWN => mend(ex, nearest, Mode::FOGT, x, -1.0),
        Mode::UP => mend(ex, nearest, Mode::FOLT, x, 1.0),
        _ => nearest,
    };
    let signed = ex.op(Op::CopySign, &[whole, x]);
    let has_fraction = ex.compare_float(Mode::FOLT, size, WHOLE);
    ex.out.select(has_fraction, signed, x)
}

/// Replaces what would be `ds_bpermute_b32`.
pub struct NoPermutes;

impl Target for NoPermutes {
    fn expansion(&self, _: &Body, _: &Inst) -> Option<Expansion> {
        None
    }

    fn may_change_pooled(&self, inst: &Inst) -> bool {
        inst.op == Op::ShuffleIndex
            || inst.op == Op::WaveIntrinsic && inst.immediate() == Intrinsic::AmdgcnDsBpermute as u32
    }

    fn expand_pooled(&self, ex: &mut Expander, source: Source, value: Value, operands: &[Value]) -> Option<Value> {
        let lane = if source.body[value].op == Op::ShuffleIndex {
            let [all, zero] = [-1, 0].map(|constant| ex.out.int(Type::I32, constant));
            let in_half = ex.out.call_intrinsic(Intrinsic::AmdgcnMbcntLo, &[all, zero])[0];
            let own = ex.out.call_intrinsic(Intrinsic::AmdgcnMbcntHi, &[all, in_half])[0];
            let first_of_warp = ex.with_int(Op::And, own, 32);
            ex.op(Op::Add, &[first_of_warp, operands[2]])
        } else {
            ex.with_int(Op::LShr, operands[0], 2)
        };
        Some(read_any_lane(ex, operands[1], lane))
    }
}

/// The value of a lane of the wave. Each round serves the lanes that ask for the same one, and all stay on.
fn read_any_lane(ex: &mut Expander, value: Value, lane: Value) -> Value {
    let (truth, result) = (ex.out.boolean(true), ex.out.declare(Type::I32));
    let everyone = ex.out.call_intrinsic(Intrinsic::AmdgcnBallotW64, &[truth])[0];
    let none_yet = ex.out.undef(Type::I32);
    ex.out.set(result, none_yet);
    ex.repeat(everyone, |ex, unserved| {
        let zeros = integer::leading_zeros(ex, Inst::new(Op::LeadingZeros, Type::I32, Mode::NONE, &[unserved]));
        let asker = ex.with_int(Op::Xor, zeros, 63);
        let asked = ex.out.call_intrinsic(Intrinsic::AmdgcnReadlane, &[lane, asker])[0];
        let theirs = ex.out.call_intrinsic(Intrinsic::AmdgcnReadlane, &[value, asked])[0];
        let (is_served, old) = (ex.out.compare(Mode::EQ, lane, asked), ex.out.get(result));
        let new = ex.out.select(is_served, theirs, old);
        ex.out.set(result, new);
        let served = ex.out.call_intrinsic(Intrinsic::AmdgcnBallotW64, &[is_served])[0];
        let left = ex.op(Op::Xor, &[unserved, served]);
        (left, ex.out.compare_constant(Mode::EQ, left, 0))
    });
    ex.out.get(result)
}
