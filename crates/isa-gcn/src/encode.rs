//! Turns instructions into words, and refuses those that the hardware does not take.

use std::fmt;

use crate::format::{self, Fields, Format, Place, renumber};
use crate::{
    Codec, Extension, Feature, Field, Flags, Info, Inst, Opcode, Operand, OperandInfo, OperandKind, Processor, Space,
    Trait, Unit, cache,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EncodeError {
    pub opcode: Opcode,
    pub cause: &'static str,
}

impl fmt::Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.opcode.name(), self.cause)
    }
}

impl std::error::Error for EncodeError {}

const NO_FORMAT: &str = "has no encoding with these operands and modifiers";

/// Appends the shortest encoding of `inst`.
pub fn encode(inst: &Inst, processor: Processor, words: &mut Vec<u32>) -> Result<(), EncodeError> {
    let error = |cause| EncodeError { opcode: inst.opcode, cause };
    check(inst, processor).map_err(error)?;
    let (format, bits) = choose(inst, processor).ok_or(error(NO_FORMAT))?;
    words.extend((0..format.dwords).map(|index| (bits >> (32 * index)) as u32));
    words.extend(inst.has_literal().then_some(inst.literal));
    Ok(())
}

/// Appends `x` and `y` as one dual-issue instruction. Both read their sources before either writes.
pub fn encode_dual(x: &Inst, y: &Inst, processor: Processor, words: &mut Vec<u32>) -> Result<(), EncodeError> {
    let error = |cause| EncodeError { opcode: y.opcode, cause };
    check(x, processor).and(check(y, processor)).and(check_pair(x, y)).map_err(error)?;
    let mut formats = Format::all(processor).iter().filter(|format| format.space == Space::Dual);
    let mut half = |inst: &Inst| pack(inst, inst.opcode.info().dual?.into(), formats.next()?, processor);
    let even_y = Inst { dst: [Operand(y.dst[0].0 & !1), y.dst[1]], ..*y };
    let (first, second) = half(x).zip(half(&even_y)).ok_or(error(NO_FORMAT))?;
    words.extend([(first | second) as u32, ((first | second) >> 32) as u32]);
    words.extend([x, y].into_iter().find(|inst| inst.has_literal()).map(|inst| inst.literal));
    Ok(())
}

fn check_pair(x: &Inst, y: &Inst) -> Result<(), &'static str> {
    let share_bank = |a: Operand, b: Operand, banks| a.is_vgpr() && b.is_vgpr() && a.0 % banks == b.0 % banks;
    // The addend of `v_fmamk_f32` is in the second source's field, but is read through the third one's port.
    let conflicts = (0..3).any(|index| share_bank(x.src[index], y.src[index], if index == 2 { 2 } else { 4 }));
    if conflicts || share_bank(x.dst[0], y.dst[0], 2) {
        Err("uses a register bank that its partner uses too")
    } else if x.has_literal() && y.has_literal() && x.literal != y.literal {
        Err("has another literal than its partner")
    } else if scalar_sources(x.src.into_iter().chain(y.src).map(|source| (source, 1))) > 2 {
        Err("and its partner read too many scalar values")
    } else {
        Ok(())
    }
}

/// How many different values among `sources`, each with its width, come over the constant bus.
fn scalar_sources(sources: impl Iterator<Item = (Operand, u8)> + Clone) -> usize {
    let is_free = |source: Operand| {
        source.is_vector_register() || source.is_inline_constant() || [Operand::NONE, Operand::NULL].contains(&source)
    };
    let is_new = |index, source| !sources.clone().take(index).any(|earlier| earlier == source);
    sources.clone().enumerate().filter(|&(index, source)| !is_free(source.0) && is_new(index, source)).count()
}

impl Inst {
    pub fn has_literal(&self) -> bool {
        self.src.contains(&Operand::LITERAL)
    }

    /// The cache bits as the hardware has them: one of them also asks an atomic for the old value.
    pub(crate) fn encoded_cache(&self) -> u8 {
        let info = self.opcode.info();
        let returns = info.is_atomic() && info.is_vector_memory() && self.dst[0] != Operand::NONE;
        self.cache | if returns { cache::GLC } else { 0 }
    }

    fn operand(&self, slot: usize) -> Operand {
        if slot < 2 { self.dst[slot] } else { self.src[slot - 2] }
    }
}

/// The rules that hold whatever the format.
pub(crate) fn check(inst: &Inst, processor: Processor) -> Result<(), &'static str> {
    let info = inst.opcode.info();
    if !inst.opcode.exists_on(processor) {
        return Err("does not exist on this processor");
    }
    for index in 0..2 {
        check_operand(inst.dst[index], info.dst[index], inst.dst_dwords(index, processor), processor)?;
    }
    // These hold a plain number where an operand's would be.
    let operands = match inst.opcode {
        Opcode::SSendmsgRtnB32 | Opcode::SSendmsgRtnB64 => 0,
        Opcode::SSetGprIdxOn => 1,
        _ => 4,
    };
    for index in 0..operands {
        check_operand(inst.src[index], info.src[index], inst.src_dwords(index, processor), processor)?;
    }
    if info.tied.is_some_and(|source| inst.src[usize::from(source)] != inst.dst[0]) {
        return Err("must accumulate in its result");
    }
    if info.unit == Unit::Vector && inst.src.iter().any(|source| source.0 < Operand::FIRST_VGPR) {
        check_constant_bus(inst, info, processor)?;
    }
    if info.has(Trait::LaneAccess) && inst.src[1] == Operand::LITERAL {
        return Err("cannot take its lane from a literal");
    }
    let is_wide_literal = |index: usize| inst.src[index] == Operand::LITERAL && info.src[index].element.bits() == 64;
    if (0..3).any(|index| (inst.neg | inst.abs) >> index & 1 == 1 && is_wide_literal(index)) {
        return Err("has modifiers on a 64-bit literal, which assemblers refuse");
    }
    let only_exec = info.has(Trait::Compare) && info.has(Trait::WritesExec) && processor.has(Feature::Gfx10);
    if only_exec && inst.dst[0] != Operand::EXEC {
        return Err("writes EXEC alone");
    }
    Ok(())
}

fn check_constant_bus(inst: &Inst, info: &Info, processor: Processor) -> Result<(), &'static str> {
    // The lane of `v_writelane_b32` comes another way, if it is in M0.
    let count = if inst.opcode == Opcode::VWritelaneB32 && inst.src[1] == Operand::M0 { 1 } else { 3 };
    let explicit = (0..count).map(|index| (inst.src[index], inst.src_dwords(index, processor)));
    let vcc = info.has(Trait::ReadsVcc).then_some((Operand::VCC, processor.mask_dwords()));
    let m0 = info.has(Trait::ReadsM0).then_some((Operand::M0, 1));
    let limit = if info.has(Trait::OneScalarSource) { 1 } else { processor.constant_bus() };
    let fits = scalar_sources(explicit.chain(vcc).chain(m0)) <= limit as usize;
    if fits { Ok(()) } else { Err("reads too many scalar values") }
}

fn check_operand(operand: Operand, info: OperandInfo, dwords: u8, processor: Processor) -> Result<(), &'static str> {
    if operand == Operand::NONE {
        return if info.kind == OperandKind::None || info.is_optional { Ok(()) } else { Err("lacks an operand") };
    }
    let is_scalar = operand.is_scalar_register() || (operand == Operand::NULL && processor.has(Feature::Gfx10));
    let is_constant = match operand {
        Operand::INVERSE_TWO_PI => processor.has(Feature::InlineInverseTwoPi),
        Operand::SHARED_BASE | Operand::SHARED_LIMIT | Operand::PRIVATE_BASE | Operand::PRIVATE_LIMIT => {
            processor.has(Feature::FlatAddresses)
        }
        _ if operand.is_inline_float() && info.element.bits() == 16 => processor.has(Feature::Half),
        _ => operand.is_inline_constant() || operand == Operand::LITERAL || operand == Operand::SCC,
    };
    let is_data = operand.is_vgpr() || (operand.is_agpr() && processor.has(Feature::Agprs));
    let is_of_kind = match info.kind {
        OperandKind::None => false,
        OperandKind::Scalar | OperandKind::Mask => is_scalar,
        OperandKind::ScalarSource => is_scalar || is_constant,
        OperandKind::Vector | OperandKind::GlobalAddress | OperandKind::BufferAddress => operand.is_vgpr(),
        OperandKind::Source => is_scalar || is_constant || operand.is_vgpr(),
        OperandKind::Literal => operand == Operand::LITERAL,
        OperandKind::Agpr => operand.is_agpr(),
        OperandKind::Data => is_data,
        OperandKind::Accumulator => is_data || operand.is_inline_constant(),
    };
    if !is_of_kind {
        return Err("has an operand of the wrong kind");
    }
    let (alignment, end) = match operand.0 {
        _ if dwords == 1 || !operand.is_register() => return Ok(()),
        0..106 => (if dwords == 2 { 2 } else { 4 }, 106),
        106..128 => (2, 128),
        _ => (1 + u32::from(processor.has(Feature::Agprs)), 256),
    };
    let fits = operand.index().is_multiple_of(alignment) && operand.index() + u32::from(dwords) <= end;
    if fits { Ok(()) } else { Err("has a tuple of registers that is misaligned or too long") }
}

/// The preferred format that `inst` fits, and its bits.
pub(crate) fn choose(inst: &Inst, processor: Processor) -> Option<(&'static Format, u128)> {
    let (number, mut formats) = Format::holding(inst.opcode, processor);
    formats.find_map(|format| Some((format, pack(inst, number - format.first, format, processor)?)))
}

fn pack(inst: &Inst, number: u16, format: &Format, processor: Processor) -> Option<u128> {
    let info = inst.opcode.info();
    let mut fields = modifiers(inst, format, processor)?;
    fields[Field::Opcode] = number.into();
    let (mut filled, mut file) = (0u32, None);
    for place in format.places(info) {
        let mut operand = inst.operand(place.slot);
        if place.codec == Codec::Absent || place.operand.kind == OperandKind::None {
            if operand != Operand::NONE {
                return None;
            } else if place.codec != Codec::OrNull {
                continue;
            }
        }
        if operand.is_vgpr() && info.is_half(place.operand) && format.names_halves(processor) {
            let is_high = fields[Field::OpSel] & place.half_bit() != 0;
            operand = Some(operand).filter(|operand| operand.index() < 128)?.plus(u32::from(is_high) << 7);
            fields[Field::OpSel] &= !place.half_bit();
        }
        if matches!(place.codec, Codec::EitherFile | Codec::Addend) && operand.is_vector_register() {
            fields[Field::Acc] = operand.is_agpr().into();
            if file.replace(operand.is_agpr()) == Some(operand.is_vgpr()) {
                return None;
            }
        }
        let value = field_value(operand, &place, info, processor)?;
        if place.codec == Codec::IfPresent {
            fields[Field::Present] = (operand != Operand::NONE).into();
        }
        if operand != Operand::NONE || value != 0 {
            if filled >> place.field as u32 & 1 == 1 && fields[place.field] != value {
                return None;
            }
            (fields[place.field], filled) = (value, filled | 1 << place.field as u32);
        }
    }
    format.pack(fields)
}

fn field_value(operand: Operand, place: &Place, info: &Info, processor: Processor) -> Option<u32> {
    let code = renumber(operand.0.into(), processor);
    let absent = operand == Operand::NONE;
    match place.codec {
        Codec::OrNull if absent => Some(renumber(Operand::NULL.0.into(), processor)),
        Codec::OrOff if absent => Some(format::OFF),
        Codec::Register | Codec::EitherFile | Codec::IfPresent if absent => Some(0),
        _ if absent => None,
        Codec::Source if operand.is_agpr() && info.has(Trait::Mfma) => Some(code + 256),
        Codec::Source | Codec::Addend if operand.is_agpr() => Some(code - 256),
        Codec::Source | Codec::Addend | Codec::OrNull | Codec::OrOff => Some(code),
        Codec::Register if place.operand.is_scalar() => Some(code),
        Codec::Register | Codec::EitherFile | Codec::IfPresent => operand.is_vector_register().then(|| operand.index()),
        Codec::ImpliedVcc => (operand == format::implied(place, info, processor)).then_some(0),
        Codec::SdwaSource => Some(code ^ 256),
        Codec::SdwaMask if operand == format::implied(place, info, processor) => Some(0),
        Codec::SdwaMask => Some(code | 128),
        Codec::Absent => None,
    }
}

/// The fields other than the opcode and the operands, unless `format` is of the wrong sort.
fn modifiers(inst: &Inst, format: &Format, processor: Processor) -> Option<Fields> {
    let (info, mut fields) = (inst.opcode.info(), Fields::default());
    let is_long_vector = format.dwords > 1 && info.unit == Unit::Vector;
    let takes_literal = match format.space {
        Space::Valu | Space::Vop3p if is_long_vector => {
            processor.has(Feature::Vop3Literal) && inst.extension == Extension::None
        }
        Space::Buffer => false,
        _ => true,
    };
    if (inst.has_literal() && !takes_literal) || (inst.flags.contains(Flags::LONG) && format.is_short_vector()) {
        return None;
    }
    let is_immediate = matches!(format.space, Space::Sopk | Space::Sopp) && !info.has(Trait::Branch);
    // An immediate may be given without its sign.
    let offset = if is_immediate && inst.offset >> 16 == 0 { (inst.offset as i16).into() } else { inst.offset };
    fields[Field::Offset] = offset as u32;
    fields[Field::Neg] = inst.neg.into();
    fields[Field::Abs] = inst.abs.into();
    fields[Field::OpSel] = inst.op_sel.into();
    fields[Field::OpSelHi] = inst.op_sel_hi.into();
    fields[Field::Omod] = inst.omod.into();
    fields[Field::Cache] = inst.encoded_cache().into();
    fields[Field::Flags] = (inst.flags - Flags::LONG).bits().into();
    if format.space == Space::Vop3p && !info.has(Trait::Mfma) {
        fields[Field::OpSelHi] |= u32::from(7 & !format::op_sel_hi_bits(info));
    }
    let is_right_sort = match inst.extension {
        Extension::None if format.space != Space::Valu || format.dwords == 1 => true,
        Extension::None => !format.is_short_vector() && format.dwords == 2,
        Extension::Sdwa { dst_sel, dst_unused, src_sel, sext } => {
            if !info.has(Trait::Compare) {
                (fields[Field::DstSel], fields[Field::DstUnused]) = (dst_sel.into(), dst_unused.into());
            }
            fields[Field::SrcSel] = u32::from(src_sel[0] | src_sel[1] << 3) & format.room(Field::SrcSel);
            fields[Field::Sext] = sext.into();
            format.has(Field::SrcSel)
        }
        Extension::Dpp { control, row_mask, bank_mask, bound_ctrl, fetch_inactive } => {
            fields[Field::Control] = control.into();
            (fields[Field::RowMask], fields[Field::BankMask]) = (row_mask.into(), bank_mask.into());
            (fields[Field::BoundCtrl], fields[Field::FetchInactive]) = (bound_ctrl.into(), fetch_inactive.into());
            format.has(Field::Control) && (inst.src[1].is_vgpr() || inst.src[1] == Operand::NONE)
        }
        Extension::Broadcast { cbsz, abid, blgp } => {
            (fields[Field::Cbsz], fields[Field::Abid], fields[Field::Blgp]) = (cbsz.into(), abid.into(), blgp.into());
            true
        }
    };
    is_right_sort.then_some(fields)
}
