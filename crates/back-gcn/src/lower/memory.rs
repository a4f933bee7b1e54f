//! Loads and stores: the instruction for each space and size, and the forms of its address.

use smallvec::SmallVec;
use warpsmith_codegen::select::Operand as Matched;
use warpsmith_ir::{Mode, Op, Type, Value};
use warpsmith_isa_gcn::Opcode::{self, *};
use warpsmith_isa_gcn::{self as isa, Feature, Flags, Operand};

use super::source::{Source, Word};
use super::{Lowering, remember};
use crate::code::{Bank, Place, Role, Unit};
use crate::scratch::{Direction, ScratchAddress};
use crate::uniformity::Class;

/// The last word of a descriptor of global memory: a format that is valid, and addresses that the host translates.
const BUFFER_FORMAT: u32 = 0x0100_f000;

/// `base + index + offset`. An index is an unsigned word. In a 32-bit space, only the frame can be a base.
#[derive(Clone, Copy)]
pub struct Address {
    pub space: Type,
    base: Source,
    index: Word,
    offset: i64,
}

impl Address {
    pub fn at(base: Source, offset: i64) -> Address {
        Address { space: Type::ConstantPtr, base, index: Word::None, offset }
    }
}

impl Lowering<'_> {
    pub(super) fn address(&mut self, access: Value, matched: Matched) -> Address {
        let space = self.body.ty(self.body.operands(access)[0]);
        let (pointer, index, offset) = match matched {
            Matched::Indexed { base, index, offset } => (base, self.source(index).words[0], offset),
            Matched::Address { base, offset } => (base, Word::None, offset),
            _ => unreachable!("the pattern matches an address"),
        };
        let mut address = Address { space, base: self.source(pointer), index, offset: offset.into() };
        let is_slot = self.body[pointer].op == Op::SlotAddress;
        if let Some(start) = is_slot.then(|| self.entry.slot_offsets[self.body[pointer].immediate() as usize]).flatten()
        {
            address.base = Source::word(Word::Fixed(self.code.frame_base()));
            address.offset += i64::from(start);
        } else if space.bits() == 32 {
            match address.base.words[0] {
                Word::Constant(start) => address.offset += i64::from(start as i32),
                word if index == Word::None => address.index = word,
                word => address.index = self.vector_sum(word, index),
            }
            address.base = if space == Type::ParamPtr { self.entry.arguments } else { Source::NONE };
        }
        address
    }

    /// What reaches a space, other than scratch, from each lane.
    pub(super) fn unit_for(&self, space: Type) -> isa::Unit {
        match space {
            Type::SharedPtr => isa::Unit::Lds,
            Type::Ptr => isa::Unit::Flat,
            _ if self.processor.has(Feature::FlatAddresses) => isa::Unit::Global,
            _ => isa::Unit::Buffer,
        }
    }

    fn vector_sum(&mut self, a: Word, b: Word) -> Word {
        let (first, second) = (self.as_operand(a), self.in_bank(Bank::Vector, &[b]));
        Word::Vector(self.code.add_words(first, second))
    }

    /// Moves into the registers what the instruction's field cannot hold.
    fn fit_offset(&mut self, opcode: Opcode, mut address: Address) -> Address {
        let range = self.processor.offset_range(opcode);
        let least = if opcode.info().unit == isa::Unit::ScalarMemory { 0 } else { i64::from(*range.start()) };
        if (least..=i64::from(*range.end())).contains(&address.offset) {
            return address;
        }
        let span = (i64::from(*range.end()) + 1 - least).cast_unsigned().next_power_of_two().cast_signed();
        let kept = if address.offset < 0 { 0 } else { (address.offset - least) % span + least };
        let excess = std::mem::replace(&mut address.offset, kept) - kept;
        let from =
            if address.base.is_none() { Source::word(address.index.or(Word::Constant(0))) } else { address.base };
        let known = self.moved_bases.iter().find(|known| (known.0, known.1) == (from, excess)).map(|known| known.2);
        let moved = known.unwrap_or_else(|| {
            let moved = self.move_base(from, Source::integer(excess));
            remember(&mut self.moved_bases, (from, excess, moved));
            moved
        });
        if address.base.is_none() {
            Address { index: moved.words[0], ..address }
        } else {
            Address { base: moved, ..address }
        }
    }

    fn move_base(&mut self, base: Source, by: Source) -> Source {
        if base.bits == 32 {
            Source::word(self.vector_sum(by.words[0], base.words[0]))
        } else if base.is_in_vgprs() {
            let low = self.compute(VAddCoU32, &[base.low(), by.low()]);
            let carry = self.physical_mask(Operand::VCC);
            Source::pair(low.words[0], self.compute(VAddCoCiU32, &[base.high(), by.high(), carry]).words[0])
        } else {
            self.scalar_sum(base, by)
        }
    }

    pub(super) fn scalar_sum(&mut self, a: Source, b: Source) -> Source {
        let low = self.compute(SAddU32, &[a.low(), b.low()]);
        Source::pair(low.words[0], self.compute(SAddcU32, &[a.high(), b.high()]).words[0])
    }

    /// An address in one part. A scalar load drops the two low bits of each part, and not of their sum.
    fn summed(&mut self, Address { mut base, index, offset, .. }: Address) -> Address {
        if index != Word::None {
            base = self.scalar_sum(base, Source::pair(index, Word::Constant(0)));
        }
        Address::at(if offset == 0 { base } else { self.scalar_sum(base, Source::integer(offset)) }, 0)
    }

    /// Emits an access to LDS, global or flat memory.
    pub(super) fn access(&mut self, opcode: Opcode, address: Address, result: Place, data: [Place; 2]) {
        let Address { space, base, index, offset } = self.fit_offset(opcode, address);
        if opcode.info().unit == isa::Unit::Buffer {
            return self.access_buffer(opcode, Address { space, base, index, offset }, result, data[0]);
        }
        let index = [index.or(Word::Constant(0))];
        let sources = match space {
            Type::SharedPtr => [self.in_bank(Bank::Vector, &index), data[0], data[1]],
            _ if space == Type::Ptr || base.is_in_vgprs() => {
                [self.in_bank(Bank::Vector, &base.words), data[0], Place::NONE]
            }
            _ => [self.in_bank(Bank::Vector, &index), data[0], self.in_bank(Bank::Scalar, &base.words)],
        };
        self.code.push(opcode, &[result], &sources).inst.offset = offset as i32;
    }

    /// Global memory is a buffer that starts at a scalar base or, for 64-bit addresses in VGPRs, at zero.
    fn access_buffer(
        &mut self,
        opcode: Opcode,
        Address { base, index, offset, .. }: Address,
        result: Place,
        data: Place,
    ) {
        let (start, lanes, flags) = match index {
            _ if base.is_in_vgprs() => ([Word::Constant(0); 2], self.in_bank(Bank::Vector, &base.words), Flags::ADDR64),
            Word::None => (base.words, Place::NONE, Flags::empty()),
            _ => (base.words, self.in_bank(Bank::Vector, &[index]), Flags::OFFEN),
        };
        let known = self.buffers.iter().find(|known| known.0 == start).map(|known| known.1);
        let descriptor = known.unwrap_or_else(|| {
            let words = [start[0], start[1], Word::Constant(u32::MAX), Word::Constant(BUFFER_FORMAT)];
            let descriptor = self.in_bank(Bank::Scalar, &words);
            remember(&mut self.buffers, (start, descriptor));
            descriptor
        });
        let inst = &mut self.code.push(opcode, &[result], &[lanes, data, descriptor, Place::ZERO]).inst;
        (inst.offset, inst.flags) = (offset as i32, flags);
    }

    pub(super) fn scalar_load(&mut self, address: Address, words: usize) -> Unit {
        let first = self.code.create(Bank::Scalar, words);
        self.scalar_load_into(first, address, words, Role::Plain);
        first
    }

    /// Three words take two instructions.
    fn scalar_load_into(&mut self, first: Unit, address: Address, words: usize, role: Role) {
        let taken = 1 << words.ilog2();
        let opcode = Opcode::load(isa::Unit::ScalarMemory, 4 * taken as u32);
        let Address { base, index, offset, .. } = self.fit_offset(opcode, address);
        let base = self.in_bank(Bank::Scalar, &base.words);
        let index = if index == Word::None { Place::NONE } else { self.in_bank(Bank::Scalar, &[index]) };
        let load = self.code.push(opcode, &[Place::Virtual(first, taken as u8)], &[base, index]);
        (load.inst.offset, load.role) = (offset as i32, role);
        if taken < words {
            let rest = Address { offset: address.offset + 4 * taken as i64, ..address };
            self.scalar_load_into(first.plus(taken), rest, words - taken, role);
        }
    }

    /// Moves two neighbours of 4 or 8 bytes in LDS, unless their offsets are more than the instruction can name.
    fn transfer_pair(
        &mut self,
        direction: Direction,
        at: Address,
        both: Place,
        halves: [Place; 2],
        bytes: u32,
    ) -> bool {
        let first = at.offset / i64::from(bytes);
        let fits = at.offset % i64::from(bytes) == 0 && (0..255).contains(&first);
        if fits {
            let at = Address { offset: first | (first + 1) << 8, ..at };
            let size = bytes as usize / 8;
            match direction {
                Direction::Load => self.access([DsLoad2addrB32, DsLoad2addrB64][size], at, both, [Place::NONE; 2]),
                Direction::Store => self.access([DsStore2addrB32, DsStore2addrB64][size], at, Place::NONE, halves),
            }
        }
        fits
    }

    fn transfer(&mut self, access: Value, direction: Direction, address: Address, data: Place, bytes: u32) {
        if address.space == Type::LocalPtr {
            let index =
                if address.index == Word::None { Place::NONE } else { self.in_bank(Bank::Vector, &[address.index]) };
            let base = if let Word::Fixed(frame) = address.base.words[0] { frame } else { Operand::NONE };
            let at = ScratchAddress { base, index, offset: address.offset as i32 };
            return self.code.access_scratch(direction, data, bytes, at);
        }
        let unit = self.unit_for(address.space);
        let is_vector = matches!(self.body[access].op, Op::LoadVector | Op::StoreVector);
        let is_loose = is_vector && bytes > self.body[access].mode.alignment().max(4);
        let is_whole = !is_loose && Opcode::load(unit, bytes).exists_on(self.processor);
        if let (Place::Virtual(first, width), Type::SharedPtr, false) = (data, address.space, is_whole) {
            let halves = [0, 1].map(|half| Place::Virtual(first.plus(half * usize::from(width / 2)), width / 2));
            if !self.transfer_pair(direction, address, data, halves, bytes / 2) {
                for (half, part) in (0..).zip(halves) {
                    let offset = address.offset + half * i64::from(bytes / 2);
                    self.transfer(access, direction, Address { offset, ..address }, part, bytes / 2);
                }
            }
            return;
        }
        let mode = self.body[access].mode;
        self.release(mode);
        // RDNA4 must have nothing in flight when a store that is not atomic goes to the system's scope.
        if direction == Direction::Store
            && mode.has(Mode::VOLATILE)
            && address.space != Type::SharedPtr
            && self.processor.has(Feature::CacheScopes)
        {
            self.drain();
        }
        match direction {
            Direction::Load => self.access(Opcode::load(unit, bytes), address, data, [Place::NONE; 2]),
            Direction::Store => self.access(Opcode::store(unit, bytes), address, Place::NONE, [data, Place::NONE]),
        }
        if !mode.is_plain_access() && address.space != Type::SharedPtr {
            self.last_inst().cache = self.coherent_policy(direction, mode);
            // Volatile accesses reach memory in their order.
            if mode.has(Mode::VOLATILE) {
                self.drain();
            }
        }
        self.acquire(mode);
    }

    pub(super) fn load(&mut self, load: Value, matched: Matched) -> Source {
        let (body, address) = (self.body, self.address(load, matched));
        let bytes = body.result_bytes(load);
        let words = bytes.div_ceil(4) as usize;
        let (bank, first) = if self.uniformity.note(load).class() == Class::Scalar {
            let has_odd_index = matches!(matched, Matched::Indexed { index, .. } if body.facts(index).low_zeros < 2);
            let has_too_many_parts =
                address.index != Word::None && address.offset != 0 && !self.processor.has(Feature::Gfx9);
            let address = if has_odd_index || has_too_many_parts || address.offset % 4 != 0 {
                self.summed(address)
            } else {
                address
            };
            let is_global = body.ty(body.operands(load)[0]) == Type::GlobalPtr;
            let role =
                if is_global && !body[load].mode.has(Mode::READ_ONLY) { Role::ReadsWritable } else { Role::Plain };
            let first = self.code.create(Bank::Scalar, words);
            self.scalar_load_into(first, address, words, role);
            (Bank::Scalar, first)
        } else {
            let first = self.code.create(Bank::Vector, words);
            self.transfer(load, Direction::Load, address, Place::Virtual(first, words as u8), bytes);
            (Bank::Vector, first)
        };
        let whole = Source { is_zero_extended: true, ..Source::register(bank, first, (8 * bytes) as u8) };
        if body[load].op == Op::Load {
            return whole;
        }
        self.sources[load] = whole;
        Source::NONE
    }

    /// Takes one element of a vector load. It is done apart from the load, which it would otherwise wait for.
    pub(super) fn take_element(&mut self, result: Value) {
        let inst = &self.body[result];
        let (whole, bits) = (self.sources[inst.args[0]], inst.ty.bits());
        let (bank, first) = match whole.words[0] {
            _ if self.schedule.use_count(result) == 0 => return,
            Word::Scalar(first) => (Bank::Scalar, first),
            Word::Vector(first) => (Bank::Vector, first),
            // Every user was dropped, and the load with them.
            _ => return,
        };
        let (start, end) = (inst.immediate() * bits, (inst.immediate() + 1) * bits);
        let mut element = Source::register(bank, first.plus(start as usize / 32), bits as u8);
        if bits < 32 {
            element = self.shifted_right(element.words[0], start % 32).resized(element.bits);
            element.is_zero_extended = end == u32::from(whole.bits) || end.is_multiple_of(32);
        }
        self.define(result, element);
    }

    /// Two bytes, or two halves of a word, side by side.
    pub(super) fn joined(&mut self, low: Source, high: Source) -> Source {
        let both = if VPermB32.exists_on(self.processor) {
            self.compute(VPermB32, &[high, low, Source::integer(if low.bits == 8 { 0x0c0c_0400 } else { 0x0504_0100 })])
        } else {
            let raised = self.compute(VLshlrevB32, &[Source::integer(low.bits.into()), high]);
            let low = self.zero_extended(low);
            self.compute(VOrB32, &[low, raised])
        };
        both.resized(2 * low.bits)
    }

    pub(super) fn store(&mut self, store: Value, matched: Matched, values: &[Source]) -> Source {
        let mut parts: SmallVec<[Source; 4]> = values.iter().map(|&value| self.unmodified(value)).collect();
        let bytes = parts.len() as u32 * u32::from(parts[0].bits) / 8;
        while parts.len() > 1 && parts[0].bits < 32 {
            parts = parts.chunks(2).map(|two| self.joined(two[0], two[1])).collect();
        }
        let words: SmallVec<[Word; 4]> = parts.iter().flat_map(|part| part.used_words()).copied().collect();
        let data = self.in_bank(Bank::Vector, &words);
        let address = self.address(store, matched);
        self.transfer(store, Direction::Store, address, data, bytes);
        Source::NONE
    }
}
