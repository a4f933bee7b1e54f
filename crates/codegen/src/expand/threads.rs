//! Counting barriers and atomics, in terms of one barrier and the atomics that every machine has.

use warpsmith_ir::{Field, Inst, Mode, Op, Type, Value};

use super::{Expander, Spare};

/// What an atomic or a reduction with this mode makes of two values.
pub fn combine(ex: &mut Expander, mode: Mode, old: Value, value: Value) -> Value {
    let last_step = ex.out.combination(mode, old, value);
    ex.add_inst(last_step)
}

/// Counts in a word of shared memory. The first barrier lets the last such count be read before it is cleared.
pub fn counting_barrier(ex: &mut Expander, Inst { op, args: [condition, ..], .. }: Inst) -> Value {
    let (word, zero) = (ex.spare_memory(Spare::Counter), ex.out.int(Type::I32, 0));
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
pub fn atomic_by_retrying(ex: &mut Expander, Inst { op, ty, mode, args: [pointer, first, second] }: Inst) -> Value {
    let word_type = if ty.bytes() == 8 { Type::I64 } else { Type::I32 };
    let is_narrow = ty.bytes() < 4;
    let address = ex.bits(pointer);
    let low = ex.out.truncate(address, Type::I32);
    let misalignment = ex.with_int(Op::And, low, if is_narrow { 3 } else { 0 });
    let shift = ex.with_int(Op::Shl, misalignment, 3);
    let back = ex.out.negate(Mode::NONE, misalignment);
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
