//! What a kernel is given when it starts, and where: registers, arguments, LDS and scratch.

use smallvec::SmallVec;
use warpsmith_ir::{Function, GlobalId, Layout, Linkage, Module, Op, Slot, SpecialRegister, Type, Value};
use warpsmith_isa_gcn::{Feature, Opcode, Operand};

use super::Lowering;
use super::memory::Address;
use super::source::{Source, Word};
use crate::code::{Bank, Place, Role, Unit};
use crate::scratch;

/// Where the dispatch packet has the block's three 16-bit sizes.
const PACKET_BLOCK_SIZES: i64 = 4;
/// The runtime's own arguments follow the kernel's. These are their size and two offsets, since code object 5.
const HIDDEN_BYTES: u32 = 256;
const HIDDEN_BLOCK_COUNTS: u32 = 0;
const HIDDEN_DYNAMIC_LDS: u32 = 120;
/// The hardware registers that hold the base of flat scratch on RDNA2, as `s_setreg_b32` names all 32 bits of them.
const FLAT_SCRATCH_REGISTERS: [i16; 2] = [(0xf800u16 | 20) as i16, (0xf800u16 | 21) as i16];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ArgumentKind {
    Value,
    Pointer,
    BlockCount(usize),
    DynamicLdsSize,
}

#[derive(Clone, Copy)]
pub struct Argument {
    pub kind: ArgumentKind,
    pub offset: u32,
    pub size: u32,
}

/// What a kernel's descriptor and metadata must say of it.
#[derive(Default)]
pub struct Interface {
    pub arguments: Vec<Argument>,
    pub argument_bytes: u32,
    pub argument_align: u32,
    pub lds_bytes: u64,
    pub uses_dispatch_packet: bool,
    /// Whether generic addresses may be in scratch.
    pub uses_flat_scratch: bool,
    pub user_sgprs: u32,
    /// Those, and the ones that follow them.
    pub initial_sgprs: u32,
    pub block_ids: [bool; 3],
    /// The last axis on which the thread's id is needed.
    pub last_thread_axis: u32,
}

pub struct Entry {
    pub arguments: Source,
    pub shared_aperture: Source,
    pub private_aperture: Source,
    offsets: Vec<u32>,
    hidden_offset: u32,
    /// The words of the arguments that were loaded at the start.
    argument_words: Vec<Word>,
    block_sizes: [Word; 2],
    block_ids: [Word; 3],
    thread_ids: [Word; 3],
}

impl Default for Entry {
    fn default() -> Entry {
        Entry {
            arguments: Source::NONE,
            shared_aperture: Source::NONE,
            private_aperture: Source::NONE,
            offsets: Vec::new(),
            hidden_offset: 0,
            argument_words: Vec::new(),
            block_sizes: [Word::None; 2],
            block_ids: [Word::None; 3],
            thread_ids: [Word::None; 3],
        }
    }
}

enum Launched {
    Thread(usize),
    BlockSize(usize),
    Block(usize),
    /// At this offset among the arguments, with this size.
    Argument(u32, u32),
    /// A parameter that is a block of bytes at this offset.
    Bytes(u32),
}

impl Lowering<'_> {
    fn launched(&self, value: Value) -> Option<Launched> {
        use SpecialRegister::*;
        let (inst, hidden) = (&self.body[value], self.entry.hidden_offset);
        let index = inst.immediate() as usize;
        match inst.op {
            Op::Param if inst.ty == Type::ParamPtr => Some(Launched::Bytes(self.entry.offsets[index])),
            Op::Param => Some(Launched::Argument(self.entry.offsets[index], inst.ty.bytes())),
            Op::Special => {
                let register = SpecialRegister::ALL[index];
                let axis = |axes: [SpecialRegister; 3]| axes.iter().position(|&each| each == register);
                let count = |axis: usize| Launched::Argument(hidden + HIDDEN_BLOCK_COUNTS + 4 * axis as u32, 4);
                (axis([ThreadX, ThreadY, ThreadZ]).map(Launched::Thread))
                    .or(axis([BlockSizeX, BlockSizeY, BlockSizeZ]).map(Launched::BlockSize))
                    .or(axis([BlockX, BlockY, BlockZ]).map(Launched::Block))
                    .or(axis([GridSizeX, GridSizeY, GridSizeZ]).map(count))
                    .or((register == DynamicSharedBytes).then_some(Launched::Argument(hidden + HIDDEN_DYNAMIC_LDS, 4)))
            }
            _ => None,
        }
    }

    /// Lays out memory, and fetches all that the kernel uses of its launch.
    pub(super) fn enter(&mut self, module: &Module, function: &Function) -> Interface {
        let mut interface = self.lay_out_arguments(function);
        let (mut wanted_words, mut casts_shared) = (Vec::new(), false);
        interface.block_ids[0] = true;
        for &value in self.schedule.all_insts() {
            let inst = &self.body[value];
            if matches!(inst.op, Op::SpaceCast | Op::IsSpace) {
                let space = if inst.op == Op::IsSpace {
                    Type::ALL[inst.immediate() as usize]
                } else {
                    self.body.ty(inst.args[0])
                };
                casts_shared |= space == Type::SharedPtr;
                interface.uses_flat_scratch |= space == Type::LocalPtr;
            }
            match self.launched(value) {
                Some(Launched::Thread(axis)) => {
                    interface.last_thread_axis = interface.last_thread_axis.max(axis as u32)
                }
                Some(Launched::BlockSize(_)) => interface.uses_dispatch_packet = true,
                Some(Launched::Block(axis)) => interface.block_ids[axis] = true,
                Some(Launched::Argument(offset, size)) => wanted_words.extend(offset / 4..(offset + size).div_ceil(4)),
                _ => {}
            }
        }
        wanted_words.sort_unstable();
        if wanted_words.last().is_some_and(|&word| 4 * word >= self.entry.hidden_offset) {
            self.add_hidden_arguments(&mut interface);
        }
        interface.lds_bytes = self.lay_out_memory(module);
        let packet = self.take_registers(&mut interface);
        self.load_arguments(&wanted_words, interface.argument_bytes);
        if interface.uses_dispatch_packet {
            let first = self.scalar_load(Address::at(packet, PACKET_BLOCK_SIZES), 2);
            self.entry.block_sizes = Source::register(Bank::Scalar, first, 64).words;
        }
        if casts_shared {
            self.entry.shared_aperture = self.aperture(Operand::SHARED_BASE);
        }
        if interface.uses_flat_scratch {
            self.entry.private_aperture = self.aperture(Operand::PRIVATE_BASE);
        }
        for &leaf in self.selection.leaves.iter().filter(|&&leaf| self.body.ty(leaf).bits() == 64) {
            self.sources[leaf.0 as usize] = self.symbol_address(leaf);
        }
        interface
    }

    fn lay_out_arguments(&mut self, function: &Function) -> Interface {
        let mut interface = Interface { argument_align: 8, ..Interface::default() };
        for param in &function.signature.params {
            let Layout { size, align } =
                param.bytes.unwrap_or(Layout { size: param.ty.bytes(), align: param.ty.bytes() });
            let offset = interface.argument_bytes.next_multiple_of(align);
            let is_pointer = param.bytes.is_none() && param.ty.is_pointer();
            let kind = if is_pointer { ArgumentKind::Pointer } else { ArgumentKind::Value };
            interface.arguments.push(Argument { kind, offset, size });
            (interface.argument_bytes, interface.argument_align) = (offset + size, interface.argument_align.max(align));
            self.entry.offsets.push(offset);
        }
        interface.argument_bytes = interface.argument_bytes.next_multiple_of(4);
        self.entry.hidden_offset = interface.argument_bytes.next_multiple_of(8);
        interface
    }

    fn add_hidden_arguments(&self, interface: &mut Interface) {
        let hidden = |kind, offset| Argument { kind, offset: self.entry.hidden_offset + offset, size: 4 };
        let count = |axis| hidden(ArgumentKind::BlockCount(axis), HIDDEN_BLOCK_COUNTS + 4 * axis as u32);
        interface.arguments.extend((0..3).map(count).chain([hidden(ArgumentKind::DynamicLdsSize, HIDDEN_DYNAMIC_LDS)]));
        interface.argument_bytes = self.entry.hidden_offset + HIDDEN_BYTES;
    }

    /// Gives each slot and shared variable its address, and returns the bytes of LDS before the dynamic part.
    fn lay_out_memory(&mut self, module: &Module) -> u64 {
        let (mut lds_bytes, mut dynamic_align) = (0u64, 1);
        let mut dynamic: SmallVec<[Value; 2]> = SmallVec::new();
        let mut leaves = self.selection.leaves.clone();
        leaves.sort_unstable();
        for leaf in leaves {
            let inst = &self.body[leaf];
            let address = match inst.ty {
                Type::LocalPtr => {
                    let Layout { size, align } = self.body.slots[Slot(inst.immediate())];
                    let start = self.code.scratch_bytes.checked_next_multiple_of(align.max(4)).unwrap_or(u32::MAX);
                    self.code.scratch_bytes = start.saturating_add(size);
                    start
                }
                Type::SharedPtr => {
                    // One past the module's variables is the word that barriers count in.
                    let global = module.globals.get(GlobalId(inst.immediate()));
                    let (size, align) = global.map_or((4, 4), |global| (global.size, global.align.into()));
                    if global.is_some_and(|global| global.linkage == Linkage::External) {
                        dynamic_align = dynamic_align.max(align).max(16);
                        dynamic.push(leaf);
                        continue;
                    }
                    lds_bytes = lds_bytes.next_multiple_of(align) + size;
                    (lds_bytes - size) as u32
                }
                _ => continue,
            };
            self.sources[leaf.0 as usize] = Source::word(Word::Constant(address));
        }
        lds_bytes = lds_bytes.next_multiple_of(dynamic_align);
        dynamic.iter().for_each(|leaf| self.sources[leaf.0 as usize] = Source::word(Word::Constant(lds_bytes as u32)));
        lds_bytes
    }

    /// A copy of registers that the hardware has set, which unlike them may move or spill.
    fn initial(&mut self, bank: Bank, operand: Operand, words: usize) -> Source {
        let (set, copy) = (self.code.create(bank, words), self.code.create(bank, words));
        let register = self.code.register_mut(set);
        (register.fixed, register.floor) = (Some(operand), 0);
        self.move_words(bank, copy, Source::register(bank, set, 32 * words as u8).used_words());
        Source::register(bank, copy, 32 * words as u8)
    }

    /// Numbers the initial registers in the hardware's order, and gives the address of the dispatch packet.
    fn take_registers(&mut self, interface: &mut Interface) -> Source {
        let (processor, as_buffer) = (self.processor, scratch::is_a_buffer(self.processor));
        let mut next = if as_buffer { scratch::BUFFER_SGPRS as u32 } else { 0 };
        let take = |this: &mut Self, next: &mut u32, is_wanted: bool, words: u32| {
            *next += if is_wanted { words } else { 0 };
            if is_wanted {
                this.initial(Bank::Scalar, Operand::sgpr(*next - words), words as usize)
            } else {
                Source::NONE
            }
        };
        let packet = take(self, &mut next, interface.uses_dispatch_packet, 2);
        self.entry.arguments = take(self, &mut next, true, 2);
        let flat_scratch = take(self, &mut next, as_buffer && interface.uses_flat_scratch, 2);
        if processor.has(Feature::PaddedUserSgprs) {
            next = 16 - interface.block_ids.iter().filter(|&&is_used| is_used).count() as u32;
        }
        interface.user_sgprs = next;
        for axis in 0..3 {
            let is_wanted = interface.block_ids[axis] && !processor.has(Feature::ArchitectedIds);
            self.entry.block_ids[axis] = take(self, &mut next, is_wanted, 1).words[0];
        }
        interface.initial_sgprs = next + u32::from(as_buffer);
        if !flat_scratch.is_none() {
            let wave_offset = take(self, &mut next, true, 1);
            self.set_flat_scratch(flat_scratch, wave_offset);
        }
        for axis in 0..=if processor.has(Feature::PackedIds) { 0 } else { interface.last_thread_axis } {
            self.entry.thread_ids[axis as usize] = self.initial(Bank::Vector, Operand::vgpr(axis), 1).words[0];
        }
        packet
    }

    fn set_flat_scratch(&mut self, base: Source, wave_offset: Source) {
        let low = self.compute(Opcode::SAddU32, &[base.low(), wave_offset]);
        let high = self.compute(Opcode::SAddcU32, &[base.high(), Source::integer(0)]);
        for (index, half) in [low, high].map(|half| half.words[0].place()).into_iter().enumerate() {
            if self.processor.has(Feature::Gfx10) {
                self.code.push(Opcode::SSetregB32, &[], &[half]).inst.offset = FLAT_SCRATCH_REGISTERS[index].into();
            } else {
                self.code.push(Opcode::SMovB32, &[Place::Fixed(Operand::FLAT_SCRATCH.plus(index as u32))], &[half]);
            }
        }
    }

    /// Loads these words, which are in order, by few instructions. Arguments are padded to 16 bytes.
    fn load_arguments(&mut self, mut wanted: &[u32], bytes: u32) {
        let end = bytes.next_multiple_of(16) / 4;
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

    fn aperture(&mut self, base: Operand) -> Source {
        let pair = self.code.create(Bank::Scalar, 2);
        self.code.push(Opcode::SMovB64, &[Place::Virtual(pair, 2)], &[Place::Fixed(base)]);
        Source::word(Word::Scalar(pair.plus(1)))
    }

    pub(super) fn symbol_address(&mut self, leaf: Value) -> Source {
        let pair = self.code.create(Bank::Scalar, 2);
        let role = Role::AddressOf(GlobalId(self.body[leaf].immediate()));
        self.code.push(Opcode::SGetpcB64, &[Place::Virtual(pair, 2)], &[]).role = role;
        Source::register(Bank::Scalar, pair, 64)
    }

    /// One of the 16-bit halves of a scalar word.
    fn half_of(&mut self, word: Word, is_high: bool) -> Source {
        if is_high { self.shifted_right(word, 16) } else { self.zero_extended(Source::word(word).resized(16)) }
    }

    pub(super) fn launch_value(&mut self, value: Value) -> Source {
        let has = |feature| self.processor.has(feature);
        match self.launched(value).expect("the pattern matches a value of the launch") {
            Launched::Thread(axis) if has(Feature::PackedIds) => {
                let packed = Source::word(self.entry.thread_ids[0]);
                self.compute(Opcode::VBfeU32, &[packed, Source::integer(10 * axis as i64), Source::integer(10)])
            }
            Launched::Thread(axis) => Source::word(self.entry.thread_ids[axis]),
            Launched::BlockSize(axis) => self.half_of(self.entry.block_sizes[axis / 2], axis == 1),
            Launched::Block(0) if has(Feature::ArchitectedIds) => Source::word(Word::Fixed(Operand::ttmp(9))),
            Launched::Block(axis) if has(Feature::ArchitectedIds) => {
                self.half_of(Word::Fixed(Operand::ttmp(7)), axis == 2)
            }
            Launched::Block(axis) => Source::word(self.entry.block_ids[axis]),
            Launched::Bytes(offset) => Source::word(Word::Constant(offset)),
            Launched::Argument(offset, size) => {
                let words = &self.entry.argument_words[offset as usize / 4..];
                let (low, high) = (words[0], words[1]);
                if self.body.ty(value) == Type::I1 {
                    self.compute(Opcode::SBitcmp1B32, &[Source::word(low), Source::integer((offset % 4 * 8).into())]);
                    return self.compute(Opcode::SCselectB64, &[Source::integer(-1), Source::integer(0)]);
                }
                if size == 8 { Source::pair(low, high) } else { self.shifted_right(low, offset % 4 * 8) }
            }
        }
    }
}
