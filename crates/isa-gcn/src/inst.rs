//! One machine instruction, with physical registers.

use crate::{Opcode, Operand, OperandKind, Processor};

/// An instruction, the same on every processor that has it.
///
/// Operands that a short encoding implies are explicit here: give `VCC` as a compare's result, a carry or the mask of
/// `v_cndmask_b32`, and the encoder picks the short form. A tied source (the addend of `v_fmac_f32`) repeats `dst[0]`.
///
/// | unit | `dst[0]` | `dst[1]` | `src[0]` | `src[1]` | `src[2]` | `src[3]` |
/// | --- | --- | --- | --- | --- | --- | --- |
/// | ALUs | result | carry out | sources, in the order of the assembly | | | |
/// | scalar memory | data | | base | optional SGPR offset | | |
/// | LDS | data | | address | data | second data | |
/// | flat, global, scratch | data | | VGPR address or offset | data | optional SGPR base | |
/// | buffer | data | | optional VGPR offset | data | descriptor | SGPR or inline offset |
///
/// An atomic of the last two rows returns the old value if it is given a `dst[0]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Inst {
    pub opcode: Opcode,
    pub dst: [Operand; 2],
    pub src: [Operand; 4],
    /// The value of each [`Operand::LITERAL`]. An f64 operand takes it as its high half.
    pub literal: u32,
    /// A memory offset in bytes, or the 16-bit immediate of SOPP and SOPK, sign-extended. A branch counts dwords from
    /// the next instruction. Two-address LDS instructions hold `offset0 | offset1 << 8`, in elements.
    pub offset: i32,
    /// A bit for each source; `neg_lo` in packed instructions.
    pub neg: u8,
    /// A bit for each source; `neg_hi` in packed instructions.
    pub abs: u8,
    /// Picks high halves: a bit for each source, and bit 3 for the result.
    pub op_sel: u8,
    /// In packed instructions, picks the halves that the high result is made from.
    pub op_sel_hi: u8,
    /// Scales the result: 1 doubles, 2 quadruples and 3 halves it.
    pub omod: u8,
    /// Bits from [`cache`].
    pub cache: u8,
    pub flags: Flags,
    pub extension: Extension,
}

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Flags: u8 {
        const CLAMP = 1;
        /// A buffer instruction's `src[0]` is an offset.
        const OFFEN = 2;
        /// A buffer instruction's `src[0]` is an index, or starts with one.
        const IDXEN = 4;
        /// A buffer instruction's `src[0]` is a 64-bit address (gfx6).
        const ADDR64 = 8;
        /// Use VOP3 although a shorter encoding exists.
        const LONG = 16;
    }
}

/// Cache policies, for [`Inst::cache`].
pub mod cache {
    pub const GLC: u8 = 1;
    pub const SLC: u8 = 2;
    pub const DLC: u8 = 4;
    /// gfx942 has these three instead.
    pub const SC0: u8 = GLC;
    pub const NT: u8 = SLC;
    pub const SC1: u8 = 16;
    /// gfx12 has a temporal hint in bits 0 to 2, and a scope above it.
    pub const SCOPE_SE: u8 = 1 << 3;
    pub const SCOPE_DEV: u8 = 2 << 3;
    pub const SCOPE_SYS: u8 = 3 << 3;
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Extension {
    #[default]
    None,
    /// Selectors are 0 to 3 for a byte, 4 or 5 for a word and 6 for the dword. The rest of the result is zeroed
    /// (`dst_unused` 0), sign-extended (1) or kept (2). `sext` has a bit for each source.
    Sdwa { dst_sel: u8, dst_unused: u8, src_sel: [u8; 2], sext: u8 },
    /// `src[0]` comes from the lane that `control` picks.
    Dpp { control: u16, row_mask: u8, bank_mask: u8, bound_ctrl: bool, fetch_inactive: bool },
    /// The fields of a matrix instruction that share one block's inputs with the others.
    Broadcast { cbsz: u8, abid: u8, blgp: u8 },
}

/// `count` registers from `first` on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Registers {
    pub first: Operand,
    pub count: u8,
}

impl Registers {
    pub fn numbers(self) -> std::ops::Range<usize> {
        usize::from(self.first.0)..usize::from(self.first.0) + usize::from(self.count)
    }

    pub fn overlaps(self, other: Registers) -> bool {
        self.numbers().start < other.numbers().end && other.numbers().start < self.numbers().end
    }
}

impl Inst {
    /// An instruction with no modifiers. Operands that are left off the end are [`Operand::NONE`].
    pub fn new(opcode: Opcode, dst: &[Operand], src: &[Operand]) -> Inst {
        fn padded<const N: usize>(given: &[Operand]) -> [Operand; N] {
            std::array::from_fn(|index| given.get(index).copied().unwrap_or(Operand::NONE))
        }
        Inst {
            opcode,
            dst: padded(dst),
            src: padded(src),
            literal: 0,
            offset: 0,
            neg: 0,
            abs: 0,
            op_sel: 0,
            op_sel_hi: opcode.info().default_op_sel_hi(),
            omod: 0,
            cache: 0,
            flags: Flags::empty(),
            extension: Extension::None,
        }
    }

    pub fn with_offset(self, offset: i32) -> Inst {
        Inst { offset, ..self }
    }

    pub fn with_literal(self, literal: u32) -> Inst {
        Inst { literal, ..self }
    }

    /// How many registers `dst[index]` covers.
    pub fn dst_dwords(&self, index: usize, processor: Processor) -> u8 {
        self.opcode.info().dst[index].dwords_on(processor)
    }

    /// How many registers `src[index]` covers.
    pub fn src_dwords(&self, index: usize, processor: Processor) -> u8 {
        let operand = self.opcode.info().src[index];
        match operand.kind {
            OperandKind::GlobalAddress => 1 + u8::from(self.src[2] == Operand::NONE),
            OperandKind::BufferAddress => {
                1 + u8::from(self.flags.contains(Flags::ADDR64) || self.flags.contains(Flags::OFFEN | Flags::IDXEN))
            }
            _ => operand.dwords_on(processor),
        }
    }

    /// The registers among `dst`. See [`Info::traits`](crate::Info::traits) for the implicit ones.
    pub fn writes(&self, processor: Processor) -> impl Iterator<Item = Registers> {
        let registers = (0..2).filter(|&index| self.dst[index].is_register());
        registers.map(move |index| Registers { first: self.dst[index], count: self.dst_dwords(index, processor) })
    }

    /// The registers among `src`.
    pub fn reads(&self, processor: Processor) -> impl Iterator<Item = Registers> {
        let registers = (0..4).filter(|&index| self.src[index].is_register());
        registers.map(move |index| Registers { first: self.src[index], count: self.src_dwords(index, processor) })
    }
}
