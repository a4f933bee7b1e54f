//! What threads do together, in terms of one shuffle, one ballot, one barrier and the atomics that the hardware has.

use warpsmith_ir::{Field, FunctionId, Inst, Mode, Op, SpecialRegister, Type, Value};
use warpsmith_isa_gcn::Generation;
use warpsmith_opt::Source;

use super::{Expander, Expansion};
use crate::Options;

const LAST_LANE: i64 = 31;

pub fn may_change_pooled(op: Op) -> bool {
    matches!(op, Op::ShuffleIndex | Op::ShuffleUp | Op::ShuffleDown | Op::ShuffleXor | Op::Asm | Op::Call)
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
    atomic.ty == Type::F32 && (space == Type::SharedPtr || reaches_all_memory)
}

impl Expander<'_> {
    /// `None` leaves the instruction as it is.
    pub(super) fn expand_pooled(&mut self, source: Source, value: Value, operands: &[Value]) -> Option<Value> {
        let inst = source.body[value];
        match inst.op {
            Op::Call => {
                let is_failure = source.module.functions[FunctionId(inst.immediate())].name == "__assertfail";
                is_failure.then(|| self.out.emit(Op::Trap, Type::Void, Mode::NONE, &[]))
            }
            Op::Asm => {
                let asm = &source.body.asms[inst.immediate() as usize];
                if asm.template.trim().is_empty() && asm.outputs.is_empty() {
                    return Some(self.out.undef(Type::I32));
                }
                self.inline_ptx(&asm.template, inst.ty, operands)
            }
            op => Some(self.shuffle(op, operands[1], operands[2], operands[3])),
        }
    }

    fn shuffle(&mut self, op: Op, value: Value, operand: Value, control: Value) -> Value {
        let (lane, operand) = (self.out.special(SpecialRegister::Lane), self.with_int(Op::And, operand, LAST_LANE));
        let segment = self.with_int(Op::LShr, control, 8);
        let (segment, outside) = (self.with_int(Op::And, segment, LAST_LANE), self.out.not(segment));
        let within = self.with_int(Op::And, outside, LAST_LANE);
        let (first, reach) = (self.op(Op::And, &[lane, segment]), self.op(Op::And, &[control, within]));
        let (bound, index) = (self.op(Op::Or, &[first, reach]), self.op(Op::And, &[operand, within]));
        let wanted = match op {
            Op::ShuffleUp => self.op(Op::Sub, &[lane, operand]),
            Op::ShuffleDown => self.op(Op::Add, &[lane, operand]),
            Op::ShuffleXor => self.op(Op::Xor, &[lane, operand]),
            _ => self.op(Op::Or, &[first, index]),
        };
        let is_in_range = self.out.compare(if op == Op::ShuffleUp { Mode::SGE } else { Mode::SLE }, wanted, bound);
        let from = self.out.select(is_in_range, wanted, lane);
        self.read_lane(value, from)
    }

    fn read_lane(&mut self, value: Value, lane: Value) -> Value {
        let [all, last] = [-1, LAST_LANE].map(|constant| self.out.int(Type::I32, constant));
        self.out.emit(Op::ShuffleIndex, Type::I32, Mode::NONE, &[all, value, lane, last])
    }

    fn ballot(&mut self, members: Value, condition: Value) -> Value {
        let all = self.out.int(Type::I32, -1);
        let lanes = self.out.emit(Op::Ballot, Type::I32, Mode::NONE, &[all, condition]);
        self.op(Op::And, &[lanes, members])
    }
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
        let lanes = ex.ballot(members, condition);
        ex.out.compare_constant(Mode::EQ, lanes, 0)
    };
    match op {
        Op::ActiveMask => {
            let (all, truth) = (ex.out.int(Type::I32, -1), ex.out.boolean(true));
            ex.ballot(all, truth)
        }
        Op::Ballot => ex.ballot(members, condition),
        Op::VoteAny => {
            let lanes = ex.ballot(members, condition);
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

fn combine(ex: &mut Expander, mode: Mode, old: Value, value: Value) -> Value {
    let (combiner, ty) = (mode.get(Field::COMBINER), ex.out.ty(old));
    let op = match combiner {
        Mode::COMBINE_EXCHANGE => return value,
        Mode::COMBINE_ADD if ty.is_float() => Op::FAdd,
        Mode::COMBINE_ADD => Op::Add,
        Mode::COMBINE_SMIN => Op::SMin,
        Mode::COMBINE_SMAX => Op::SMax,
        Mode::COMBINE_UMIN => Op::UMin,
        Mode::COMBINE_UMAX => Op::UMax,
        Mode::COMBINE_AND => Op::And,
        Mode::COMBINE_OR => Op::Or,
        Mode::COMBINE_XOR => Op::Xor,
        _ => unreachable!("only atomics of 32 bits wrap, and those have instructions"),
    };
    ex.op(op, &[old, value])
}

/// Every lane reads every lane in turn, and takes what the members have.
fn across_lanes(ex: &mut Expander, Inst { op, mode, args: [members, value, _], .. }: Inst) -> Value {
    let (truth, own_lane) = (ex.out.boolean(true), ex.out.special(SpecialRegister::Lane));
    let members = ex.ballot(members, truth);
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
            let theirs = ex.read_lane(value, lane);
            (ex.op(Op::And, &[is_member, is_other]), combine(ex, mode, result, theirs))
        } else {
            let agrees = words.iter().fold(truth, |so_far, &word| {
                let theirs = ex.read_lane(word, lane);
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

/// Counts in a word of LDS. The first barrier lets the last such count be read before it is cleared.
fn counting_barrier(ex: &mut Expander, Inst { op, args: [condition, ..], .. }: Inst) -> Value {
    let address = Inst::new(Op::GlobalAddress, Type::SharedPtr, Mode::NONE, &[])
        .with_bits(2 << 32 | u64::from(ex.spare_global.0));
    let (word, zero) = (ex.out.add_inst(address), ex.out.int(Type::I32, 0));
    let counted = if op == Op::BarrierAll { ex.out.not(condition) } else { condition };
    let step = ex.out.zero_extend(counted, Type::I32);
    ex.emit(Op::Barrier, Type::Void, Mode::NONE, &[zero]);
    ex.out.store(word, zero, Mode::aligned(4) | Mode::RELAXED | Mode::BLOCK_SCOPE);
    ex.emit(Op::Barrier, Type::Void, Mode::NONE, &[zero]);
    ex.emit(Op::Atomic, Type::I32, Mode::COMBINE_ADD | Mode::RELAXED | Mode::BLOCK_SCOPE, &[word, step]);
    ex.emit(Op::Barrier, Type::Void, Mode::NONE, &[zero]);
    let count = ex.out.load(Type::I32, word, Mode::aligned(4));
    match op {
        Op::BarrierCount => count,
        Op::BarrierAll => ex.out.compare(Mode::EQ, count, zero),
        _ => ex.out.is_non_zero(count),
    }
}

/// Swaps in a new word until no other thread has changed it meanwhile. A narrow value is a field of its word.
fn atomic_by_retrying(ex: &mut Expander, Inst { op, ty, mode, args: [pointer, first, second] }: Inst) -> Value {
    let (word_type, is_narrow) = (if ty.bytes() == 8 { Type::I64 } else { Type::I32 }, ty.bytes() < 4);
    let address = ex.bits(pointer);
    let low = ex.out.truncate(address, Type::I32);
    let misalignment = ex.with_int(Op::And, low, if is_narrow { 3 } else { 0 });
    let (shift, back) = (ex.with_int(Op::Shl, misalignment, 3), ex.out.negate(Mode::NONE, misalignment));
    let pointer = ex.out.ptr_add(pointer, back);
    let field_of = |ex: &mut Expander, word: Value| {
        let shifted = ex.op(Op::LShr, &[word, shift]);
        let bits = ex.out.truncate(shifted, ty.as_int());
        ex.out.bitcast(bits, ty)
    };
    let swap_mode = mode.get(Field::ORDERING) | mode.get(Field::SCOPE);
    let guess =
        ex.out.load(word_type, pointer, Mode::aligned(word_type.bytes()) | Mode::RELAXED | mode.get(Field::SCOPE));
    let found = ex.repeat(guess, |ex, word| {
        let old = field_of(ex, word);
        let new = if op == Op::Atomic {
            combine(ex, mode, old, first)
        } else {
            let is_expected = ex.out.compare(Mode::EQ, old, first);
            ex.out.select(is_expected, second, old)
        };
        let (old_bits, mut new_word) = (ex.bits(old), ex.bits(new));
        if is_narrow {
            let changed = ex.op(Op::Xor, &[old_bits, new_word]);
            let wide = ex.out.zero_extend(changed, word_type);
            let placed = ex.op(Op::Shl, &[wide, shift]);
            new_word = ex.op(Op::Xor, &[word, placed]);
        }
        let found = ex.emit(Op::CompareSwap, word_type, swap_mode, &[pointer, word, new_word]);
        (found, ex.out.compare(Mode::EQ, found, word))
    });
    field_of(ex, found)
}
