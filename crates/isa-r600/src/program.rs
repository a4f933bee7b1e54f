//! Control-flow instructions, their clauses, and whole programs.

use crate::{Bundle, ExportWord, Generation, Opcode, ScratchFetch, Space, StoreWord, TextureFetch, VertexFetch};

/// Some of a constant buffer, which an ALU clause holds in the cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lock {
    pub buffer: u8,
    /// The first line.
    pub line: u8,
    /// 0, 1 or 2.
    pub lines: u8,
}

impl Lock {
    /// The constants, of four channels each, in a line.
    pub const LINE: u32 = 16;
}

/// Four selectors of three bits, for x first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzle(pub u32);

impl Swizzle {
    pub const ZERO: u8 = 4;
    pub const ONE: u8 = 5;
    pub const MASKED: u8 = 7;

    pub fn new(selectors: [u8; 4]) -> Swizzle {
        Swizzle(selectors.iter().rev().fold(0, |bits, &selector| bits << 3 | u32::from(selector)))
    }

    pub fn selectors(self) -> [u8; 4] {
        [0, 3, 6, 9].map(|shift| (self.0 >> shift & 7) as u8)
    }
}

/// The encoder fills in each word's own `opcode`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fetch {
    Vertex(VertexFetch),
    Scratch(ScratchFetch),
    Texture(Opcode, TextureFetch),
}

/// The formats of integers that a fetch can read: the number, the bytes of a component, and how many there are.
const FORMATS: [(u32, u32, u32); 6] =
    [(0x01, 1, 1), (0x05, 2, 1), (0x0d, 4, 1), (0x1d, 4, 2), (0x2f, 4, 3), (0x22, 4, 4)];

impl Fetch {
    /// `number_format` for integers that are not scaled.
    pub const INTEGERS: u32 = 1;
    /// The `kind` of a vertex fetch that adds nothing to its index.
    pub const NO_INDEX_OFFSET: u32 = 2;

    pub fn format(component_bytes: u32, components: u32) -> Option<u32> {
        FORMATS.iter().find(|format| (format.1, format.2) == (component_bytes, components)).map(|format| format.0)
    }

    /// The bytes of a component, and how many there are.
    pub fn components(format: u32) -> Option<(u32, u32)> {
        FORMATS.iter().find(|entry| entry.0 == format).map(|entry| (entry.1, entry.2))
    }

    pub fn opcode(&self) -> Opcode {
        match *self {
            Fetch::Vertex(_) => Opcode::Vfetch,
            Fetch::Scratch(_) => Opcode::ReadScratch,
            Fetch::Texture(opcode, _) => opcode,
        }
    }

    /// The GPR that it writes, and what goes to each channel.
    pub fn destination(&self) -> (u32, Swizzle) {
        match self {
            Fetch::Vertex(word) => (word.gpr, Swizzle(word.swizzle)),
            Fetch::Scratch(word) => (word.gpr, Swizzle(word.swizzle)),
            Fetch::Texture(_, word) => (word.gpr, Swizzle(word.swizzle)),
        }
    }

    /// The GPR that it reads, and the channel for each component.
    pub fn source(&self) -> (u32, Swizzle) {
        let one = |channel: u32| Swizzle::new([channel as u8, Swizzle::MASKED, Swizzle::MASKED, Swizzle::MASKED]);
        match self {
            Fetch::Vertex(word) => (word.source_gpr, one(word.source_channel)),
            Fetch::Scratch(word) if word.is_indexed == 0 => (0, one(Swizzle::MASKED.into())),
            Fetch::Scratch(word) => (word.source_gpr, one(word.source_channel)),
            Fetch::Texture(_, word) => (word.source_gpr, Swizzle(word.source_swizzle)),
        }
    }
}

/// The encoder fills in each word's `opcode`, `barrier` and `ends_program`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Control {
    /// `target` is the index of another instruction.
    Flow {
        opcode: Opcode,
        target: u32,
        pops: u8,
    },
    Alu {
        opcode: Opcode,
        locks: [Lock; 2],
        bundles: Vec<Bundle>,
    },
    Fetch {
        opcode: Opcode,
        fetches: Vec<Fetch>,
    },
    Export(Opcode, ExportWord),
    Store(Opcode, StoreWord),
}

impl Control {
    pub fn flow(opcode: Opcode) -> Control {
        Control::Flow { opcode, target: 0, pops: 0 }
    }

    pub fn opcode(&self) -> Opcode {
        match *self {
            Control::Flow { opcode, .. } | Control::Alu { opcode, .. } | Control::Fetch { opcode, .. } => opcode,
            Control::Export(opcode, _) | Control::Store(opcode, _) => opcode,
        }
    }
}

impl StoreWord {
    /// The bits of `kind`.
    pub const INDEXED: u32 = 1;
    pub const ACKNOWLEDGED: u32 = 2;

    /// The `base` of an operation on RAT 0.
    pub fn rat_base(operation: Opcode, generation: Generation) -> Option<u32> {
        operation.number(generation).map(|number| number << 4)
    }

    pub fn rat(&self) -> u32 {
        self.base & 0xf
    }

    pub fn rat_operation(&self, generation: Generation) -> Option<Opcode> {
        Opcode::from_number(generation, Space::Rat, self.base >> 4)
    }
}

/// It ends after its last instruction, which is not an ALU clause and, on Cayman, is `CF_END`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    pub controls: Vec<Control>,
}
