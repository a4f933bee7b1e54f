//! What is known of each opcode.

use crate::{Access, Counter, Element, Feature, Opcode, OperandKind, Processor, Trait, Unit, tables};

/// A set of features, with a bit for each in the order of [`Feature::ALL`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Features(pub u128);

impl Features {
    #[inline]
    pub fn includes(self, other: Features) -> bool {
        other.0 & !self.0 == 0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OperandInfo {
    /// [`OperandKind::None`] where the opcode has no such operand.
    pub kind: OperandKind,
    /// The type of the value, or of each of its parts.
    pub element: Element,
    /// How many registers it covers; 0 for a lane mask.
    pub dwords: u8,
    pub is_optional: bool,
}

impl OperandInfo {
    pub(crate) fn is_scalar(self) -> bool {
        matches!(self.kind, OperandKind::Scalar | OperandKind::ScalarSource | OperandKind::Mask)
    }

    pub fn dwords_on(self, processor: Processor) -> u8 {
        if self.kind == OperandKind::Mask { processor.mask_dwords() } else { self.dwords }
    }
}

#[derive(Debug)]
pub struct Info {
    pub unit: Unit,
    pub dst: [OperandInfo; 2],
    pub src: [OperandInfo; 4],
    /// A bit for each [`Trait`]. Vector instructions all read EXEC, which no trait repeats.
    pub traits: u32,
    /// The source that must be the same register as `dst[0]`.
    pub tied: Option<u8>,
    /// What gives the same result with `src[0]` and `src[1]` exchanged. It may be missing on some processors.
    pub commuted: Option<Opcode>,
    /// What a memory instruction does.
    pub access: Access,
    /// The outcomes for which a compare is true: less (1), equal (2), greater (4) and unordered (8).
    pub condition: u8,
    /// The passes that an MFMA takes on CDNA2 and CDNA3.
    pub passes: [u8; 2],
    /// Its number as half of a dual-issue pair. Those from 16 on can only be the second half.
    pub dual: Option<u8>,
    pub(crate) needs: Features,
}

impl Info {
    #[inline]
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits >> wanted as u32 & 1 == 1
    }

    pub fn source_count(&self) -> usize {
        self.src.iter().filter(|source| source.kind != OperandKind::None).count()
    }

    pub fn is_atomic(&self) -> bool {
        !matches!(self.access, Access::None | Access::Load | Access::Store | Access::Invalidate | Access::WriteBack)
    }

    /// Whether it goes through the vector memory pipeline.
    pub fn is_vector_memory(&self) -> bool {
        matches!(self.unit, Unit::Flat | Unit::Global | Unit::Scratch | Unit::Buffer | Unit::Image)
    }

    /// Whether `operand`, which is one of this instruction's, is one half of a register.
    pub fn is_half(&self, operand: OperandInfo) -> bool {
        let is_whole = self.has(Trait::Packed) || self.has(Trait::Mix) || operand.dwords != 1;
        self.unit == Unit::Vector && operand.element.bits() == 16 && !is_whole
    }

    pub(crate) fn default_op_sel_hi(&self) -> u8 {
        if self.has(Trait::Packed) { (1 << self.source_count()) - 1 } else { 0 }
    }
}

impl Opcode {
    #[inline]
    pub fn info(self) -> &'static Info {
        &tables::INFO[self as usize]
    }

    pub fn exists_on(self, processor: Processor) -> bool {
        let (_, formats) = tables::PLACEMENTS[self as usize][processor.generation() as usize];
        formats != 0 && processor.features().includes(self.info().needs)
    }

    /// The mnemonic on `processor`. [`Opcode::name`] is the one of RDNA3, or of the processors that have it.
    pub fn mnemonic(self, processor: Processor) -> &'static str {
        let (start, end) = tables::MNEMONICS[self as usize][processor.generation() as usize];
        &tables::MNEMONIC_TEXT[start.into()..end.into()]
    }
}

impl Processor {
    #[inline]
    pub fn has(self, feature: Feature) -> bool {
        self.features().0 >> feature as u32 & 1 == 1
    }

    /// How many SGPRs a lane mask takes.
    #[inline]
    pub fn mask_dwords(self) -> u8 {
        (self.wave_size() / 32) as u8
    }

    /// Finds a processor by its name or by its code name, such as `tahiti`.
    pub fn parse(name: &str) -> Option<Processor> {
        let has_alias = |processor: &Processor| processor.aliases().split_whitespace().any(|alias| alias == name);
        Processor::from_name(name).or_else(|| Processor::ALL.into_iter().find(has_alias))
    }

    /// The processor that an ELF header's `e_flags` name.
    pub fn from_elf_flags(flags: u32) -> Option<Processor> {
        Processor::ALL.into_iter().find(|processor| processor.elf_flags() as u8 == flags as u8)
    }

    /// The counter that does the job of `counter` here: older processors have fewer.
    pub fn counter(self, counter: Counter) -> Counter {
        match counter {
            Counter::Store if !self.has(Feature::SeparateStores) => Counter::Load,
            Counter::Scalar if !self.has(Feature::SplitCounters) => Counter::Lds,
            _ => counter,
        }
    }

    /// Whether a DPP instruction can have this control: a shuffle of four lanes, or a move within or between rows.
    pub fn has_dpp_control(self, control: u32) -> bool {
        let is_rdna = self.has(Feature::Gfx10);
        match control {
            0..=0xff | 0x101..=0x10f | 0x111..=0x11f | 0x121..=0x12f | 0x140 | 0x141 | 0x150..=0x15f => true,
            0x130 | 0x134 | 0x138 | 0x13c | 0x142 | 0x143 => !is_rdna,
            0x160..=0x16f => is_rdna,
            _ => false,
        }
    }
}
