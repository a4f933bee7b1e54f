//! Gives every virtual register a physical one, spilling where they do not fit.
//!
//! Copies are coalesced first, and what is left is placed in order of birth at the lowest register whose lifetime has
//! room. No range is split, so no move is ever added. Cost: linear in the sum of the ranges, for each round of spills.

mod assign;
mod coalesce;
mod liveness;
mod spill;

use warpsmith_isa_gcn::Operand;

use self::coalesce::Groups;
use self::liveness::Liveness;
use self::spill::Spiller;
use crate::code::{Bank, Code, OPERANDS};
use crate::scratch;

/// Each round leaves more room to spare than the last, for tuples and for what spills need themselves.
const ROUNDS: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub sgprs: u32,
    pub vgprs: u32,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
}

/// Fills in the operands of every instruction. `None` if the code cannot be made to fit.
pub fn allocate(code: &mut Code, most_vgprs: usize) -> Option<Usage> {
    let mut spiller = Spiller::new(code);
    let limit = |bank| if bank == Bank::Scalar { code.processor.sgprs() as usize } else { most_vgprs };
    let limits = [Bank::Scalar, Bank::Vector].map(limit);
    let buffer = if scratch::is_a_buffer(code.processor) { 0..scratch::BUFFER_SGPRS } else { 0..0 };
    let mut failures = [0; 2];
    while failures[0] + failures[1] < ROUNDS {
        let groups = Groups::coalesce(code, Liveness::new(code));
        let mut places = vec![Operand::NONE; code.registers.len()];
        let (reserved, mut counts) = ([buffer.clone(), spiller.lane_registers()], [0; 2]);
        let crowded = [Bank::Scalar, Bank::Vector].into_iter().find(|&bank| {
            let at = bank as usize;
            let count = assign::assign(code, &groups, bank, limits[at], reserved[at].clone(), &mut places);
            count.map(|count| counts[at] = count).is_none()
        });
        let Some(bank) = crowded else {
            rewrite(code, &places);
            return Some(Usage { sgprs: counts[0], vgprs: counts[1], ..spiller.usage });
        };
        let at = bank as usize;
        failures[at] += 1;
        let margin = reserved[at].len() + failures[at] * (failures[at] + 3);
        spiller.spill(code, &groups, bank, limits[at].saturating_sub(margin));
    }
    None
}

fn rewrite(code: &mut Code, places: &[Operand]) {
    let mut instructions = std::mem::take(&mut code.instructions);
    for instruction in &mut instructions {
        for slot in 0..OPERANDS {
            if instruction.widths[slot] > 0 {
                let unit = instruction.units[slot];
                *instruction.operand_mut(slot) = places[code.owner(unit)].plus(unit.0 - code.register(unit).first.0);
            }
        }
    }
    code.instructions = instructions;
}
