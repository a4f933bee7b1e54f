//! The physical registers that are taken before allocation starts, and when.

use std::ops::Range;

use warpsmith_isa_gcn::Operand;

use crate::code::{Bank, Code, Role};
use crate::{convention, scratch};

pub struct Pin {
    pub index: usize,
    /// In the points of liveness.
    pub points: Range<u32>,
    /// A call may overwrite it. That counts as a use only by the function that does so.
    pub is_clobber: bool,
}

/// Those of a bank that are below `limit`, the latest first. No two of one register overlap.
pub fn pins(code: &Code, bank: Bank, limit: usize, holders: &[Operand]) -> Vec<Pin> {
    let mut reserved = if bank == Bank::Vector { holders.to_vec() } else { Vec::new() };
    if bank == Bank::Scalar && scratch::is_a_buffer(code.processor) {
        reserved.extend((0..scratch::BUFFER_SGPRS as u32).map(Operand::sgpr));
    }
    if bank == Bank::Scalar && code.follows_convention() {
        reserved.extend((convention::CALLING_LANES.index()..=convention::FRAME_POINTER.index()).map(Operand::sgpr));
    }
    let mut pins = Vec::new();
    let mut pin = |first: Operand, count: u8, points: Range<u32>, is_clobber: bool| {
        let registers = (0..count.into()).map(|offset| first.plus(offset));
        for register in registers.filter(|it| it.is_vgpr() == (bank == Bank::Vector) && !reserved.contains(it)) {
            pins.push(Pin { index: register.index() as usize, points: points.clone(), is_clobber });
        }
    };
    let clobbered = (0..limit as u32).map(|index| bank.register(index)).filter(|&it| !convention::is_preserved(it));
    for block in if code.follows_convention() { &code.blocks[..] } else { &code.blocks[..1] } {
        let mut since = 2 * block.instructions.start as u32;
        let mut outgoing = Vec::new();
        for (index, instruction) in block.instructions.clone().zip(&code.instructions[block.instructions.clone()]) {
            let written = 2 * index as u32 + 1;
            match instruction.role {
                Role::FromFixed => pin(instruction.inst.src[0], instruction.widths[0], since..written, false),
                Role::ToFixed => outgoing.push((instruction.inst, written)),
                Role::Call => {
                    for (inst, start) in outgoing.drain(..) {
                        pin(inst.dst[0], inst.dst_dwords(0, code.processor), start..written, false);
                    }
                    clobbered.clone().for_each(|register| pin(register, 1, written..written + 1, true));
                    since = written + 1;
                }
                _ => {}
            }
        }
        for (inst, start) in outgoing {
            pin(inst.dst[0], 1, start..2 * block.instructions.end as u32, false);
        }
    }
    let end = 2 * code.instructions.len() as u32;
    pins.extend(reserved.iter().map(|register| Pin {
        index: register.index() as usize,
        points: 0..end,
        is_clobber: false,
    }));
    pins.sort_unstable_by_key(|pin| std::cmp::Reverse(pin.points.start));
    pins
}
