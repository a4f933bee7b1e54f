//! Instructions on virtual registers, before they are put in bundles and clauses.
//!
//! A virtual register is one channel of a GPR. The scheduler picks its channel, unless that is pinned, and the
//! allocator then picks its GPR.

use smallvec::SmallVec;
use warpsmith_codegen::words::Modifiers;
use warpsmith_isa_r600::{ExportWord, Fetch, Generation, Opcode, Processor, ScratchFetch, StoreWord};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(pub u32);

impl Reg {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct RegData {
    pub channel: Option<u8>,
    /// Registers with one leader are channels of one GPR.
    pub leader: Option<Reg>,
    /// For an input or an output.
    pub gpr: Option<u8>,
    /// It may be written more than once.
    pub is_variable: bool,
}

impl RegData {
    pub fn in_channel(channel: u8) -> RegData {
        RegData { channel: Some(channel), ..RegData::default() }
    }

    /// An input or an output, by its number among all channels, four to a GPR.
    pub fn fixed(index: u32) -> RegData {
        RegData { gpr: Some((index / 4) as u8), ..RegData::in_channel(index as u8 % 4) }
    }

    /// Whether it has a value when the program starts.
    pub fn is_input(&self) -> bool {
        self.gpr.is_some() && !self.is_variable
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Reg(Reg),
    Constant(u32),
    /// The dword of constant buffer 0 with this index.
    Cached(u32),
    WaveId,
    EngineId,
    /// The scheduler brings in these: what LDS gave back, what a slot of the bundle before computed, and a word of
    /// the private array, perhaps plus the index register.
    LdsQueue,
    Previous(u8),
    Array {
        word: u8,
        is_indexed: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub place: Place,
    pub modifiers: Modifiers,
}

impl Operand {
    pub const ZERO: Operand = Operand::constant(0);

    pub const fn new(place: Place) -> Operand {
        Operand { place, modifiers: Modifiers { is_absolute: false, is_negated: false } }
    }

    pub const fn constant(bits: u32) -> Operand {
        Operand::new(Place::Constant(bits))
    }

    #[inline]
    pub fn reg(&self) -> Option<Reg> {
        if let Place::Reg(reg) = self.place { Some(reg) } else { None }
    }

    pub fn is_modified(&self) -> bool {
        self.modifiers != Modifiers::default()
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Operand {
        Operand::new(Place::Reg(reg))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// One ALU instruction, whose result a read of LDS gets a bundle later.
    Alu {
        opcode: Opcode,
        clamps: bool,
    },
    /// An instruction in each vector slot, with two sources each. Its results are pinned to their slots.
    Across([Opcode; 4]),
    /// Its source, if it has one, is added to the word's number. A write has its value first.
    ReadArray(u8),
    WriteArray(u8),
    /// Its sources are one GPR, and so are its results. `components` says what each result gets.
    Fetch {
        template: Fetch,
        components: [u8; 4],
    },
    /// Its first `data` sources are one GPR, and any other is the index.
    Store {
        opcode: Opcode,
        word: StoreWord,
        data: u8,
    },
    Export(Opcode, ExportWord),
    /// A control-flow instruction with no operands.
    Flow(Opcode),
}

/// What an instruction must stay in order with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub reads: u8,
    pub writes: u8,
}

impl Effects {
    pub const GLOBAL: u8 = 1;
    pub const LDS: u8 = 2;
    pub const PRIVATE: u8 = 4;
    /// The gradients of the texture unit, and exports.
    pub const GRAPHICS: u8 = 8;
    pub const CLASSES: usize = 4;
    pub const NONE: Effects = Effects { reads: 0, writes: 0 };

    pub const fn reading(reads: u8) -> Effects {
        Effects { reads, writes: 0 }
    }

    pub const fn writing(writes: u8) -> Effects {
        Effects { reads: 0, writes }
    }
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub kind: Kind,
    pub results: SmallVec<[Reg; 4]>,
    pub sources: SmallVec<[Operand; 3]>,
    pub effects: Effects,
    /// The spilled register that it loads or stores. Accesses to different ones may pass each other.
    pub spilled: Option<Reg>,
}

impl Inst {
    pub fn new(kind: Kind, results: &[Reg], sources: &[Operand], effects: Effects) -> Inst {
        Inst { kind, results: results.into(), sources: sources.into(), effects, spilled: None }
    }

    pub fn alu(opcode: Opcode, results: &[Reg], sources: &[Operand]) -> Inst {
        Inst::new(Kind::Alu { opcode, clamps: false }, results, sources, Effects::NONE)
    }

    /// Waits for the stores so far, to global memory and to scratch.
    pub fn wait() -> Inst {
        Inst::new(Kind::Flow(Opcode::WaitAck), &[], &[], Effects::writing(Effects::GLOBAL | Effects::PRIVATE))
    }

    /// Before Evergreen, a vertex fetch needs a clause of its own kind.
    pub fn fetch_clause(&self, processor: Processor) -> Opcode {
        let is_vertex = matches!(self.kind, Kind::Fetch { template: Fetch::Vertex(_), .. });
        if is_vertex && processor.generation() < Generation::Evergreen { Opcode::Vtx } else { Opcode::Tex }
    }

    pub fn read_regs(&self) -> impl Iterator<Item = Reg> {
        self.sources.iter().filter_map(Operand::reg)
    }
}

/// Structured control flow. The run before an `If` ends with the instruction that sets the predicate.
#[derive(Clone, Debug)]
pub enum Mark {
    If,
    Else,
    EndIf,
    /// With the variables that go round it.
    Loop(Vec<Reg>),
    Break,
    EndLoop,
}

/// Straight code, and what follows it.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub insts: Vec<Inst>,
    pub then: Option<Mark>,
}

#[derive(Clone)]
pub struct Code {
    pub processor: Processor,
    pub regs: Vec<RegData>,
    pub runs: Vec<Run>,
    /// The channels, four to a GPR, that are only for the registers that name them.
    pub reserved: Vec<u32>,
    /// Private memory is either an array in GPRs, or the start of scratch.
    pub array_words: u32,
    pub scratch_elements: u32,
}

impl Code {
    /// The channel of the GPRs that the private array is in.
    pub const ARRAY_CHANNEL: u8 = 3;

    pub fn create(&mut self, data: RegData) -> Reg {
        self.regs.push(data);
        Reg(self.regs.len() as u32 - 1)
    }

    pub fn temporary(&mut self) -> Reg {
        self.create(RegData::default())
    }

    /// Scratch has a word in the first channel of each element, since only whole elements can be indexed.
    pub fn read_scratch(&self, result: Reg, element: u32, index: Option<Operand>) -> Inst {
        let word = ScratchFetch {
            format: Fetch::format(4, 4).expect("the format exists"),
            number_format: Fetch::INTEGERS,
            element: 3,
            is_uncached: 1,
            is_indexed: index.is_some().into(),
            base: element,
            ..Default::default()
        };
        let kind = Kind::Fetch { template: Fetch::Scratch(word), components: [0; 4] };
        Inst::new(kind, &[result], index.as_slice(), Effects::reading(Effects::PRIVATE))
    }

    /// The value, and any index, must be pinned to the first channel.
    pub fn write_scratch(&self, value: Reg, element: u32, index: Option<Reg>) -> Inst {
        let word =
            StoreWord { kind: index.is_some().into(), element: 3, channels: 1, base: element, ..Default::default() };
        let sources: SmallVec<[Operand; 2]> = std::iter::once(value).chain(index).map(Operand::from).collect();
        let kind = Kind::Store { opcode: Opcode::MemScratch, word, data: 1 };
        Inst::new(kind, &[], &sources, Effects::writing(Effects::PRIVATE))
    }
}
