//! Does two f32 operations in one instruction, on CDNA, where their registers have come to lie in pairs.

use warpsmith_isa_gcn::{Inst, Opcode, Operand, Processor, Unit, encode};

use super::pairs::{WINDOW, are_independent};
use super::{Line, Listing};

/// The packed instruction that does the same to the low halves of its operands.
fn as_packed(inst: &Inst) -> Option<Inst> {
    let (opcode, negates) = match inst.opcode {
        Opcode::VAddF32 => (Opcode::VPkAddF32, 0),
        Opcode::VSubF32 => (Opcode::VPkAddF32, 0b10),
        Opcode::VSubrevF32 => (Opcode::VPkAddF32, 0b01),
        Opcode::VMulF32 => (Opcode::VPkMulF32, 0),
        Opcode::VFmaF32 | Opcode::VFmacF32 => (Opcode::VPkFmaF32, 0),
        _ => return None,
    };
    (inst.abs == 0 && inst.flags.is_empty()).then_some(Inst { opcode, neg: inst.neg ^ negates, ..*inst })
}

/// The first of the pair that a register is in, and which of the two it is. A constant is a low half.
fn pair_of(operand: Operand) -> (Operand, u8) {
    if operand.is_register() { (Operand(operand.0 & !1), operand.0 as u8 & 1) } else { (operand, 0) }
}

fn joined(low: &Inst, high: &Inst) -> Option<Inst> {
    if low.opcode != high.opcode || pair_of(high.dst[0]) != (low.dst[0], 1) {
        return None;
    }
    // Where the low half has its negations, `abs` has those of the high half.
    let mut both = Inst { abs: high.neg, op_sel_hi: 0, ..*low };
    for index in 0..low.opcode.info().source_count() {
        let (pair, for_low) = pair_of(low.src[index]);
        let (other, for_high) = pair_of(high.src[index]);
        both.src[index] = (pair == other).then_some(pair)?;
        both.op_sel |= for_low << index;
        both.op_sel_hi |= for_high << index;
    }
    Some(both)
}

/// Gives what does the first line and a later one, and where that one is.
fn pack_first(lines: &[Line], processor: Processor) -> Option<(Inst, usize)> {
    let first = as_packed(&lines[0].inst)?;
    let near = lines.iter().enumerate().take(WINDOW).skip(1);
    near.take_while(|(_, line)| line.inst.opcode.info().unit == Unit::Vector).find_map(|(at, line)| {
        let second = as_packed(&line.inst)?;
        let both = joined(&first, &second).or_else(|| joined(&second, &first))?;
        let can_move_up = lines[..at].iter().all(|earlier| are_independent(&earlier.inst, &line.inst, processor));
        (can_move_up && encode(&both, processor, &mut Vec::new()).is_ok()).then_some((both, at))
    })
}

pub fn pack_floats(listing: &mut Listing, processor: Processor) {
    if !Opcode::VPkFmaF32.exists_on(processor) {
        return;
    }
    let mut kept = 0;
    for section in &mut listing.sections {
        let (start, mut next) = (kept, section.lines.start);
        while next < section.lines.end {
            let rest = &mut listing.lines[next..section.lines.end];
            if let Some((both, at)) = pack_first(rest, processor) {
                rest[..=at].rotate_right(1);
                (rest[1], next) = (both.into(), next + 1);
            }
            listing.lines[kept] = listing.lines[next];
            (kept, next) = (kept + 1, next + 1);
        }
        section.lines = start..kept;
    }
    listing.lines.truncate(kept);
}
