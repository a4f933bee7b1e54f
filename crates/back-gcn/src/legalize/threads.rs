//! What threads do together, in terms of one shuffle, one ballot, one barrier and the atomics that the hardware has.

use warpsmith_codegen::expand::threads::{atomic_by_retrying, combine, counting_barrier};
use warpsmith_codegen::expand::{Expander, Expansion};
use warpsmith_ir::{Field, Inst, Intrinsic, Mode, Op, SpecialRegister, Type, Value};
use warpsmith_isa_gcn::{Feature, Generation};

use crate::Options;

const LAST_LANE: i64 = 31;

pub fn is_shuffle(op: Op) -> bool {
    matches!(op, Op::ShuffleIndex | Op::ShuffleUp | Op::ShuffleDown | Op::ShuffleXor)
}

#[inline]
pub fn expansion(inst: &Inst, from: Type, options: &Options) -> Option<Expansion> {
    use Op::*;
    use SpecialRegister::{LanesEq, LanesGe, LanesGt, LanesLe, LanesLt};
    Some(match inst.op {
        Special if [LanesEq, LanesLe, LanesLt, LanesGe, LanesGt].contains(&special_of(inst)) => lane_mask,
        Ballot | VoteAll | VoteAny | VoteUniform | ActiveMask => vote,
        MatchAny | MatchAll | WarpReduce => across_lanes,
        BarrierCount | BarrierAll | BarrierAny => counting_barrier,
        CompareSwap if inst.ty.bytes() < 4 => atomic_by_retrying,
        Atomic if !has_instruction(inst, from, options) => atomic_by_retrying,
        _ => return None,
    })
}

fn special_of(inst: &Inst) -> SpecialRegister {
    SpecialRegister::ALL[inst.immediate() as usize]
}

fn has_instruction(atomic: &Inst, space: Type, options: &Options) -> bool {
    let adds_floats = atomic.ty.is_float() && atomic.mode.get(Field::COMBINER) != Mode::COMBINE_EXCHANGE;
    if !adds_floats {
        return atomic.ty.bytes() >= 4;
    }
    // Before these generations, and at system scope, a float atomic can do nothing to memory that the host shares.
    let reaches_all_memory = matches!(options.processor.generation(), Generation::Cdna3 | Generation::Rdna4)
        && atomic.mode.get(Field::SCOPE) != Mode::SYSTEM_SCOPE;
    atomic.ty == Type::F32 && options.processor.has(Feature::Gfx9) && (space == Type::SharedPtr || reaches_all_memory)
}

pub fn shuffle(ex: &mut Expander, op: Op, value: Value, operand: Value, control: Value) -> Value {
    let (lane, operand) = (ex.out.special(SpecialRegister::Lane), ex.with_int(Op::And, operand, LAST_LANE));
    let segment = ex.with_int(Op::LShr, control, 8);
    let (segment, outside) = (ex.with_int(Op::And, segment, LAST_LANE), ex.out.not(segment));
    let within = ex.with_int(Op::And, outside, LAST_LANE);
    let (first, reach) = (ex.op(Op::And, &[lane, segment]), ex.op(Op::And, &[control, within]));
    let (bound, index) = (ex.op(Op::Or, &[first, reach]), ex.op(Op::And, &[operand, within]));
    let wanted = match op {
        Op::ShuffleUp => ex.op(Op::Sub, &[lane, operand]),
        Op::ShuffleDown => ex.op(Op::Add, &[lane, operand]),
        Op::ShuffleXor => ex.op(Op::Xor, &[lane, operand]),
        _ => ex.op(Op::Or, &[first, index]),
    };
    let is_in_range = ex.out.compare(if op == Op::ShuffleUp { Mode::SGE } else { Mode::SLE }, wanted, bound);
    let from = ex.out.select(is_in_range, wanted, lane);
    read_lane(ex, value, from)
}

fn read_lane(ex: &mut Expander, value: Value, lane: Value) -> Value {
    let [all, last] = [-1, LAST_LANE].map(|constant| ex.out.int(Type::I32, constant));
    ex.out.emit(Op::ShuffleIndex, Type::I32, Mode::NONE, &[all, value, lane, last])
}

fn ballot(ex: &mut Expander, members: Value, condition: Value) -> Value {
    let all = ex.out.int(Type::I32, -1);
    let lanes = ex.out.emit(Op::Ballot, Type::I32, Mode::NONE, &[all, condition]);
    ex.op(Op::And, &[lanes, members])
}

fn lane_mask(ex: &mut Expander, inst: Inst) -> Value {
    let register = special_of(&inst);
    let lane = ex.out.special(SpecialRegister::Lane);
    let seed = match register {
        SpecialRegister::LanesEq => 1,
        SpecialRegister::LanesGe | SpecialRegister::LanesLt => -1,
        _ => -2,
    };
    let seed = ex.out.int(Type::I32, seed);
    let mask = ex.op(Op::Shl, &[seed, lane]);
    if matches!(register, SpecialRegister::LanesLt | SpecialRegister::LanesLe) { ex.out.not(mask) } else { mask }
}

fn vote(ex: &mut Expander, Inst { op, args: [members, condition, _], .. }: Inst) -> Value {
    let none_pass = |ex: &mut Expander, condition| {
        let lanes = ballot(ex, members, condition);
        ex.out.compare_constant(Mode::EQ, lanes, 0)
    };
    match op {
        Op::ActiveMask => {
            let (all, truth) = (ex.out.int(Type::I32, -1), ex.out.boolean(true));
            ballot(ex, all, truth)
        }
        Op::Ballot => ballot(ex, members, condition),
        Op::VoteAny => {
            let lanes = ballot(ex, members, condition);
            ex.out.is_non_zero(lanes)
        }
        _ => {
            let opposite = ex.out.not(condition);
            let all = none_pass(ex, opposite);
            let none = if op == Op::VoteUniform { none_pass(ex, condition) } else { all };
            ex.op(Op::Or, &[all, none])
        }
    }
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
        let (lane, wide) = (ex.with_int(Op::Sub, count, 1), ex.out.zero_extend(value, Type::I64));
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

/// Every lane reads every lane in turn, and takes what the members have.
fn across_lanes(ex: &mut Expander, Inst { op, mode, args: [members, value, _], .. }: Inst) -> Value {
    let (truth, own_lane) = (ex.out.boolean(true), ex.out.special(SpecialRegister::Lane));
    let members = ballot(ex, members, truth);
    let words = if ex.out.ty(value) == Type::I64 {
        ex.halves(value).to_vec()
    } else {
        vec![ex.out.zero_extend(value, Type::I32)]
    };
    let mut result = if op == Op::WarpReduce { value } else { ex.out.int(Type::I32, 0) };
    for number in 0..=LAST_LANE {
        let (lane, bit) = (ex.out.int(Type::I32, number), ex.with_int(Op::And, members, 1 << number));
        let (counts, next) = if op == Op::WarpReduce {
            let (is_member, is_other) = (ex.out.is_non_zero(bit), ex.out.compare(Mode::NE, own_lane, lane));
            let theirs = read_lane(ex, value, lane);
            (ex.op(Op::And, &[is_member, is_other]), combine(ex, mode, result, theirs))
        } else {
            let agrees = words.iter().fold(truth, |so_far, &word| {
                let theirs = read_lane(ex, word, lane);
                let is_equal = ex.out.compare(Mode::EQ, word, theirs);
                ex.op(Op::And, &[so_far, is_equal])
            });
            (agrees, ex.op(Op::Or, &[result, bit]))
        };
        result = ex.out.select(counts, next, result);
    }
    if op != Op::MatchAll {
        return result;
    }
    let (is_all, zero) = (ex.out.compare(Mode::EQ, result, members), ex.out.int(Type::I32, 0));
    ex.out.select(is_all, members, zero)
}
