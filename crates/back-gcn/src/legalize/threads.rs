//! What threads do together, in terms of one shuffle, one ballot, one barrier and the atomics that the hardware has.

use warpsmith_codegen::expand::threads::{atomic_by_retrying, counting_barrier};
use warpsmith_codegen::expand::{Expander, Expansion, warps};
use warpsmith_ir::{Field, Inst, Intrinsic, Mode, Op, Type, Value};
use warpsmith_isa_gcn::Feature;

use crate::Options;

#[inline]
pub fn expansion(inst: &Inst, from: Type, options: &Options) -> Option<Expansion> {
    use Op::*;
    Some(match inst.op {
        BarrierCount | BarrierAll | BarrierAny => counting_barrier,
        CompareSwap if inst.ty.bytes() < 4 => atomic_by_retrying,
        Atomic if !has_instruction(inst, from, options) => atomic_by_retrying,
        _ => return warps::expansion(inst),
    })
}

fn has_instruction(atomic: &Inst, space: Type, options: &Options) -> bool {
    let combiner = atomic.mode.get(Field::COMBINER);
    let is_system_wide = atomic.mode.get(Field::SCOPE) == Mode::SYSTEM_SCOPE;
    if !atomic.ty.is_float() || combiner == Mode::COMBINE_EXCHANGE {
        // To the memory of the host or of another GPU, PCIe carries only sums, exchanges and compare-and-swap.
        let crosses_bus = matches!(combiner, Mode::COMBINE_ADD | Mode::COMBINE_EXCHANGE);
        return atomic.ty.bytes() >= 4 && (crosses_bus || !is_system_wide || space == Type::SharedPtr);
    }
    let reaches_all_memory = options.processor.has(Feature::FarFloatAtomics) && !is_system_wide;
    atomic.ty == Type::F32 && options.processor.has(Feature::Gfx9) && (space == Type::SharedPtr || reaches_all_memory)
}

/// How an intrinsic that reduces a wave combines its lanes, and what it starts from.
pub fn wave_reduction(intrinsic: Intrinsic) -> Option<(Op, i64)> {
    let ty = intrinsic.info().params.first()?.element;
    Some(match intrinsic.info().llvm_name.strip_prefix("llvm.amdgcn.wave.reduce.")? {
        "add" => (Op::Add, 0),
        "sub" => (Op::Sub, 0),
        "min" => (Op::SMin, ty.signed_max()),
        "max" => (Op::SMax, ty.signed_min()),
        "umin" => (Op::UMin, -1),
        "umax" => (Op::UMax, 0),
        "and" => (Op::And, -1),
        "or" => (Op::Or, 0),
        _ => (Op::Xor, 0),
    })
}

/// Reads the lanes that are on, one in each round.
pub fn reduce_wave(ex: &mut Expander, (op, start): (Op, i64), value: Value) -> Value {
    let (ty, truth) = (ex.out.ty(value), ex.out.boolean(true));
    let (total, start) = (ex.out.declare(ty), ex.out.int(ty, start));
    let everyone = ex.out.call_intrinsic(Intrinsic::AmdgcnBallotW64, &[truth])[0];
    ex.out.set(total, start);
    ex.repeat(everyone, |ex, unread| {
        let below = ex.with_int(Op::Sub, unread, 1);
        let (left, first_and_below) = (ex.op(Op::And, &[unread, below]), ex.op(Op::Xor, &[unread, below]));
        let count = ex.emit(Op::PopCount, Type::I32, Mode::NONE, &[first_and_below]);
        let lane = ex.with_int(Op::Sub, count, 1);
        let wide = ex.out.zero_extend(value, Type::I64);
        let words = ex.halves(wide).map(|word| match ex.out.constant_bits(word) {
            Some(_) => word,
            None => ex.out.call_intrinsic(Intrinsic::AmdgcnReadlane, &[word, lane])[0],
        });
        let wide = ex.emit(Op::Pack, Type::I64, Mode::NONE, &words);
        let operands = [ex.out.get(total), ex.out.truncate(wide, ty)];
        let combined = ex.op(op, &operands);
        ex.out.set(total, combined);
        (left, ex.out.compare_constant(Mode::EQ, left, 0))
    });
    ex.out.get(total)
}
