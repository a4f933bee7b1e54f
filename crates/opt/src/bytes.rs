//! Makes one permutation of the shifts, masks and `or`s that only move bytes, as in a change of byte order.

use rustc_hash::FxHashMap;
use warpsmith_ir::{Body, Inst, Mode, Op, Type, Value};

use crate::copier::Copier;

/// A permutation needs a register for its selector, so it must replace at least so many operations.
const LEAST_SAVING: u32 = 4;
/// How many shifts and masks in a row are looked through.
const DEPTH: u32 = 3;

/// A byte of a value, counted from the lowest. `None` is a zero.
type Byte = Option<(Value, u32)>;

#[derive(Clone, Copy)]
struct Shuffle {
    bytes: [Byte; 8],
    operations: u32,
}

#[derive(Default)]
pub struct Permutations {
    /// Each `or` so far whose operands have no byte in common.
    joins: FxHashMap<Value, Shuffle>,
}

impl Permutations {
    /// The copy of an `or`, if that pays as a permutation.
    pub fn replace(&mut self, copier: &mut Copier, or: Value) -> Option<Value> {
        let body = copier.source.body;
        let Inst { ty: ty @ (Type::I32 | Type::I64), args: [a, b, _], .. } = body[or] else { return None };
        let [left, right] = [a, b].map(|operand| self.shuffle_of(body, operand, DEPTH));
        if left.bytes.iter().zip(&right.bytes).any(|(left, right)| left.is_some() && right.is_some()) {
            return None;
        }
        let bytes = std::array::from_fn(|index| left.bytes[index].or(right.bytes[index]));
        let operations = left.operations.saturating_add(right.operations).saturating_add(1);
        self.joins.insert(or, Shuffle { bytes, operations });
        if operations < LEAST_SAVING {
            return None;
        }
        let low = permute(copier, &bytes[..4])?;
        if ty == Type::I32 {
            return Some(low);
        }
        let high = permute(copier, &bytes[4..])?;
        Some(copier.out.emit(Op::Pack, ty, Mode::NONE, &[low, high]))
    }

    fn shuffle_of(&self, body: &Body, value: Value, depth: u32) -> Shuffle {
        let moved = if depth > 0 { self.moved_bytes(body, value, depth - 1) } else { None };
        moved.or_else(|| self.joins.get(&value).copied()).unwrap_or_else(|| {
            let possible = body.facts(value).possible_bits(body.ty(value)).to_le_bytes();
            let bytes = std::array::from_fn(|index| (possible[index] != 0).then_some((value, index as u32)));
            Shuffle { bytes, operations: 0 }
        })
    }

    /// The bytes of a shift or mask by whole bytes.
    fn moved_bytes(&self, body: &Body, value: Value, depth: u32) -> Option<Shuffle> {
        let Inst { op: op @ (Op::Shl | Op::LShr | Op::And), ty, args: [operand, constant, _], .. } = body[value] else {
            return None;
        };
        let bits = body.constant_bits(constant)?;
        let mask = if op == Op::And { bits } else { ty.mask() }.to_le_bytes();
        if mask.iter().any(|byte| ![0, 0xff].contains(byte)) || (op != Op::And && bits % 8 != 0) {
            return None;
        }
        let inner = self.shuffle_of(body, operand, depth);
        let origin = |index: usize| match op {
            Op::Shl => index.checked_sub(bits as usize / 8),
            Op::LShr => Some(index + bits as usize / 8),
            _ => Some(index),
        };
        let bytes = std::array::from_fn(|index| *inner.bytes.get(origin(index).filter(|_| mask[index] != 0)?)?);
        Some(Shuffle { bytes, operations: inner.operations.saturating_add(1) })
    }
}

/// One word of four bytes, if they come from at most two words, counting one for zeros.
fn permute(copier: &mut Copier, bytes: &[Byte]) -> Option<Value> {
    let word_of = |byte: &Byte| byte.map(|(value, index)| (value, index / 4));
    let first = word_of(&bytes[0]);
    let second = bytes.iter().map(word_of).find(|&word| word != first).unwrap_or(first);
    let selector = bytes.iter().rev().try_fold(0, |selector, byte| {
        let side = [first, second].iter().position(|&word| word == word_of(byte))? as u32;
        Some(selector << 4 | side << 2 | byte.map_or(0, |(_, index)| index % 4))
    })?;
    let [first, second] = [first, second].map(|word| {
        let Some((value, half)) = word else { return copier.out.constant(Type::I32, 0) };
        let whole = copier.value(value);
        match half {
            0 => copier.out.truncate(whole, Type::I32),
            _ => copier.out.convert(Op::HighHalf, Mode::NONE, whole, Type::I32),
        }
    });
    let selector = copier.out.constant(Type::I32, selector.into());
    Some(copier.out.emit(Op::BytePermute, Type::I32, Mode::NONE, &[first, second, selector]))
}
