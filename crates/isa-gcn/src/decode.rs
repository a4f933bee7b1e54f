//! Turns words into instructions.

use crate::format::{self, Fields, Format, Place, renumber};
use crate::{
    Codec, Extension, Field, Flags, Info, Inst, Opcode, Operand, OperandKind, Processor, Space, Trait, cache, encode,
    tables,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Decoded {
    pub inst: Inst,
    /// The second half of a dual-issue pair.
    pub partner: Option<Inst>,
    pub dwords: usize,
}

/// The instruction that `words` start with, if the description has it and its operands are valid.
pub fn decode(words: &[u32], processor: Processor) -> Option<Decoded> {
    let bits = words.iter().take(3).rev().fold(0, |bits, &word| bits << 32 | u128::from(word));
    let matches = |format: &&Format| bits & format.fixed_mask == format.fixed && format.dwords <= words.len();
    // Formats overlap, but only where the more general one would have no such opcode or operand.
    let mut readings = Format::all(processor).iter().filter(matches).filter_map(|format| {
        let inst = unpack(format, bits, words, processor)?;
        encode::check(&inst, processor).ok().map(|()| (format, inst))
    });
    let (format, mut inst) = readings.next()?;
    let mut partner = None;
    if format.space == Space::Dual {
        let (_, mut second) = readings.next()?;
        second.dst[0].0 |= !inst.dst[0].0 & 1;
        tie(&mut second);
        partner = Some(second);
    } else if !std::ptr::eq(encode::choose(&inst, processor)?.0, format) && format.space == Space::Valu {
        inst.flags |= Flags::LONG;
    }
    let has_literal = inst.has_literal() || partner.is_some_and(|partner| partner.has_literal());
    Some(Decoded { inst, partner, dwords: format.dwords + usize::from(has_literal) })
}

fn opcode(format: &Format, field: u32, processor: Processor) -> Option<Opcode> {
    if format.space == Space::Dual {
        return Opcode::ALL.into_iter().find(|opcode| opcode.info().dual == Some(field as u8));
    }
    let table = tables::BY_NUMBER[processor.generation() as usize];
    let key = (format.space, format.first + field as u16);
    let (_, _, opcode) = table[table.binary_search_by_key(&key, |&(space, number, _)| (space, number)).ok()?];
    Format::holding(opcode, processor).1.any(|holder| std::ptr::eq(holder, format)).then_some(opcode)
}

fn tie(inst: &mut Inst) {
    if let Some(source) = inst.opcode.info().tied {
        inst.src[usize::from(source)] = inst.dst[0];
    }
}

fn unpack(format: &Format, bits: u128, words: &[u32], processor: Processor) -> Option<Inst> {
    let fields = format.unpack(bits);
    let opcode = opcode(format, fields[Field::Opcode], processor)?;
    let (info, byte) = (opcode.info(), |field: Field| fields[field] as u8);
    let mut inst = Inst {
        offset: fields[Field::Offset] as i32,
        neg: byte(Field::Neg),
        abs: byte(Field::Abs),
        op_sel: byte(Field::OpSel),
        op_sel_hi: byte(Field::OpSelHi) & format::op_sel_hi_bits(info),
        omod: byte(Field::Omod),
        cache: byte(Field::Cache),
        flags: Flags::from_bits_truncate(byte(Field::Flags)),
        extension: extension(format, &fields),
        ..Inst::new(opcode, &[], &[])
    };
    let is_vector_atomic = info.is_atomic() && info.is_vector_memory();
    let has_address = inst.flags.intersects(Flags::OFFEN | Flags::IDXEN | Flags::ADDR64);
    for place in format.places(info) {
        let is_left_out = match place.operand.kind {
            OperandKind::None => true,
            OperandKind::BufferAddress => !has_address,
            _ => place.slot == 0 && is_vector_atomic && inst.cache & cache::GLC == 0,
        };
        let mut operand = if is_left_out { Operand::NONE } else { operand(&place, &fields, info, processor) };
        if operand.is_vgpr() && operand.index() >= 128 && info.is_half(place.operand) && format.names_halves(processor)
        {
            operand.0 -= 128;
            inst.op_sel |= place.half_bit() as u8;
        }
        *(if place.slot < 2 { &mut inst.dst[place.slot] } else { &mut inst.src[place.slot - 2] }) = operand;
    }
    if is_vector_atomic {
        inst.cache &= !cache::GLC;
    }
    if let Some(index) = info.src.iter().position(|source| source.kind == OperandKind::Literal) {
        inst.src[index] = Operand::LITERAL;
    }
    if inst.has_literal() {
        inst.literal = *words.get(format.dwords)?;
    }
    tie(&mut inst);
    Some(inst)
}

fn operand(place: &Place, fields: &Fields, info: &Info, processor: Processor) -> Operand {
    let (value, kind) = (fields[place.field], place.operand.kind);
    let numbered = |code: u32| Operand(renumber(code, processor) as u16);
    let is_agpr = fields[Field::Acc] == 1;
    match place.codec {
        Codec::Absent => Operand::NONE,
        Codec::Source | Codec::Register if kind == OperandKind::Agpr => Operand::agpr(value & 0xff),
        Codec::Source if value >= 768 => Operand::agpr(value & 0xff),
        Codec::Addend if value >= 256 && is_agpr => Operand::agpr(value & 0xff),
        Codec::Source | Codec::Addend => numbered(value & 0x1ff),
        Codec::Register if place.operand.is_scalar() => numbered(value),
        Codec::EitherFile if is_agpr => Operand::agpr(value),
        Codec::IfPresent if fields[Field::Present] == 0 => Operand::NONE,
        Codec::Register | Codec::EitherFile | Codec::IfPresent => Operand::vgpr(value),
        Codec::OrNull if numbered(value) == Operand::NULL => Operand::NONE,
        Codec::OrOff if value == format::OFF => Operand::NONE,
        Codec::OrNull | Codec::OrOff => numbered(value),
        Codec::SdwaSource => numbered(value ^ 256),
        Codec::SdwaMask if value >= 128 && !(info.has(Trait::WritesExec) && processor.wave_size() == 32) => {
            numbered(value - 128)
        }
        Codec::SdwaMask | Codec::ImpliedVcc => format::implied(place, info, processor),
    }
}

fn extension(format: &Format, fields: &Fields) -> Extension {
    let byte = |field: Field| fields[field] as u8;
    if format.has(Field::SrcSel) {
        let src_sel = [byte(Field::SrcSel) & 7, byte(Field::SrcSel) >> 3];
        let dst_sel = if format.has(Field::DstSel) { byte(Field::DstSel) } else { 6 };
        Extension::Sdwa { dst_sel, dst_unused: byte(Field::DstUnused), src_sel, sext: byte(Field::Sext) }
    } else if format.has(Field::Control) {
        Extension::Dpp {
            control: fields[Field::Control] as u16,
            row_mask: byte(Field::RowMask),
            bank_mask: byte(Field::BankMask),
            bound_ctrl: byte(Field::BoundCtrl) == 1,
            fetch_inactive: byte(Field::FetchInactive) == 1,
        }
    } else if byte(Field::Cbsz) | byte(Field::Abid) | byte(Field::Blgp) != 0 {
        Extension::Broadcast { cbsz: byte(Field::Cbsz), abid: byte(Field::Abid), blgp: byte(Field::Blgp) }
    } else {
        Extension::None
    }
}
