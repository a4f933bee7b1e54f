//! ALU instructions, their sources, and the bundles that they issue in.

use smallvec::SmallVec;

use crate::Opcode;

/// The slot after x, y, z and w.
pub const TRANS: usize = 4;

/// What a source selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Gpr(u8),
    /// One of the 32 constants that one of the clause's two locks holds.
    Cached {
        lock: u8,
        index: u8,
    },
    /// The oldest value that LDS has given back. It leaves the queue.
    LdsQueue,
    WaveId,
    EngineId,
    /// One of the few numbers that need no literal.
    Inline(u32),
    /// The bundle's literal whose index is the channel.
    Literal,
    /// What a vector slot, or the transcendental one, computed in the bundle before.
    PreviousVector,
    PreviousScalar,
}

const FIRST_CACHED: u32 = 128;
const NUMBERED: [(u32, Origin); 11] = [
    (221, Origin::LdsQueue),
    (231, Origin::WaveId),
    (233, Origin::EngineId),
    (248, Origin::Inline(0)),
    (249, Origin::Inline(1f32.to_bits())),
    (250, Origin::Inline(1)),
    (251, Origin::Inline(u32::MAX)),
    (252, Origin::Inline(0.5f32.to_bits())),
    (253, Origin::Literal),
    (254, Origin::PreviousVector),
    (255, Origin::PreviousScalar),
];

impl Origin {
    /// The source for a constant, if it needs no literal.
    #[inline]
    pub fn inline(bits: u32) -> Option<Origin> {
        NUMBERED.iter().map(|entry| entry.1).find(|&origin| origin == Origin::Inline(bits))
    }

    fn number(self) -> u32 {
        match self {
            Origin::Gpr(gpr) => gpr.into(),
            Origin::Cached { lock, index } => FIRST_CACHED + 32 * u32::from(lock) + u32::from(index),
            _ => NUMBERED.iter().find(|entry| entry.1 == self).expect("the constant is an inline one").0,
        }
    }

    fn from_number(number: u32) -> Option<Origin> {
        match number {
            0..FIRST_CACHED => Some(Origin::Gpr(number as u8)),
            FIRST_CACHED..192 => Some(Origin::Cached { lock: (number / 32 % 2) as u8, index: (number % 32) as u8 }),
            _ => NUMBERED.iter().find(|entry| entry.0 == number).map(|entry| entry.1),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    pub origin: Origin,
    pub channel: u8,
    /// The index that `MOVA_INT` set is added to the GPR's number.
    pub is_relative: bool,
    /// Only the sources of a binary instruction can be. It applies before `is_negated`.
    pub is_absolute: bool,
    pub is_negated: bool,
}

impl Source {
    pub const UNUSED: Source = Source::new(Origin::Gpr(0), 0);

    pub const fn new(origin: Origin, channel: u8) -> Source {
        Source { origin, channel, is_relative: false, is_absolute: false, is_negated: false }
    }

    pub(crate) fn bits(self) -> u32 {
        let (relative, negated) = (u32::from(self.is_relative), u32::from(self.is_negated));
        self.origin.number() | relative << 9 | u32::from(self.channel) << 10 | negated << 12
    }

    pub(crate) fn from_bits(bits: u32, is_absolute: bool) -> Option<Source> {
        let (origin, channel) = (Origin::from_number(bits & 0x1ff)?, (bits >> 10 & 3) as u8);
        Some(Source { origin, channel, is_relative: bits >> 9 & 1 == 1, is_absolute, is_negated: bits >> 12 == 1 })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alu {
    pub opcode: Opcode,
    pub sources: [Source; 3],
    pub gpr: u8,
    pub channel: u8,
    pub is_relative: bool,
    /// A ternary instruction always writes, and one of LDS never does.
    pub writes: bool,
    pub clamps: bool,
    /// 0 to 3 multiply the result by 1, 2, 4 and 0.5.
    pub scale: u8,
    /// The order in which its sources are read: see [`crate::ports`].
    pub bank_swizzle: u8,
    /// It runs only in the lanes whose predicate has this value.
    pub predicate: Option<bool>,
    pub updates_mask: bool,
    pub updates_predicate: bool,
}

impl Alu {
    /// One that writes nothing.
    pub const fn new(opcode: Opcode, channel: u8) -> Alu {
        Alu {
            opcode,
            sources: [Source::UNUSED; 3],
            gpr: 0,
            channel,
            is_relative: false,
            writes: false,
            clamps: false,
            scale: 0,
            bank_swizzle: 0,
            predicate: None,
            updates_mask: false,
            updates_predicate: false,
        }
    }

    #[inline]
    pub fn used_sources(&self) -> &[Source] {
        &self.sources[..self.opcode.sources() as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bundle {
    pub slots: [Option<Alu>; 5],
    pub literals: SmallVec<[u32; 4]>,
}

impl Bundle {
    pub const MOST_LITERALS: usize = 4;

    /// Each instruction, with its slot.
    #[inline]
    pub fn instructions(&self) -> impl Iterator<Item = (usize, &Alu)> {
        self.slots.iter().enumerate().filter_map(|(slot, alu)| Some((slot, alu.as_ref()?)))
    }

    /// Its size, in words of 64 bits.
    pub fn words(&self) -> usize {
        self.instructions().count() + self.literals.len().div_ceil(2)
    }
}
