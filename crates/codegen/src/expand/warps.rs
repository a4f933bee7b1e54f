//! What the lanes of a warp do together, in terms of [`Target::read_lane`](super::Target) and `Target::ballot`.

use warpsmith_ir::{Inst, Mode, Op, SpecialRegister, Type, Value};

use super::threads::combine;
use super::{Expander, Expansion};

pub(super) const LAST_LANE: i64 = 31;

pub fn is_shuffle(op: Op) -> bool {
    matches!(op, Op::ShuffleIndex | Op::ShuffleUp | Op::ShuffleDown | Op::ShuffleXor)
}

/// Shuffles are pooled, and so are not among these.
#[inline]
pub fn expansion(inst: &Inst) -> Option<Expansion> {
    use Op::*;
    use SpecialRegister::{LanesEq, LanesGe, LanesGt, LanesLe, LanesLt};
    Some(match inst.op {
        Special if [LanesEq, LanesLe, LanesLt, LanesGe, LanesGt].contains(&special_of(inst)) => lane_mask,
        Ballot | VoteAll | VoteAny | VoteUniform | ActiveMask => vote,
        MatchAny | MatchAll | WarpReduce => across_lanes,
        _ => return None,
    })
}

fn special_of(inst: &Inst) -> SpecialRegister {
    SpecialRegister::ALL[inst.immediate() as usize]
}

pub fn shuffle(ex: &mut Expander, op: Op, value: Value, operand: Value, control: Value) -> Value {
    let lane = ex.special(SpecialRegister::Lane);
    let operand = ex.with_int(Op::And, operand, LAST_LANE);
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
    ex.target.read_lane(ex, value, from)
}

fn ballot(ex: &mut Expander, members: Value, condition: Value) -> Value {
    let lanes = ex.target.ballot(ex, condition);
    ex.op(Op::And, &[lanes, members])
}

fn lane_mask(ex: &mut Expander, inst: Inst) -> Value {
    let register = special_of(&inst);
    let lane = ex.special(SpecialRegister::Lane);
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

/// Every lane reads every lane in turn, and takes what the members have.
fn across_lanes(ex: &mut Expander, Inst { op, mode, args: [members, value, _], .. }: Inst) -> Value {
    let (truth, own_lane) = (ex.out.boolean(true), ex.special(SpecialRegister::Lane));
    let members = ballot(ex, members, truth);
    let words = if ex.out.ty(value) == Type::I64 {
        ex.halves(value).to_vec()
    } else {
        vec![ex.out.zero_extend(value, Type::I32)]
    };
    let mut result = if op == Op::WarpReduce { value } else { ex.out.int(Type::I32, 0) };
    for number in 0..=LAST_LANE {
        let lane = ex.out.int(Type::I32, number);
        let bit = ex.with_int(Op::And, members, 1 << number);
        let (counts, next) = if op == Op::WarpReduce {
            let is_member = ex.out.is_non_zero(bit);
            let is_other = ex.out.compare(Mode::NE, own_lane, lane);
            let theirs = ex.target.read_lane(ex, value, lane);
            (ex.op(Op::And, &[is_member, is_other]), combine(ex, mode, result, theirs))
        } else {
            let agrees = words.iter().fold(truth, |so_far, &word| {
                let theirs = ex.target.read_lane(ex, word, lane);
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
    let is_all = ex.out.compare(Mode::EQ, result, members);
    let zero = ex.out.int(Type::I32, 0);
    ex.out.select(is_all, members, zero)
}
