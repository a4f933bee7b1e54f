//! Values as strings of bits, which `bitcast`, memory and inline assembly cut in other places than types do.

use smallvec::SmallVec;
use warpsmith_ir::{Builder, Mode, Op, Type, Value};

use super::integers::Int;
use super::{Parts, Translator, one};
use crate::types::{Kind, TypeId, container};
use crate::{Family, Result};

#[derive(Clone, Copy)]
struct Piece {
    /// Any scalar. Its bits above the piece's are zero.
    value: Value,
    start: u32,
    end: u32,
}

/// Scalars side by side, the first lowest. Past the last, all bits are zero.
#[derive(Default)]
pub struct Bits(SmallVec<[Piece; 8]>);

impl Bits {
    /// Of whole scalars.
    pub fn of(out: &Builder, values: &[Value]) -> Bits {
        let mut bits = Bits::default();
        values.iter().for_each(|&value| bits.push(value, out.ty(value).bits()));
        bits
    }

    pub fn len(&self) -> u32 {
        self.0.last().map_or(0, |last| last.end)
    }

    pub fn push(&mut self, value: Value, width: u32) {
        let start = self.len();
        self.0.push(Piece { value, start, end: start + width });
    }

    pub fn push_int(&mut self, int: &Int) {
        int.words.iter().zip((0..).step_by(64)).for_each(|(&word, start)| self.push(word, (int.bits - start).min(64)));
    }

    /// As many bits as a type has.
    pub fn take_scalar(&self, out: &mut Builder, start: u32, ty: Type) -> Value {
        self.take(out, start, ty.bits(), ty)
    }

    /// At most 64 bits, as a value of type `ty`, which must be at least as wide.
    fn take(&self, out: &mut Builder, start: u32, width: u32, ty: Type) -> Value {
        let (end, word) = (start + width, ty.as_int());
        let pieces = &self.0[self.0.partition_point(|piece| piece.end <= start)..];
        let pieces = &pieces[..pieces.partition_point(|piece| piece.start < end)];
        let (middle, has_halves) = (start + width / 2, width >= 32 && width == ty.bits());
        let joined = match pieces {
            [only] if (only.start, only.end) == (start, end) && out.ty(only.value).bits() == ty.bits() => only.value,
            [_, later @ ..] if has_halves && later.iter().any(|piece| piece.start == middle) => {
                let halves = [start, middle].map(|half| self.take_scalar(out, half, container(width / 2)));
                out.emit(Op::Pack, word, Mode::NONE, &halves)
            }
            _ => {
                let mut joined = None;
                for piece in pieces {
                    let whole = out.bitcast(piece.value, out.ty(piece.value).as_int());
                    let lowered = shifted(out, Op::LShr, whole, start.saturating_sub(piece.start));
                    let resized = out.zero_extend(lowered, word);
                    let placed = shifted(out, Op::Shl, resized, piece.start.saturating_sub(start));
                    joined = Some(joined.map_or(placed, |joined| out.binary(Op::Or, Mode::NONE, placed, joined)));
                }
                match joined.zip(pieces.last()) {
                    Some((joined, last)) if last.end > end && width < word.bits() => {
                        out.binary_constant(Op::And, Mode::NONE, joined, (u64::MAX >> (64 - width)) as i64)
                    }
                    Some((joined, _)) => joined,
                    None => out.constant(word, 0),
                }
            }
        };
        out.bitcast(joined, ty)
    }

    pub fn take_int(&self, out: &mut Builder, start: u32, bits: u32) -> Int {
        let word = |at: u32| self.take(out, start + at, (bits - at).min(64), container(bits));
        Int { words: (0..bits).step_by(64).map(word).collect(), bits }
    }
}

fn shifted(out: &mut Builder, op: Op, value: Value, by: u32) -> Value {
    if by == 0 { value } else { out.binary_constant(op, Mode::NONE, value, by.into()) }
}

impl Translator<'_, '_> {
    /// The parts of each lane of a scalar or vector.
    pub(super) fn lanes<'p>(&self, ty: TypeId, parts: &'p [Value]) -> std::slice::Chunks<'p, Value> {
        parts.chunks(self.types[self.types[ty].lane].parts.max(1) as usize)
    }

    /// The bits of a scalar or vector, as memory holds them.
    pub(super) fn bits_of(&mut self, ty: TypeId, parts: &[Value]) -> Result<Bits> {
        let mut bits = Bits::default();
        self.append_bits(&mut bits, ty, parts).map(|()| bits)
    }

    pub(super) fn append_bits(&mut self, bits: &mut Bits, ty: TypeId, parts: &[Value]) -> Result<()> {
        for lane in self.lanes(ty, parts) {
            bits.push_int(&self.pointer_as_integer(self.types[ty].lane, lane)?);
        }
        Ok(())
    }

    /// The scalar or vector that the lowest of some bits are.
    pub(super) fn value_of_bits(&mut self, bits: &Bits, ty: TypeId) -> Result<Parts> {
        let (lane, mut parts) = (self.types[ty].lane, Parts::new());
        let (width, part) = (self.types[lane].bits, self.types[lane].part);
        for start in (0..self.types[ty].bits).step_by(width as usize) {
            if part.is_int() || part.bits() != width {
                let int = bits.take_int(&mut self.out, start, width);
                parts.extend(self.integer_as_pointer(int, lane)?);
            } else {
                parts.push(bits.take_scalar(&mut self.out, start, part));
            }
        }
        Ok(parts)
    }

    /// A scalar or vector as one scalar that is at least as wide.
    pub(super) fn word_of(&mut self, ty: TypeId, parts: &[Value], word: Type) -> Result<Value> {
        Ok(self.bits_of(ty, parts)?.take_scalar(&mut self.out, 0, word))
    }

    pub(super) fn value_of_word(&mut self, word: Value, ty: TypeId) -> Result<Parts> {
        self.value_of_bits(&Bits::of(&self.out, &[word]), ty)
    }

    /// Refuses a data layout in which an address of the target does not fit.
    fn check_address_width(&self, ty: TypeId) -> Result<()> {
        let is_lossy = matches!(self.types[ty].part, Type::Ptr | Type::GlobalPtr) && self.types[ty].bits < 64;
        if is_lossy && self.linker.options.target != Family::R600 {
            let (shown, bits) = (self.types.show(ty), self.types[ty].bits);
            return self
                .fail(format!("the data layout gives `{shown}` {bits} bits, but the target's addresses have 64"));
        }
        Ok(())
    }

    /// A pointer as an integer of the data layout's width. Any other scalar keeps its parts.
    pub(super) fn pointer_as_integer(&mut self, ty: TypeId, parts: &[Value]) -> Result<Int> {
        let (part, bits) = (self.types[ty].part, self.types[ty].bits);
        if !part.is_pointer() {
            return Ok(Int { words: parts.into(), bits });
        }
        self.check_address_width(ty)?;
        let pointer = self.fit(parts[0], part);
        let own = Int::of(self.out.bitcast(pointer, part.as_int()), part.bits());
        Ok(self.resize(&own, bits, false))
    }

    /// The inverse of `pointer_as_integer`. For a pointer, the integer may have any width.
    pub(super) fn integer_as_pointer(&mut self, int: Int, ty: TypeId) -> Result<Parts> {
        if !matches!(self.types[ty].kind, Kind::Pointer(_)) {
            return Ok(int.words);
        }
        let part = self.types[ty].part;
        let stated = self.resize(&int, self.types[ty].bits, false);
        if !part.is_pointer() {
            return Ok(stated.words);
        }
        self.check_address_width(ty)?;
        let own = self.resize(&stated, part.bits(), false);
        Ok(one(self.out.bitcast(own.words[0], part)))
    }

    /// A value of any type from scalars that have its leaves' bits, in order. `None` if they do not.
    pub(super) fn reshape(&mut self, mut values: &[Value], ty: TypeId) -> Result<Option<Parts>> {
        let mut parts = Parts::new();
        for (leaf, _) in self.leaves(ty)? {
            let (part, wanted) = (self.types[leaf].part, self.types[leaf].bits);
            if let Some(&first) = values.first()
                && self.types[leaf].parts == 1
                && part.is_pointer()
                && self.out.ty(first).is_pointer()
            {
                parts.push(self.fit(first, part));
                values = &values[1..];
                continue;
            }
            let mut bits = Bits::default();
            while bits.len() < wanted
                && let Some(&value) = values.split_off_first()
            {
                bits.push(value, self.out.ty(value).bits());
            }
            if bits.len() != wanted {
                return Ok(None);
            }
            parts.extend(self.value_of_bits(&bits, leaf)?);
        }
        Ok(values.is_empty().then_some(parts))
    }

    /// The scalars and vectors in a value, each with its offset.
    pub(super) fn leaves(&self, ty: TypeId) -> Result<SmallVec<[(TypeId, u64); 8]>> {
        let mut leaves = SmallVec::new();
        self.part_count(ty)?;
        self.types.for_each_leaf(ty, 0, &mut |leaf, offset| leaves.push((leaf, offset)));
        Ok(leaves)
    }
}
