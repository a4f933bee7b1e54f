//! A kernel or function as machine instructions on virtual registers.
//!
//! A virtual register is a run of *units* of 32 bits, and an operand names any run of those. They are nearly in SSA
//! form: phis, lane masks and tuples are written more than once.

use std::ops::Range;

use smallvec::SmallVec;
use warpsmith_ir::SymbolId;
use warpsmith_isa_gcn::{Feature, Inst, Opcode, Operand, Processor};

use crate::convention;
use crate::plan::Legal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unit(pub u32);

impl Unit {
    pub const NONE: Unit = Unit(u32::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn plus(self, count: usize) -> Unit {
        Unit(self.0 + count as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bank {
    Scalar,
    Vector,
}

impl Bank {
    pub fn register(self, index: u32) -> Operand {
        if self == Bank::Scalar { Operand::sgpr(index) } else { Operand::vgpr(index) }
    }
}

#[derive(Clone, Copy)]
pub struct Register {
    pub first: Unit,
    pub width: u8,
    pub bank: Bank,
    /// The first block in which it holds anything, where that is before its first write.
    pub floor: BlockId,
}

impl Register {
    pub fn units(&self) -> Range<usize> {
        self.first.index()..self.first.index() + usize::from(self.width)
    }

    pub fn alignment(&self, processor: Processor) -> usize {
        alignment(self.bank, self.width.into(), processor)
    }
}

/// What the first of so many registers must be a multiple of.
pub fn alignment(bank: Bank, width: usize, processor: Processor) -> usize {
    match bank {
        Bank::Scalar => width.next_power_of_two().min(4),
        Bank::Vector if processor.has(Feature::Agprs) => width.min(2),
        Bank::Vector => 1,
    }
}

/// One operand of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// So many units, from this one on.
    Virtual(Unit, u8),
    /// A physical register, an inline constant, or none.
    Fixed(Operand),
    Literal(u32),
}

impl Place {
    pub const NONE: Place = Place::Fixed(Operand::NONE);
    pub const EXEC: Place = Place::Fixed(Operand::EXEC);
    pub const ZERO: Place = Place::Fixed(Operand::ZERO);

    /// A 32-bit integer, inline if it can be.
    pub fn integer(value: i32) -> Place {
        Operand::integer(value.into()).map_or(Place::Literal(value as u32), Place::Fixed)
    }
}

/// What an instruction stands for, beyond itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// It moves one virtual register to another of its bank, and vanishes if they get the same place.
    Copy,
    /// A move from a physical register that the start or the last call has set, or to one for the next call or the end.
    FromFixed,
    ToFixed,
    Call,
    /// It keeps a part of its result, which it has as its last source until registers are allocated.
    Updates,
    /// An `s_getpc_b64`, and the sum that takes it to a symbol or, for that of another module, to its address.
    AddressOf(SymbolId),
    /// A scalar load of memory that the kernel may write later.
    ReadsWritable,
    /// No instruction but a wait for every access so far.
    Drain,
    /// It is left out unless a block's waves may be on both compute units of a work-group processor.
    BetweenUnits,
}

/// `inst`'s two results and then its four sources.
pub const OPERANDS: usize = 6;
pub const RESULTS: usize = 2;

#[derive(Clone, Copy)]
pub struct Instruction {
    /// Whole, but for its virtual operands.
    pub inst: Inst,
    pub units: [Unit; OPERANDS],
    /// Zero where an operand is not virtual.
    pub widths: [u8; OPERANDS],
    pub role: Role,
}

impl From<Inst> for Instruction {
    #[inline]
    fn from(inst: Inst) -> Instruction {
        Instruction { inst, units: [Unit::NONE; OPERANDS], widths: [0; OPERANDS], role: Role::Plain }
    }
}

impl Instruction {
    #[inline]
    pub fn new(opcode: Opcode, results: &[Place], sources: &[Place]) -> Instruction {
        let mut instruction = Instruction::from(Inst::new(opcode, &[], &[]));
        for (slot, &place) in results.iter().enumerate().chain((RESULTS..).zip(sources)) {
            match place {
                Place::Virtual(unit, width) => (instruction.units[slot], instruction.widths[slot]) = (unit, width),
                Place::Fixed(operand) => *instruction.operand_mut(slot) = operand,
                Place::Literal(bits) => {
                    (*instruction.operand_mut(slot), instruction.inst.literal) = (Operand::LITERAL, bits);
                }
            }
        }
        instruction
    }

    #[inline]
    pub fn operand_mut(&mut self, slot: usize) -> &mut Operand {
        if slot < RESULTS { &mut self.inst.dst[slot] } else { &mut self.inst.src[slot - RESULTS] }
    }

    /// Whether a source is the register that it writes.
    #[inline]
    pub fn is_tied(&self, slot: usize) -> bool {
        self.widths[0] > 0 && self.units[slot] == self.units[0]
    }

    #[inline]
    pub fn units_of(&self, slot: usize) -> Range<usize> {
        self.units[slot].index()..self.units[slot].index() + usize::from(self.widths[slot])
    }
}

pub type BlockId = u32;
/// As a target, the end of the program.
pub const END: BlockId = u32::MAX;

#[derive(Clone)]
pub struct Block {
    pub instructions: Range<usize>,
    /// A conditional branch that ends it.
    pub branch: Option<(Opcode, BlockId)>,
    /// Where the wave goes otherwise.
    pub next: BlockId,
    /// Where lanes come from. Vector registers live along these edges, and scalar ones along the wave's.
    pub lane_sources: SmallVec<[BlockId; 2]>,
    pub loop_depth: u32,
}

impl Block {
    pub fn targets(&self) -> impl Iterator<Item = BlockId> + use<> {
        self.branch.map(|(_, target)| target).into_iter().chain([self.next]).filter(|&target| target != END)
    }
}

pub struct Code {
    pub processor: Processor,
    pub is_kernel: bool,
    pub makes_calls: bool,
    pub instructions: Vec<Instruction>,
    pub blocks: Vec<Block>,
    pub registers: Vec<Register>,
    /// The index of each unit's register.
    owners: Vec<u32>,
    /// A lane's scratch memory: its arguments on the stack, its slots, and then its spills.
    pub scratch_bytes: u32,
}

impl Code {
    pub fn new(processor: Processor, legal: &Legal) -> Code {
        let capacity = 2 * legal.schedule.all_insts().len() + 16;
        Code {
            processor,
            is_kernel: legal.is_kernel(),
            makes_calls: legal.makes_calls(),
            instructions: Vec::with_capacity(capacity),
            blocks: Vec::new(),
            registers: Vec::with_capacity(capacity),
            owners: Vec::with_capacity(capacity),
            scratch_bytes: 0,
        }
    }

    #[cfg(test)]
    pub fn empty_kernel(processor: Processor) -> Code {
        Code {
            processor,
            is_kernel: true,
            makes_calls: false,
            instructions: Vec::new(),
            blocks: Vec::new(),
            registers: Vec::new(),
            owners: Vec::new(),
            scratch_bytes: 0,
        }
    }

    #[inline]
    pub fn create(&mut self, bank: Bank, width: usize) -> Unit {
        let first = Unit(self.owners.len() as u32);
        self.owners.extend(std::iter::repeat_n(self.registers.len() as u32, width));
        self.registers.push(Register { first, width: width as u8, bank, floor: END });
        first
    }

    /// Whether it calls or is called.
    pub fn follows_convention(&self) -> bool {
        self.makes_calls || !self.is_kernel
    }

    /// What the addresses of its scratch count from. In a kernel that is nothing.
    pub fn frame_base(&self) -> Operand {
        match (self.is_kernel, self.makes_calls) {
            (true, _) => Operand::NONE,
            (false, true) => convention::FRAME_POINTER,
            (false, false) => convention::STACK_POINTER,
        }
    }

    pub fn mask_move(&self) -> Opcode {
        if self.processor.wave_size() == 32 { Opcode::SMovB32 } else { Opcode::SMovB64 }
    }

    /// Adds two words in the vector unit. Southern Islands has no way to do that which leaves VCC alone.
    pub fn add_words(&mut self, first: Place, vector: Place) -> Unit {
        let sum = self.create(Bank::Vector, 1);
        let result = Place::Virtual(sum, 1);
        if Opcode::VAddNcU32.exists_on(self.processor) {
            self.push(Opcode::VAddNcU32, &[result], &[first, vector]);
        } else {
            self.push(Opcode::VAddCoU32, &[result, Place::Fixed(Operand::VCC)], &[first, vector]);
        }
        sum
    }

    /// Each block that lanes run follows one that gathers them, and that has no vector operand unless it is the first.
    /// A vector register counts as live there too, or it would have a gap at every block.
    pub fn with_gathering(&self, block: BlockId) -> BlockId {
        if block > 1 { block - 1 } else { block }
    }

    pub fn unit_count(&self) -> usize {
        self.owners.len()
    }

    #[inline]
    pub fn owner(&self, unit: Unit) -> usize {
        self.owners[unit.index()] as usize
    }

    #[inline]
    pub fn register(&self, unit: Unit) -> &Register {
        &self.registers[self.owner(unit)]
    }

    /// Which of its register's units this is.
    #[inline]
    pub fn offset_of(&self, unit: Unit) -> u32 {
        unit.0 - self.register(unit).first.0
    }

    pub fn register_mut(&mut self, unit: Unit) -> &mut Register {
        &mut self.registers[self.owners[unit.index()] as usize]
    }

    #[inline]
    pub fn push(&mut self, opcode: Opcode, results: &[Place], sources: &[Place]) -> &mut Instruction {
        self.instructions.push_mut(Instruction::new(opcode, results, sources))
    }
}
