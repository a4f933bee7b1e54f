//! What a kernel or function is given when it starts, and where: registers, arguments, LDS and scratch.

use std::ops::Range;

use warpsmith_ir::{FunctionId, GlobalId, Layout, Op, Slot, SymbolId, Type, Value};
use warpsmith_isa_gcn::{Feature, Opcode, Operand};

use super::interface::Interface;
use super::memory::Address;
use super::source::{Source, Word};
use super::{Lowering, Unsupported};
use crate::code::{Bank, Place, Role, Unit};
use crate::convention::{self, STACK_ALIGN};
use crate::inputs::{HIDDEN_ARGUMENTS, HIDDEN_BYTES, Launched};
use crate::object::is_external;
use crate::plan::{Legal, SharedLayout};
use crate::scratch;

/// Where the dispatch packet has the block's three 16-bit sizes.
const PACKET_BLOCK_SIZES: i64 = 4;
/// The hardware registers that hold the base of flat scratch on RDNA2, as `s_setreg_b32` names all 32 bits of them.
const FLAT_SCRATCH_REGISTERS: [i16; 2] = [(0xf800u16 | 20) as i16, (0xf800u16 | 21) as i16];
/// Where the hardware has no apertures, these stand for LDS and scratch. No address of memory has such a high word.
const SHARED_TAG: u32 = 0xffff_fff1;
const PRIVATE_TAG: u32 = 0xffff_fff2;
const THREAD_ID_BITS: i64 = 10;

#[derive(Default)]
pub struct Entry {
    /// A function has only the hidden arguments here.
    pub arguments: Source,
    pub hidden_arguments: Source,
    pub dispatch_packet: Source,
    pub queue: Source,
    pub shared_aperture: Source,
    pub private_aperture: Source,
    /// The words of the arguments that were loaded at the start.
    argument_words: Vec<Word>,
    block_sizes: [Word; 2],
    pub block_ids: [Word; 3],
    /// Each axis has a word if they came apart. The packed word is there if they came so, or are handed on.
    thread_ids: [Word; 3],
    pub packed_thread_ids: Word,
    /// A function's parameters, and where it stores results that are too many for registers.
    pub params: Vec<Source>,
    pub result_address: Word,
    /// The lanes that a pixel shader starts with, before others are turned on to fill their quads.
    pub covered: Option<Place>,
    /// For each slot, its offset from the frame's base if that is fixed.
    pub slot_offsets: Vec<Option<u32>>,
}

impl Lowering<'_> {
    /// Lays out memory, and fetches all that the code uses of its launch.
    pub(super) fn enter(&mut self, legal: &Legal) -> Result<(), Unsupported> {
        let (mut inputs, signature) = (legal.inputs, &legal.function.signature);
        if legal.makes_calls() {
            inputs.hand_on(self.plan.handed_on);
        }
        inputs.block_ids[0] |= legal.is_kernel() && self.stage.is_none();
        inputs.dispatch_packet |= self.stage.is_some();
        let reaches_scratch = inputs.private_aperture || legal.makes_calls();
        self.interface = Interface { inputs, reaches_scratch, ..Interface::default() };
        if let Some(stage) = self.stage {
            self.check_shader()?;
            self.interface.argument_align = 8;
            self.take_launch_registers();
            self.take_shader_inputs(stage);
        } else if legal.is_kernel() {
            self.interface.lay_out_arguments(signature, self.plan.prints);
            self.take_launch_registers();
        } else {
            self.take_handed_on();
            self.take_params(signature)?;
        }
        self.load_arguments();
        if inputs.block_sizes {
            let first = self.scalar_load(Address::at(self.entry.dispatch_packet, PACKET_BLOCK_SIZES), 2);
            self.entry.block_sizes = Source::register(Bank::Scalar, first, 64).words;
        }
        if inputs.shared_aperture {
            self.entry.shared_aperture = self.aperture(Operand::SHARED_BASE, SHARED_TAG);
        }
        if inputs.private_aperture {
            self.entry.private_aperture = self.aperture(Operand::PRIVATE_BASE, PRIVATE_TAG);
        }
        self.lift_lds_limit();
        self.place_leaves();
        Ok(())
    }

    pub(super) fn lift_lds_limit(&mut self) {
        if self.processor.has(Feature::LdsLimitInM0) {
            self.code.push(Opcode::SMovB32, &[Place::Fixed(Operand::M0)], &[Place::integer(-1)]);
        }
    }

    /// Gives each slot, variable and function its address.
    fn place_leaves(&mut self) {
        let mut leaves = self.selection.leaves.clone();
        leaves.sort_unstable();
        let is_shared = |leaf: &&Value| self.body.ty(**leaf) == Type::SharedPtr;
        let variable = |leaf: Value| GlobalId(self.body[leaf].immediate());
        let mut shared =
            if self.code.follows_convention() { self.plan.shared.clone() } else { SharedLayout::default() };
        shared.add_all(self.module, leaves.iter().filter(is_shared).map(|&leaf| variable(leaf)));
        self.interface.lds_bytes = shared.bytes();
        self.entry.slot_offsets = vec![None; self.body.slots.len()];
        for leaf in leaves {
            let number = self.body[leaf].immediate();
            self.sources[leaf] = match self.body.ty(leaf) {
                Type::SharedPtr => Source::word(Word::Constant(shared.address(GlobalId(number)) as u32)),
                Type::LocalPtr => self.place_slot(Slot(number)),
                _ if self.body[leaf].op == Op::FunctionAddress => {
                    self.address_of(SymbolId::Function(FunctionId(number)))
                }
                _ => self.address_of(SymbolId::Global(GlobalId(number))),
            };
        }
    }

    /// Gives the offset of new bytes in the frame.
    pub(super) fn reserve_scratch(&mut self, Layout { size, align }: Layout) -> u32 {
        let start = self.code.scratch_bytes.checked_next_multiple_of(align.max(4)).unwrap_or(u32::MAX);
        self.code.scratch_bytes = start.saturating_add(size);
        start
    }

    fn place_slot(&mut self, slot: Slot) -> Source {
        let Layout { size, align } = self.body.slots[slot];
        if self.code.is_kernel || align <= STACK_ALIGN {
            let offset = self.reserve_scratch(Layout { size, align });
            self.entry.slot_offsets[slot.0 as usize] = Some(offset);
            return self.frame_address(offset);
        }
        let offset = self.reserve_scratch(Layout { size: size.saturating_add(align), align: STACK_ALIGN });
        let past = self.frame_address(offset.saturating_add(align - 1));
        self.compute(Opcode::SAndB32, &[past, Source::integer(-i64::from(align))])
    }

    /// A place in the frame, as a pointer.
    pub(super) fn frame_address(&mut self, offset: u32) -> Source {
        let offset = Source::word(Word::Constant(offset));
        if self.code.is_kernel {
            return offset;
        }
        let base =
            self.shifted_right(Word::Fixed(self.code.frame_base()), scratch::stack_scale(self.processor).ilog2());
        self.compute(Opcode::SAddI32, &[base, offset])
    }

    pub(super) fn address_of(&mut self, symbol: SymbolId) -> Source {
        let pair = self.code.create(Bank::Scalar, 2);
        self.code.push(Opcode::SGetpcB64, &[Place::Virtual(pair, 2)], &[]).role = Role::AddressOf(symbol);
        let near = Source::register(Bank::Scalar, pair, 64);
        if is_external(self.module, symbol) {
            Source::register(Bank::Scalar, self.scalar_load(Address::at(near, 0), 2), 64)
        } else {
            near
        }
    }

    /// A copy of physical registers that the hardware, the caller or a callee has just set.
    pub(super) fn take_fixed(&mut self, first: Operand, words: u8) -> Source {
        let (bank, opcode) = match words {
            _ if first.is_vgpr() => (Bank::Vector, Opcode::VMovB32),
            1 => (Bank::Scalar, Opcode::SMovB32),
            _ => (Bank::Scalar, Opcode::SMovB64),
        };
        let copy = self.code.create(bank, words.into());
        self.code.push(opcode, &[Place::Virtual(copy, words)], &[Place::Fixed(first)]).role = Role::FromFixed;
        Source::register(bank, copy, 32 * words)
    }

    /// Numbers a kernel's initial registers in the hardware's order.
    fn take_launch_registers(&mut self) {
        let (processor, as_buffer) = (self.processor, scratch::is_a_buffer(self.processor));
        let inputs = self.interface.inputs;
        let mut next = if as_buffer { scratch::BUFFER_SGPRS as u32 } else { 0 };
        let take = |this: &mut Self, next: &mut u32, is_wanted: bool, words: u8| {
            let first = Operand::sgpr(*next);
            *next += if is_wanted { words.into() } else { 0 };
            if is_wanted { this.take_fixed(first, words) } else { Source::NONE }
        };
        self.entry.dispatch_packet = take(self, &mut next, inputs.dispatch_packet, 2);
        self.entry.queue = take(self, &mut next, inputs.queue, 2);
        self.entry.arguments = take(self, &mut next, true, 2);
        let sets_flat_scratch = as_buffer && self.interface.reaches_scratch && processor.has(Feature::FlatAddresses);
        let flat_scratch = take(self, &mut next, sets_flat_scratch, 2);
        if processor.has(Feature::PaddedUserSgprs) {
            next = 16 - inputs.block_ids.iter().filter(|&&is_used| is_used).count() as u32;
        }
        self.interface.user_sgprs = next;
        for axis in 0..3 {
            let is_wanted = inputs.block_ids[axis] && !processor.has(Feature::ArchitectedIds);
            self.entry.block_ids[axis] = take(self, &mut next, is_wanted, 1).words[0];
        }
        self.interface.initial_sgprs = next + u32::from(as_buffer);
        if sets_flat_scratch {
            let wave_offset = take(self, &mut next, true, 1);
            self.set_flat_scratch(flat_scratch, wave_offset);
        }
        self.take_thread_ids(inputs.thread_axes);
        if inputs.hidden_address {
            let offset = Source::integer(self.interface.hidden_offset.into());
            self.entry.hidden_arguments = self.scalar_sum(self.entry.arguments, offset);
        }
    }

    fn take_thread_ids(&mut self, axes: u32) {
        if axes > 1 && self.processor.has(Feature::PackedIds) {
            self.entry.packed_thread_ids = self.take_fixed(Operand::vgpr(0), 1).words[0];
            return;
        }
        for axis in 0..axes {
            self.entry.thread_ids[axis as usize] = self.take_fixed(Operand::vgpr(axis), 1).words[0];
        }
        let mut packed = Source::word(self.entry.thread_ids[0]);
        for axis in 1..if self.code.makes_calls { self.plan.handed_on.thread_axes } else { 0 } {
            let count = Source::integer(THREAD_ID_BITS * i64::from(axis));
            let id = self.entry.thread_ids[axis as usize];
            let placed = self.compute(Opcode::VLshlrevB32, &[count, Source::word(id)]);
            packed = self.compute(Opcode::VOrB32, &[packed, placed]);
        }
        self.entry.packed_thread_ids = packed.words[0];
    }

    fn take_handed_on(&mut self) {
        let inputs = self.interface.inputs;
        let mut take =
            |is_wanted: bool, first, words| if is_wanted { self.take_fixed(first, words) } else { Source::NONE };
        let dispatch_packet = take(inputs.dispatch_packet, convention::DISPATCH_PACKET, 2);
        let queue = take(inputs.queue, convention::QUEUE, 2);
        let arguments = take(inputs.hidden_address || inputs.hidden != 0, convention::HIDDEN_ARGUMENTS, 2);
        let packed_thread_ids = take(inputs.thread_axes > 0, convention::THREAD_IDS, 1).words[0];
        let block_ids = [0, 1, 2].map(|axis| {
            let is_wanted = inputs.block_ids[axis as usize] && !self.processor.has(Feature::ArchitectedIds);
            if is_wanted { self.take_fixed(convention::BLOCK_IDS.plus(axis), 1).words[0] } else { Word::None }
        });
        let hidden_arguments = arguments;
        self.entry = Entry {
            arguments,
            hidden_arguments,
            dispatch_packet,
            queue,
            block_ids,
            packed_thread_ids,
            ..Entry::default()
        };
    }

    fn set_flat_scratch(&mut self, base: Source, wave_offset: Source) {
        let sum = self.scalar_sum(base, Source::pair(wave_offset.words[0], Word::Constant(0)));
        for (index, half) in sum.words.map(Word::place).into_iter().enumerate() {
            if self.processor.has(Feature::Gfx10) {
                self.code.push(Opcode::SSetregB32, &[], &[half]).inst.offset = FLAT_SCRATCH_REGISTERS[index].into();
            } else {
                self.code.push(Opcode::SMovB32, &[Place::Fixed(Operand::FLAT_SCRATCH.plus(index as u32))], &[half]);
            }
        }
    }

    /// Whether parameters are in memory.
    fn has_arguments(&self) -> bool {
        self.code.is_kernel && self.stage.is_none()
    }

    /// The bytes of the arguments that hold a value, if any do.
    fn argument_bytes(&self, value: Value) -> Option<Range<u32>> {
        let (offset, size) = match Launched::of(self.body, value)? {
            Launched::Param(index) if self.has_arguments() && self.body.ty(value) != Type::ParamPtr => {
                (self.interface.arguments[index].offset, self.body.ty(value).bytes())
            }
            Launched::Hidden(index) => {
                (self.interface.hidden_offset + HIDDEN_ARGUMENTS[index].offset, HIDDEN_ARGUMENTS[index].size)
            }
            _ => return None,
        };
        Some(offset..offset + size)
    }

    /// Loads the words that are read, by few instructions. Arguments are padded to 16 bytes.
    fn load_arguments(&mut self) {
        let read = self.schedule.all_insts().iter().filter_map(|&value| self.argument_bytes(value));
        let mut words: Vec<u32> = read.flat_map(|bytes| bytes.start / 4..bytes.end.div_ceil(4)).collect();
        words.sort_unstable();
        let bytes = if self.code.is_kernel { self.interface.argument_bytes } else { HIDDEN_BYTES };
        let (mut wanted, end) = (&words[..], bytes.next_multiple_of(16) / 4);
        self.entry.argument_words.resize(wanted.last().map_or(0, |&last| last as usize + 17), Word::None);
        while let Some(&first) = wanted.first() {
            let start = first & !1;
            let reach = wanted.iter().take_while(|&&word| word < start + 16).last().map_or(1, |last| last + 1 - start);
            let count = reach.next_power_of_two().min(1 << (end - start).ilog2());
            let unit: Unit = self.scalar_load(Address::at(self.entry.arguments, 4 * i64::from(start)), count as usize);
            for index in 0..count as usize {
                self.entry.argument_words[start as usize + index] = Word::Scalar(unit.plus(index));
            }
            wanted = &wanted[wanted.partition_point(|&word| word < start + count)..];
        }
    }

    fn aperture(&mut self, base: Operand, tag: u32) -> Source {
        if !self.processor.has(Feature::FlatAddresses) {
            return Source::word(Word::Constant(tag));
        }
        let pair = self.code.create(Bank::Scalar, 2);
        self.code.push(Opcode::SMovB64, &[Place::Virtual(pair, 2)], &[Place::Fixed(base)]);
        Source::word(Word::Scalar(pair.plus(1)))
    }

    /// One of the 16-bit halves of a scalar word.
    fn half_of(&mut self, word: Word, is_high: bool) -> Source {
        if is_high { self.shifted_right(word, 16) } else { self.zero_extended(Source::word(word).resized(16)) }
    }

    fn argument(&mut self, bytes: Range<u32>, ty: Type) -> Source {
        let words = &self.entry.argument_words[bytes.start as usize / 4..];
        let (low, high, shift) = (words[0], words[1], bytes.start % 4 * 8);
        match ty {
            Type::I1 => {
                self.compute(Opcode::SBitcmp1B32, &[Source::word(low), Source::integer(shift.into())]);
                self.compute(Opcode::SCselectB64, &[Source::integer(-1), Source::integer(0)])
            }
            _ if bytes.len() == 8 => Source::pair(low, high),
            _ if bytes.len() < ty.bytes() as usize => self.half_of(low, shift != 0),
            _ => self.shifted_right(low, shift),
        }
    }

    pub(super) fn launch_value(&mut self, value: Value) -> Source {
        if let Some(bytes) = self.argument_bytes(value) {
            return self.argument(bytes, self.body.ty(value));
        }
        let has_architected_ids = self.processor.has(Feature::ArchitectedIds);
        match Launched::of(self.body, value).expect("the pattern matches a value of the launch") {
            Launched::Thread(axis) if self.entry.thread_ids[axis] == Word::None => {
                let [start, width] = [THREAD_ID_BITS * axis as i64, THREAD_ID_BITS].map(Source::integer);
                self.compute(Opcode::VBfeU32, &[Source::word(self.entry.packed_thread_ids), start, width])
            }
            Launched::Thread(axis) => Source::word(self.entry.thread_ids[axis]),
            Launched::BlockSize(axis) => self.half_of(self.entry.block_sizes[axis / 2], axis == 1),
            Launched::Block(0) if has_architected_ids => Source::word(Word::Fixed(Operand::ttmp(9))),
            Launched::Block(axis) if has_architected_ids => self.half_of(Word::Fixed(Operand::ttmp(7)), axis == 2),
            Launched::Block(axis) => Source::word(self.entry.block_ids[axis]),
            Launched::Param(index) if self.has_arguments() => {
                Source::word(Word::Constant(self.interface.arguments[index].offset))
            }
            Launched::Param(index) => self.passed_value(self.entry.params[index], self.body.ty(value)),
            Launched::DispatchPacket => self.entry.dispatch_packet,
            Launched::Queue => self.entry.queue,
            Launched::Arguments if self.code.is_kernel => self.entry.arguments,
            Launched::Arguments => Source::integer(0),
            Launched::HiddenArguments | Launched::Hidden(_) => self.entry.hidden_arguments,
        }
    }
}
