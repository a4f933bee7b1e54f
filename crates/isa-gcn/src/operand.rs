//! Physical registers and constants, numbered alike on every processor.

use crate::{Element, Feature, Processor};

/// A register or constant. A tuple is named by its first register; the opcode says how wide it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Operand(pub u16);

/// The inline floating-point constants, from [`Operand::FIRST_FLOAT`] on, as f16, f32 and f64. The last is 1/2π.
const FLOATS: [(u16, f32, f64); 9] = [
    (0x3800, 0.5, 0.5),
    (0xb800, -0.5, -0.5),
    (0x3c00, 1.0, 1.0),
    (0xbc00, -1.0, -1.0),
    (0x4000, 2.0, 2.0),
    (0xc000, -2.0, -2.0),
    (0x4400, 4.0, 4.0),
    (0xc400, -4.0, -4.0),
    (0x3118, f32::from_bits(0x3e22_f983), f64::from_bits(0x3fc4_5f30_6dc9_c882)),
];

impl Operand {
    /// An operand that the opcode lacks, or an optional one that is left out (`off`).
    pub const NONE: Operand = Operand(u16::MAX);
    /// On CDNA only.
    pub const FLAT_SCRATCH: Operand = Operand(102);
    pub const FLAT_SCRATCH_HI: Operand = Operand(103);
    /// The pair, or `vcc_lo` where 32 bits are wanted.
    pub const VCC: Operand = Operand(106);
    pub const VCC_HI: Operand = Operand(107);
    pub const M0: Operand = Operand(124);
    /// Reads as zero and discards writes. On RDNA only.
    pub const NULL: Operand = Operand(125);
    /// The pair, or `exec_lo` where 32 bits are wanted.
    pub const EXEC: Operand = Operand(126);
    pub const EXEC_HI: Operand = Operand(127);
    pub const ZERO: Operand = Operand(128);
    /// The apertures of LDS and scratch among flat addresses. Read them as 64 bits.
    pub const SHARED_BASE: Operand = Operand(235);
    pub const SHARED_LIMIT: Operand = Operand(236);
    pub const PRIVATE_BASE: Operand = Operand(237);
    pub const PRIVATE_LIMIT: Operand = Operand(238);
    /// The last of the inline floats, which not every processor has.
    pub const INVERSE_TWO_PI: Operand = Operand(248);
    pub const SCC: Operand = Operand(253);
    /// Stands for [`Inst::literal`](crate::Inst::literal).
    pub const LITERAL: Operand = Operand(255);

    /// Every register's number is below this.
    pub const REGISTERS: usize = 768;
    pub(crate) const FIRST_TTMP: u16 = 108;
    pub(crate) const FIRST_FLOAT: u16 = 240;
    pub(crate) const FIRST_VGPR: u16 = 256;
    pub(crate) const FIRST_AGPR: u16 = 512;

    pub const fn sgpr(index: u32) -> Operand {
        Operand(index as u16)
    }

    pub const fn ttmp(index: u32) -> Operand {
        Operand(Operand::FIRST_TTMP + index as u16)
    }

    pub const fn vgpr(index: u32) -> Operand {
        Operand(Operand::FIRST_VGPR + index as u16)
    }

    pub const fn agpr(index: u32) -> Operand {
        Operand(Operand::FIRST_AGPR + index as u16)
    }

    /// The register `count` places further on.
    #[inline]
    pub const fn plus(self, count: u32) -> Operand {
        Operand(self.0 + count as u16)
    }

    /// A register's position in its own file.
    #[inline]
    pub const fn index(self) -> u32 {
        self.0 as u32 & 0xff
    }

    /// An SGPR, or a special register that is numbered among them.
    #[inline]
    pub const fn is_scalar_register(self) -> bool {
        self.0 < 128 && self.0 != Operand::NULL.0
    }

    #[inline]
    pub const fn is_vgpr(self) -> bool {
        self.0 >> 8 == 1
    }

    #[inline]
    pub const fn is_agpr(self) -> bool {
        self.0 >> 8 == 2
    }

    #[inline]
    pub const fn is_vector_register(self) -> bool {
        self.is_vgpr() || self.is_agpr()
    }

    pub const fn is_register(self) -> bool {
        self.is_scalar_register() || self.is_vector_register()
    }

    pub const fn is_inline_constant(self) -> bool {
        self.as_integer().is_some() || self.is_inline_float()
    }

    pub const fn is_inline_float(self) -> bool {
        Operand::FIRST_FLOAT <= self.0 && self.0 <= Operand::INVERSE_TWO_PI.0
    }

    /// The inline constant for an integer from -16 to 64.
    pub const fn integer(value: i64) -> Option<Operand> {
        match value {
            0..=64 => Some(Operand(128 + value as u16)),
            -16..0 => Some(Operand(192 + value.unsigned_abs() as u16)),
            _ => None,
        }
    }

    pub const fn as_integer(self) -> Option<i64> {
        match self.0 {
            128..=192 => Some(self.0 as i64 - 128),
            193..=208 => Some(192 - self.0 as i64),
            _ => None,
        }
    }

    /// The inline constant that an operand of type `element` reads as `bits`, if there is one. For a pair of 16-bit
    /// values, `bits` is the low one: clear the operand's `op_sel_hi` to use it for both.
    pub fn inline(bits: u64, element: Element, processor: Processor) -> Option<Operand> {
        let unused = 64 - element.bits();
        let bits = bits << unused >> unused;
        Operand::integer((bits << unused) as i64 >> unused).or_else(|| {
            // Processors differ in what a 16-bit operand other than f16 makes of these.
            if element.bits() < 32 && (element != Element::F16 || !processor.has(Feature::Half)) {
                return None;
            }
            let count = if processor.has(Feature::InlineInverseTwoPi) { 9 } else { 8 };
            let mut floats = (0..count).map(|index| Operand(Operand::FIRST_FLOAT + index));
            floats.find(|float| float.constant(element) == Some(bits))
        })
    }

    /// What an operand of type `element` reads from this inline constant. Integers are extended to 64 bits.
    pub fn constant(self, element: Element) -> Option<u64> {
        if let Some(integer) = self.as_integer() {
            return Some(integer as u64);
        }
        let &(half, single, double) = FLOATS.get(usize::from(self.0.wrapping_sub(Operand::FIRST_FLOAT)))?;
        Some(match element {
            Element::F16 => half.into(),
            Element::Bf16 => (single.to_bits() >> 16).into(),
            _ if element.bits() == 64 => double.to_bits(),
            _ => single.to_bits().into(),
        })
    }
}
