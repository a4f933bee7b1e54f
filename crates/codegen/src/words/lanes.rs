//! Moves values between the lanes of a warp through shared memory, in which each thread has a word for that.
//!
//! A warp is 32 threads in a row. It lies within one wave, whose lanes are in step, so no barrier is needed.

use warpsmith_ir::{Inst, Mode, Op, SpecialRegister, Type, Value};

use crate::expand::{Expander, Spare};

const WARP: i64 = 32;

fn thread_index(ex: &mut Expander) -> Value {
    use SpecialRegister::*;
    let mut index = ex.out.special(ThreadZ);
    for (size, thread) in [(BlockSizeY, ThreadY), (BlockSizeX, ThreadX)] {
        let (size, thread) = (ex.out.special(size), ex.out.special(thread));
        let rows = ex.op(Op::Mul, &[index, size]);
        index = ex.op(Op::Add, &[rows, thread]);
    }
    index
}

pub fn lane(ex: &mut Expander, _: Inst) -> Value {
    let index = thread_index(ex);
    ex.with_int(Op::And, index, WARP - 1)
}

/// The word of a thread of this warp.
fn word_of(ex: &mut Expander, lane: Value) -> Value {
    let (index, exchange) = (thread_index(ex), ex.spare_memory(Spare::Exchange));
    let first = ex.with_int(Op::And, index, -WARP);
    let thread = ex.op(Op::Or, &[first, lane]);
    let offset = ex.with_int(Op::Shl, thread, 2);
    ex.out.ptr_add(exchange, offset)
}

fn in_order() -> Mode {
    Mode::aligned(4) | Mode::RELAXED | Mode::BLOCK_SCOPE
}

pub fn read_lane(ex: &mut Expander, value: Value, lane: Value) -> Value {
    let own = ex.special(SpecialRegister::Lane);
    let [own, theirs] = [own, lane].map(|lane| word_of(ex, lane));
    ex.out.store(own, value, in_order());
    ex.out.load(Type::I32, theirs, in_order())
}

pub fn ballot(ex: &mut Expander, condition: Value) -> Value {
    let (zero, lane) = (ex.out.int(Type::I32, 0), ex.special(SpecialRegister::Lane));
    let (word, vote) = (word_of(ex, zero), ex.out.zero_extend(condition, Type::I32));
    let bit = ex.op(Op::Shl, &[vote, lane]);
    ex.out.store(word, zero, in_order());
    ex.emit(Op::Atomic, Type::I32, Mode::COMBINE_OR | Mode::RELAXED | Mode::BLOCK_SCOPE, &[word, bit]);
    ex.out.load(Type::I32, word, in_order())
}
