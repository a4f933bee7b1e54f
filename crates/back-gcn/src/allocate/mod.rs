//! Gives every virtual register a physical one, spilling where they do not fit.
//!
//! Copies are coalesced first, and what is left is placed in order of birth at the lowest register whose lifetime has
//! room. No range is split, so no move is ever added. Cost: linear in the sum of the ranges, for each round of spills.

mod assign;
mod coalesce;
mod liveness;
mod pins;
mod pressure;
mod replay;
mod spill;

use warpsmith_isa_gcn::Operand;

use self::coalesce::Groups;
use self::liveness::Liveness;
use self::spill::Spiller;
use crate::budget;
use crate::code::{Bank, Code, OPERANDS, Role};
use crate::convention::{self, CALLING_LANES, FRAME_POINTER, RETURN_ADDRESS};

/// Each round leaves more room to spare than the last, for tuples and for what spills need themselves.
const ROUNDS: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub sgprs: u32,
    pub vgprs: u32,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
    /// What a function must save for its caller.
    pub saved_vgprs: Vec<Operand>,
    pub saved_sgprs: Vec<SavedSgpr>,
}

/// An SGPR that is kept in one lane of a VGPR.
#[derive(Clone, Copy, Debug)]
pub struct SavedSgpr {
    pub register: Operand,
    pub holder: Operand,
    pub lane: u32,
}

const BANKS: [Bank; 2] = [Bank::Scalar, Bank::Vector];

/// Fills in the operands of every instruction. `None` if the code cannot be made to fit.
pub fn allocate(code: &mut Code, most_vgprs: usize, verifies: bool) -> Option<Usage> {
    let mut spiller = Spiller::new(code, most_vgprs);
    let limits = [budget::sgprs(code.processor) as usize, most_vgprs];
    let mut failures = [0; 2];
    let mut saved_count = sgprs_to_save(code, &[]).len() as u32;
    while failures[0] + failures[1] < ROUNDS {
        let groups = Groups::coalesce(code, Liveness::new(code));
        let mut places = vec![Operand::NONE; code.registers.len()];
        let holders = spiller.holders(saved_count);
        let pins = BANKS.map(|bank| pins::pins(code, bank, limits[bank as usize], &holders));
        let mut used = [Vec::new(), Vec::new()];
        let crowded = BANKS.into_iter().find(|&bank| {
            let at = bank as usize;
            let taken = assign::assign(code, &groups, bank, limits[at], &pins[at], &mut places);
            taken.map(|taken| used[at] = taken).is_none()
        });
        if let Some(bank) = crowded {
            let at = bank as usize;
            failures[at] += 1;
            if verifies {
                replay::check_groups(code, &groups, bank).expect("coalescing keeps values apart");
            }
            let margin = failures[at] * (failures[at] + 3);
            spiller.spill(code, &groups, bank, &pins[at], limits[at].saturating_sub(margin));
            continue;
        }
        let saved = sgprs_to_save(code, &used[Bank::Scalar as usize]);
        saved_count = saved_count.max(saved.len() as u32);
        if spiller.holders(saved_count).len() > holders.len() {
            continue;
        }
        if verifies {
            replay::check_places(code, &places).expect("each read finds its value");
        }
        rewrite(code, &places);
        let [sgprs, vgprs] = [0, 1].map(|at| {
            let held = pins[at].iter().filter(|pin| !pin.is_clobber).map(|pin| pin.index);
            held.chain(used[at].iter().rposition(|&is_used| is_used)).max().map_or(0, |last| last as u32 + 1)
        });
        let preserved_vgprs = preserved(Bank::Vector, &used[Bank::Vector as usize]);
        let saved_vgprs = if code.is_kernel { Vec::new() } else { preserved_vgprs.chain(holders).collect() };
        let saved_sgprs = (spiller.used_lanes..).zip(saved).map(|(word, register)| {
            let (holder, lane) = spiller.lane_of(word);
            SavedSgpr { register, holder, lane }
        });
        return Some(Usage { sgprs, vgprs, saved_vgprs, saved_sgprs: saved_sgprs.collect(), ..spiller.usage });
    }
    None
}

/// Those of the used registers that a call must preserve.
fn preserved(bank: Bank, used: &[bool]) -> impl Iterator<Item = Operand> {
    let registers = (0..).zip(used).filter(|(_, is_used)| **is_used).map(move |(index, _)| bank.register(index));
    registers.filter(|&register| convention::is_preserved(register))
}

fn sgprs_to_save(code: &Code, used: &[bool]) -> Vec<Operand> {
    if code.is_kernel {
        return Vec::new();
    }
    let mut saved: Vec<Operand> = preserved(Bank::Scalar, used).collect();
    if code.makes_calls {
        saved.extend([RETURN_ADDRESS, RETURN_ADDRESS.plus(1), FRAME_POINTER, CALLING_LANES]);
        saved.extend((code.processor.wave_size() == 64).then_some(CALLING_LANES.plus(1)));
    }
    saved
}

fn rewrite(code: &mut Code, places: &[Operand]) {
    let mut instructions = std::mem::take(&mut code.instructions);
    for instruction in &mut instructions {
        for slot in 0..OPERANDS {
            if instruction.widths[slot] > 0 {
                let unit = instruction.units[slot];
                *instruction.operand_mut(slot) = places[code.owner(unit)].plus(code.offset_of(unit));
            }
        }
        if instruction.role == Role::Updates {
            instruction.inst.src[3] = Operand::NONE;
        }
    }
    code.instructions = instructions;
}
