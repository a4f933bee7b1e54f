//! Moves the values of fields into and out of the bits of an instruction.

use std::ops::{Index, IndexMut, RangeInclusive};

use crate::{Codec, Feature, Field, Info, Opcode, Operand, OperandInfo, OperandKind, Processor, Space, Trait, tables};

/// What a field of `Codec::OrOff` holds when there is no operand.
pub const OFF: u32 = 0x7f;

/// `width` bits of a field, starting at its bit `from`, which lie at bit `at` of an instruction.
pub struct Piece {
    pub field: Field,
    pub from: u8,
    pub at: u8,
    pub width: u8,
}

impl Piece {
    fn ones(&self) -> u32 {
        u32::MAX >> (32 - self.width)
    }
}

pub struct Format {
    pub space: Space,
    /// The number of the instruction whose `opcode` field is 0.
    pub first: u16,
    pub dwords: usize,
    pub fixed_mask: u128,
    pub fixed: u128,
    pub pieces: &'static [Piece],
    pub codecs: [Codec; 6],
    pub holders: [Field; 6],
    pub signed: &'static [Field],
}

#[derive(Clone, Copy, Default)]
pub struct Fields([u32; Field::ALL.len()]);

impl Index<Field> for Fields {
    type Output = u32;

    fn index(&self, field: Field) -> &u32 {
        &self.0[field as usize]
    }
}

impl IndexMut<Field> for Fields {
    fn index_mut(&mut self, field: Field) -> &mut u32 {
        &mut self.0[field as usize]
    }
}

/// Where an operand goes in a format.
pub struct Place {
    /// Its position among an instruction's two results and four sources.
    pub slot: usize,
    pub operand: OperandInfo,
    pub codec: Codec,
    pub field: Field,
}

impl Place {
    /// Its bit in `op_sel`.
    pub fn half_bit(&self) -> u32 {
        if self.slot == 0 { 8 } else { 1 << self.slot >> 2 }
    }
}

impl Format {
    pub fn all(processor: Processor) -> &'static [Format] {
        tables::FORMATS[processor.generation() as usize]
    }

    /// The number of `opcode`, and the formats that hold it, the preferred one first.
    pub fn holding(opcode: Opcode, processor: Processor) -> (u16, impl Iterator<Item = &'static Format>) {
        let (number, mut set) = tables::PLACEMENTS[opcode as usize][processor.generation() as usize];
        let next = move || {
            let format = Format::all(processor).get(set.trailing_zeros() as usize)?;
            set &= set - 1;
            Some(format)
        };
        (number, std::iter::from_fn(next))
    }

    /// The bits of `field` that this format has room for.
    pub fn room(&self, field: Field) -> u32 {
        let pieces = self.pieces.iter().filter(|piece| piece.field == field);
        pieces.fold(0, |room, piece| room | piece.ones() << piece.from)
    }

    pub fn has(&self, field: Field) -> bool {
        self.room(field) != 0
    }

    /// Whether this is VOP1, VOP2 or VOPC, with or without an extension.
    pub fn is_short_vector(&self) -> bool {
        self.space == Space::Valu && self.fixed >> 31 & 1 == 0
    }

    /// Whether bit 7 of the number of a 16-bit operand's VGPR picks the half.
    pub fn names_halves(&self, processor: Processor) -> bool {
        self.is_short_vector() && processor.has(Feature::HalfRegisters)
    }

    /// How many bits the hardware extends the sign of `field` by, if it does.
    fn unused_sign_bits(&self, field: Field) -> Option<u32> {
        self.signed.contains(&field).then(|| self.room(field).leading_zeros())
    }

    /// The operands that have places here. Literals and tied sources have none, and the sources after them move up.
    pub fn places(&self, info: &Info) -> impl Iterator<Item = Place> {
        let operands = info.dst.into_iter().chain(info.src).enumerate();
        let tied = info.tied.map(|source| usize::from(source) + 2);
        let placed =
            operands.filter(move |&(slot, operand)| operand.kind != OperandKind::Literal && Some(slot) != tied);
        let homes = self.codecs.into_iter().zip(self.holders);
        placed.zip(homes).map(|((slot, operand), (codec, field))| Place { slot, operand, codec, field })
    }

    /// The instruction, unless a field has a bit that there is no room for.
    pub fn pack(&self, mut fields: Fields) -> Option<u128> {
        for &field in self.signed {
            let unused = self.unused_sign_bits(field)?;
            if (fields[field] << unused) as i32 >> unused != fields[field] as i32 {
                return None;
            }
            fields[field] &= u32::MAX >> unused;
        }
        let mut bits = self.fixed;
        for piece in self.pieces {
            bits |= u128::from(fields[piece.field] >> piece.from & piece.ones()) << piece.at;
            fields[piece.field] &= !(piece.ones() << piece.from);
        }
        (fields.0.iter().fold(0, |left, value| left | value) == 0).then_some(bits)
    }

    pub fn unpack(&self, bits: u128) -> Fields {
        let mut fields = Fields::default();
        for piece in self.pieces {
            fields[piece.field] |= ((bits >> piece.at) as u32 & piece.ones()) << piece.from;
        }
        for &field in self.signed {
            let unused = self.unused_sign_bits(field).unwrap_or(0);
            fields[field] = ((fields[field] << unused) as i32 >> unused) as u32;
        }
        fields
    }
}

/// Turns an operand's number into the hardware's, or back: RDNA3 exchanged those of M0 and null.
pub fn renumber(code: u32, processor: Processor) -> u32 {
    let is_m0_or_null = code == Operand::M0.0.into() || code == Operand::NULL.0.into();
    if is_m0_or_null && processor.has(Feature::Gfx11) { code ^ 1 } else { code }
}

/// The register that a short encoding implies for `place`.
pub fn implied(place: &Place, info: &Info, processor: Processor) -> Operand {
    let only_exec = place.slot == 0 && info.has(Trait::WritesExec) && processor.has(Feature::Gfx10);
    if only_exec { Operand::EXEC } else { Operand::VCC }
}

/// The bits of `op_sel_hi` that mean something for an instruction. Assemblers set the others.
pub fn op_sel_hi_bits(info: &Info) -> u8 {
    if info.has(Trait::Mix) { 7 } else { info.default_op_sel_hi() }
}

impl Processor {
    /// The values that [`Inst::offset`](crate::Inst::offset) can have. On gfx6 a scalar load's is a multiple of 4,
    /// and does not go with an SGPR offset.
    pub fn offset_range(self, opcode: Opcode) -> RangeInclusive<i32> {
        let Some(format) = Format::holding(opcode, self).1.next() else { return 0..=0 };
        let room = format.room(Field::Offset) as i32;
        if format.signed.is_empty() { 0..=room } else { !(room >> 1)..=room >> 1 }
    }
}
