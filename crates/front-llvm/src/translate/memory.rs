//! Addresses, stack objects, and loads and stores of values of any type.

use smallvec::SmallVec;
use warpsmith_base::Span;
use warpsmith_ir::{Field, Intrinsic, Layout, Mode, Op, Type, Value};

use super::bits::Bits;
use super::integers::Int;
use super::{Parts, Translator, one};
use crate::types::{Kind, TypeId, container};
use crate::unit::{Flags, Instruction, Operand};
use crate::{Family, Result, error, limits};

/// Scalars with their offsets in a value's memory.
type Pieces<T> = SmallVec<[(u64, T); 8]>;

/// The mode of an access some bytes after one with `mode`.
pub fn further(mode: Mode, bytes: u64) -> Mode {
    mode.with(Field::ALIGNMENT, Mode::aligned(mode.alignment() | bytes as u32))
}

/// Whether these pieces are alike, have no gaps, and must be accessed together.
fn is_one_vector(pieces: impl ExactSizeIterator<Item = (u64, Type)> + Clone, mode: Mode) -> bool {
    pieces.clone().next().is_some_and(|(_, lane)| {
        let is_regular = |(piece, index)| piece == (index * u64::from(lane.bytes()), lane);
        mode.keeps_together(pieces.len(), lane) && pieces.zip(0..).all(is_regular)
    })
}

pub fn stack_layout(size: u64, align: u32, span: Span) -> Result<Layout> {
    if size > limits::STACK_BYTES {
        return Err(error(span, format!("an object on the stack is over the limit of {} bytes", limits::STACK_BYTES)));
    }
    Ok(Layout { size: size as u32, align })
}

impl Translator<'_, '_> {
    /// An operand that is the address of some memory.
    pub(super) fn pointer(&mut self, operand: Operand) -> Result<Value> {
        let ty = self.type_of(operand);
        if !self.types[ty].part.is_pointer() || self.types.is_vector(ty) {
            return self.unsupported("reaching memory through", ty);
        }
        Ok(self.operand(operand)?[0])
    }

    pub(super) fn slot(&mut self, layout: Layout) -> Value {
        self.out.create_slot(Layout { size: layout.size.max(1), ..layout })
    }

    pub(super) fn allocate(&mut self, held: TypeId, count: Operand, instruction: &Instruction) -> Result<Value> {
        let data = &self.types[held];
        let to = self.types[instruction.ty].part;
        let count = self.integer(count)?;
        if !matches!(to, Type::Ptr | Type::LocalPtr) {
            return self.unsupported("a stack object with an address of type", instruction.ty);
        }
        let align = data.align.max(instruction.align);
        let count = self.resize(&count, 64, false).words[0];
        let outlives = self.outliving_allocations.binary_search(&instruction.result).is_ok();
        let fixed =
            self.out.constant_bits(count).map(|count| stack_layout(data.size.saturating_mul(count), align, self.span));
        let address = match fixed.transpose()? {
            Some(layout) if !outlives => self.slot(layout),
            _ if self.stack_on_entry.is_some() => {
                let bytes = self.out.binary_constant(Op::Mul, Mode::NONE, count, data.size as i64);
                let align = self.out.constant(Type::I32, align.max(8).into());
                self.out.call_intrinsic(Intrinsic::DynamicAlloca, &[bytes, align])[0]
            }
            Some(_) => {
                return self.fail("an `alloca` whose address may outlive a trip of its loop is only supported in PTX");
            }
            None => return self.fail("an `alloca` whose size is not a constant is only supported in PTX"),
        };
        Ok(self.fit(address, to))
    }

    pub(super) fn element_address(&mut self, pointee: TypeId, flags: Flags, operands: &[Operand]) -> Result<Parts> {
        let no_wrap = Mode::NSW.when(flags.contains(Flags::NO_SIGNED_WRAP));
        if operands.iter().any(|&operand| self.types.is_vector(self.type_of(operand))) {
            return self.by_lane(operands, |translator, lanes| {
                translator.step_address(pointee, no_wrap, operands, lanes[0], |_, index| Ok(lanes[index].into()))
            });
        }
        let base = self.operand(operands[0])?;
        self.step_address(pointee, no_wrap, operands, &base, |translator, index| translator.operand(operands[index]))
    }

    /// One lane of a `getelementptr`. `index_at` gives that lane of the operand at a position.
    fn step_address(
        &mut self,
        pointee: TypeId,
        no_wrap: Mode,
        operands: &[Operand],
        base: &[Value],
        index_at: impl Fn(&mut Self, usize) -> Result<Parts>,
    ) -> Result<Parts> {
        let (types, base_type) = (self.types, self.type_of(operands[0]));
        if !types[base_type].part.is_pointer() && !matches!(types.lane_bits(base_type), 32 | 64) {
            return self.unsupported("arithmetic on", base_type);
        }
        let mut address = base[0];
        let ty = self.out.ty(base[0]);
        let mut outer = None;
        let mut constant = 0i64;
        let add = if ty.is_pointer() { Op::PtrAdd } else { Op::Add };
        for (position, &operand) in operands.iter().enumerate().skip(1) {
            let element = match outer.map(|outer: TypeId| (outer, types[outer].kind)) {
                None => pointee,
                Some((_, Kind::Array(element, _) | Kind::Vector(element, _))) => element,
                Some((structure, _)) => {
                    let field = self.unit.constant_bits(operand).and_then(|index| types.member(structure, index));
                    let field = field.expect("the indices have been checked");
                    (outer, constant) = (Some(field.ty), constant.wrapping_add(field.offset as i64));
                    continue;
                }
            };
            outer = Some(element);
            let index = Int { words: index_at(self, position)?, bits: types.lane_bits(self.type_of(operand)) };
            let index = self.resize(&index, ty.bits(), true).words[0];
            let size = types[element].size as i64;
            match self.out.signed_constant(index) {
                Some(index) => constant = constant.wrapping_add(index.wrapping_mul(size)),
                None => {
                    let bytes = self.out.binary_constant(Op::Mul, no_wrap, index, size);
                    address = self.out.binary(add, Mode::NONE, address, bytes);
                }
            }
        }
        let constant = self.out.int(ty.as_int(), constant);
        Ok(one(self.out.binary(add, Mode::NONE, address, constant)))
    }

    /// The address and the mode of a load or store of a value of type `ty`.
    pub(super) fn access(&mut self, pointer: Operand, ty: TypeId, instruction: &Instruction) -> Result<(Value, Mode)> {
        let align = if instruction.align == 0 { self.types[ty].implied_align } else { instruction.align };
        let is_constant =
            self.types[self.type_of(pointer)].kind == Kind::Pointer(4) && self.types.layout().family != Family::Nvptx;
        let is_fixed =
            instruction.mode.is_plain_access() && (is_constant || instruction.flags.contains(Flags::INVARIANT));
        let reads = instruction.ty != TypeId::VOID;
        Ok((self.pointer(pointer)?, instruction.mode | Mode::aligned(align) | Mode::READ_ONLY.when(is_fixed && reads)))
    }

    /// The scalars in which a scalar or vector at an address with this alignment is accessed.
    fn leaf_pieces(&self, leaf: TypeId, align: u32) -> Pieces<Type> {
        let (data, lane_bits) = (&self.types[leaf], self.types.lane_bits(leaf));
        let bytes = u64::from(data.bits.div_ceil(8));
        let fills_words = lane_bits < 32 && bytes.is_multiple_of(4) && align >= 4;
        if lane_bits == data.part.bits() && lane_bits >= 8 && !fills_words {
            return (0..bytes).step_by(data.part.bytes() as usize).map(|offset| (offset, data.part)).collect();
        }
        let widest = if lane_bits <= 32 { 4 } else { 8 };
        let mut offset = 0;
        let mut pieces = Pieces::new();
        while offset < bytes {
            let size = 1 << (bytes - offset).min(widest).ilog2();
            pieces.push((offset, container(8 * size)));
            offset += u64::from(size);
        }
        pieces
    }

    /// Whether each lane of a scalar or vector is one `word`, as it stands.
    fn is_own_part(&self, word: Type, ty: TypeId) -> bool {
        word == self.types[ty].part && word.bits() == self.types.lane_bits(ty)
    }

    /// What a store of a value writes.
    pub(super) fn pieces_of(&mut self, ty: TypeId, mut parts: &[Value], align: u32) -> Result<Pieces<Value>> {
        let mut all = Pieces::new();
        for (leaf, offset) in self.leaves(ty)? {
            let own = parts.split_off(..self.types[leaf].parts as usize).expect("a value has all its parts");
            let pieces = self.leaf_pieces(leaf, further(Mode::aligned(align), offset).alignment());
            if self.is_own_part(pieces[0].1, leaf) {
                for (&(at, ty), &part) in pieces.iter().zip(own) {
                    all.push((offset + at, self.fit(part, ty)));
                }
                continue;
            }
            let bits = self.bits_of(leaf, own)?;
            all.extend(
                pieces.into_iter().map(|(at, ty)| (offset + at, bits.take_scalar(&mut self.out, 8 * at as u32, ty))),
            );
        }
        Ok(all)
    }

    /// The one integer that an atomic access moves.
    pub(super) fn atomic_word(&self, ty: TypeId) -> Result<Type> {
        let word = Type::int(self.types[ty].bits.next_multiple_of(8));
        word.map_or_else(|| self.unsupported("an atomic access to", ty), Ok)
    }

    /// The type of the one access that moves a value, if there is just one.
    #[inline]
    fn single_access(&self, ty: TypeId, mode: Mode) -> Result<Option<Type>> {
        let data = &self.types[ty];
        let is_whole = data.parts == 1 && data.bits == data.part.bits() && data.bits >= 8;
        if mode.get(Field::ORDERING) == Mode::NOT_ATOMIC {
            return Ok(is_whole.then_some(data.part));
        }
        let word = if is_whole { data.part } else { self.atomic_word(ty)? };
        if mode.alignment() < word.bytes() {
            self.fail("an atomic access must be aligned to its size")
        } else {
            Ok(Some(word))
        }
    }

    pub(super) fn load(&mut self, ty: TypeId, address: Value, mode: Mode) -> Result<Parts> {
        if let Some(word) = self.single_access(ty, mode)? {
            let loaded = self.out.load(word, address, mode);
            return if self.is_own_part(word, ty) { Ok(one(loaded)) } else { self.value_of_word(loaded, ty) };
        }
        let mut parts = Parts::new();
        for (leaf, offset) in self.leaves(ty)? {
            let pieces = self.leaf_pieces(leaf, further(mode, offset).alignment());
            let start = self.out.ptr_offset(address, offset as i64);
            let loaded = self.load_pieces(start, &pieces, further(mode, offset));
            parts.extend(self.value_of_bits(&Bits::of(&self.out, &loaded), leaf)?);
        }
        Ok(parts)
    }

    fn load_pieces(&mut self, address: Value, pieces: &[(u64, Type)], mode: Mode) -> Parts {
        if is_one_vector(pieces.iter().copied(), mode) {
            return self.out.load_vector(&[pieces[0].1; 4][..pieces.len()], address, mode).into_iter().collect();
        }
        let read = |&(offset, ty): &(u64, Type)| {
            let moved = self.out.ptr_offset(address, offset as i64);
            self.out.load(ty, moved, further(mode, offset))
        };
        pieces.iter().map(read).collect()
    }

    pub(super) fn store(&mut self, ty: TypeId, address: Value, parts: &[Value], mode: Mode) -> Result<()> {
        if self.out.ty(self.out.most_specific(address)) == Type::ParamPtr {
            return self.fail("a kernel's parameters cannot be written");
        }
        if let Some(word) = self.single_access(ty, mode)? {
            let value =
                if self.is_own_part(word, ty) { self.fit(parts[0], word) } else { self.word_of(ty, parts, word)? };
            self.out.store(address, value, mode);
            return Ok(());
        }
        let pieces = self.pieces_of(ty, parts, mode.alignment())?;
        if is_one_vector(pieces.iter().map(|&(offset, value)| (offset, self.out.ty(value))), mode) {
            self.out.store_vector(address, &pieces.iter().map(|piece| piece.1).collect::<Parts>(), mode);
            return Ok(());
        }
        for (offset, value) in pieces {
            let moved = self.out.ptr_offset(address, offset as i64);
            self.out.store(moved, value, further(mode, offset));
        }
        Ok(())
    }

    /// Loads each `word` of some bytes.
    pub(super) fn load_words(&mut self, address: Value, bytes: u32, word: Type, mode: Mode) -> Parts {
        let read = |offset: u32| {
            let moved = self.out.ptr_offset(address, offset.into());
            self.out.load(word, moved, further(mode, offset.into()))
        };
        (0..bytes).step_by(word.bytes() as usize).map(read).collect()
    }

    pub(super) fn store_words(&mut self, address: Value, words: &[Value], mode: Mode) {
        for (&word, index) in words.iter().zip(0..) {
            let offset = index * self.out.ty(word).bytes();
            let moved = self.out.ptr_offset(address, offset.into());
            self.out.store(moved, word, further(mode, offset.into()));
        }
    }

    /// A copy whose two sides may overlap. `mode` is that of `Op::Copy`.
    pub(super) fn move_bytes(&mut self, to: Value, from: Value, bytes: Value, mode: Mode) -> Result<()> {
        const MOST_AT_ONCE: u64 = 32;
        let align = mode.alignment().min(mode.source_alignment());
        let size = 1 << align.ilog2().min(self.out.facts(bytes).low_zeros.into()).min(3);
        let (word, volatile) = (container(8 * size), mode.common(Mode::VOLATILE));
        if let Some(count) = self.out.constant_bits(bytes).filter(|count| count / u64::from(size) <= MOST_AT_ONCE) {
            let words = self.load_words(from, count as u32, word, volatile | Mode::aligned(align));
            self.store_words(to, &words, volatile | Mode::aligned(align));
            return Ok(());
        }
        let spaces = [to, from].map(|pointer| self.out.ty(self.out.most_specific(pointer)));
        let is_apart = |own: Type, other: Type| own.bits() == 32 && other != own && other != Type::Ptr;
        if is_apart(spaces[0], spaces[1]) || is_apart(spaces[1], spaces[0]) {
            self.out.copy(to, from, bytes, mode);
            return Ok(());
        }
        let [generic_to, generic_from] = [to, from].map(|pointer| self.fit(pointer, Type::Ptr));
        let goes_down = self.out.compare(Mode::UGT, generic_to, generic_from);
        let [zero, up, down] = [0, size.into(), -i64::from(size)].map(|number| self.out.int(Type::I64, number));
        let last = self.out.binary(Op::Add, Mode::NONE, bytes, down);
        let (first, step) = (self.out.select(goes_down, last, zero), self.out.select(goes_down, down, up));
        let (has_any, mode) = (self.out.is_non_zero(bytes), volatile | Mode::aligned(size));
        let round = |translator: &mut Self, state: &[Value]| {
            let out = &mut translator.out;
            let [target, source] = [to, from].map(|base| out.ptr_add(base, state[0]));
            let value = out.load(word, source, mode);
            out.store(target, value, mode);
            let next = out.binary(Op::Add, Mode::NONE, state[0], step);
            Ok((one(next), out.compare(Mode::ULT, next, bytes)))
        };
        self.only_if(has_any, &[], |translator| translator.repeat(&[first], round)).map(drop)
    }
}
