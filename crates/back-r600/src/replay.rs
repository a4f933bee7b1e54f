//! Checks an allocation by running the scheduled code on symbols. A unit is a register, and a cell a GPR's channel.

use std::ops::Range;

use smallvec::SmallVec;
use warpsmith_codegen::replay::{Cells, Paths};
use warpsmith_isa_r600::GPRS;

use crate::allocate::Allocation;
use crate::code::{Code, Inst, Mark, Place, Reg};
use crate::schedule::{Item, Scheduled, Slots};

/// The cell of the registers that have no GPR. Nothing can be read from it.
const NOWHERE: usize = 4 * GPRS as usize;

#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    ReadsLostRegister(Reg),
    /// It is in the private array or a reserved channel, or not in the GPR that it must be in.
    Misplaces(Reg),
}

/// What a bundle or an instruction reads, and then writes.
struct Access {
    reads: SmallVec<[Reg; 4]>,
    writes: SmallVec<[Reg; 4]>,
}

impl Access {
    fn of_inst(inst: &Inst) -> Access {
        Access { reads: inst.read_regs().collect(), writes: inst.results.clone() }
    }

    fn of_bundle(slots: &Slots) -> Access {
        let entries = || slots.iter().flatten();
        let written = |result| if let Some(Place::Reg(reg)) = result { Some(reg) } else { None };
        Access {
            reads: entries().flat_map(|entry| entry.used_sources()).filter_map(|source| source.reg()).collect(),
            writes: entries().filter_map(|entry| written(entry.result)).collect(),
        }
    }
}

pub fn check(code: &Code, scheduled: &Scheduled, allocation: &Allocation) -> Result<(), Fault> {
    let cell_of = |reg: usize| {
        let channel = usize::from(scheduled.channels[reg].unwrap_or(0));
        allocation.gpr_of[reg].map_or(NOWHERE, |gpr| 4 * usize::from(gpr) + channel)
    };
    check_places(code, allocation, &cell_of)?;
    let (blocks, paths) = blocks(code, scheduled);
    paths.replay(NOWHERE + 1, &cell_of, |block, cells: &mut Cells| {
        if block == 0 {
            (0..code.regs.len()).filter(|&reg| code.regs[reg].is_input()).for_each(|input| cells.hold(input));
        }
        for Access { reads, writes } in &blocks[block] {
            if let Some(&reg) = reads.iter().find(|reg| cells.is_lost(reg.index()) || cell_of(reg.index()) == NOWHERE) {
                return Err(Fault::ReadsLostRegister(reg));
            }
            for reg in writes {
                cells.overwrite(cell_of(reg.index()));
                cells.hold(reg.index());
            }
        }
        Ok(())
    })
}

fn check_places(code: &Code, allocation: &Allocation, cell_of: &dyn Fn(usize) -> usize) -> Result<(), Fault> {
    let array: Range<u32> = allocation.array_gpr.into()..u32::from(allocation.array_gpr) + code.array_words;
    let mut gpr_of_group = vec![None; code.regs.len()];
    for (reg, data) in code.regs.iter().enumerate() {
        let Some(gpr) = allocation.gpr_of[reg] else { continue };
        let is_in_array = array.contains(&gpr.into()) && cell_of(reg) % 4 == usize::from(Code::ARRAY_CHANNEL);
        let is_allowed = data.gpr.map_or(!code.reserved.contains(&(cell_of(reg) as u32)), |named| named == gpr);
        let is_with_group = data.leader.is_none_or(|leader| *gpr_of_group[leader.index()].get_or_insert(gpr) == gpr);
        if is_in_array || !is_allowed || !is_with_group {
            return Err(Fault::Misplaces(Reg(reg as u32)));
        }
    }
    Ok(())
}

/// The code between marks, and the ways that one lane can take through it.
fn blocks(code: &Code, scheduled: &Scheduled) -> (Vec<Vec<Access>>, Paths) {
    let (mut blocks, mut successors) = (vec![Vec::new()], vec![Vec::new()]);
    let mut floors: Vec<_> = code.regs.iter().map(|reg| if reg.is_input() { 0 } else { usize::MAX }).collect();
    // For each branch that is open, the block that skips its arm. For each loop, its start and the blocks that break.
    let (mut skippers, mut loops) = (Vec::new(), Vec::<(usize, Vec<usize>)>::new());
    for item in &scheduled.items {
        let (here, next) = (blocks.len() - 1, blocks.len());
        match item {
            Item::Alu { bundles, .. } => blocks[here].extend(bundles.iter().map(Access::of_bundle)),
            Item::Fetches(fetches) => blocks[here].extend(fetches.iter().map(Access::of_inst)),
            Item::Control(inst) => blocks[here].push(Access::of_inst(inst)),
            Item::Mark(mark) => {
                let sources = match mark {
                    Mark::If => vec![*skippers.push_mut(here)],
                    Mark::Else => vec![std::mem::replace(skippers.last_mut().expect("a branch is open"), here)],
                    Mark::EndIf => vec![skippers.pop().expect("a branch is open"), here],
                    Mark::Loop(carried) => {
                        carried.iter().for_each(|reg| floors[reg.index()] = floors[reg.index()].min(here));
                        // The first block is empty, so that nothing which starts in the loop starts at its header.
                        loops.push((next, Vec::new()));
                        blocks.push(Vec::new());
                        successors.push(vec![next + 1]);
                        vec![here]
                    }
                    Mark::Break => {
                        loops.last_mut().expect("a loop is open").1.push(here);
                        Vec::new()
                    }
                    Mark::EndLoop => {
                        let (start, breaks) = loops.pop().expect("a loop is open");
                        successors[here].push(start);
                        breaks
                    }
                };
                sources.into_iter().for_each(|source| successors[source].push(next));
                blocks.push(Vec::new());
                successors.push(Vec::new());
            }
        }
    }
    for (block, accesses) in blocks.iter().enumerate() {
        for reg in accesses.iter().flat_map(|access| access.reads.iter().chain(&access.writes)) {
            floors[reg.index()] = floors[reg.index()].min(block);
        }
    }
    (blocks, Paths { successors, floors })
}

#[cfg(test)]
mod tests {
    use warpsmith_isa_r600::{Opcode, Processor};

    use super::*;
    use crate::allocate::allocate;
    use crate::code::{Operand, RegData, Run};
    use crate::schedule::schedule;

    const OUTER: Reg = Reg(0);
    const INNER: Reg = Reg(1);

    /// `OUTER` is written, and a loop reads it and then, if it goes on, writes `INNER`. A later run reads that.
    fn check_loop(damage: impl FnOnce(&mut Allocation)) -> Result<(), Fault> {
        let run = |insts: &[Inst], then| Run { insts: insts.to_vec(), then: Some(then) };
        let set = |reg| Inst::alu(Opcode::Mov, &[reg], &[Operand::constant(7)]);
        let test = |reg: Reg| Inst::alu(Opcode::PredSetneInt, &[], &[reg.into(), Operand::ZERO]);
        let leave = [run(&[], Mark::Break), run(&[], Mark::EndIf)];
        let runs = [
            &[run(&[set(OUTER)], Mark::Loop(Vec::new())), run(&[test(OUTER)], Mark::If)][..],
            &leave,
            &[run(&[set(INNER), test(OUTER)], Mark::If), run(&[test(INNER)], Mark::If)],
            &leave,
            &[run(&[], Mark::EndIf), run(&[], Mark::EndLoop)],
        ];
        let code = Code {
            processor: Processor::ALL[0],
            regs: vec![RegData { channel: Some(0), ..RegData::default() }; 2],
            runs: runs.concat(),
            reserved: vec![4 * 9],
            array_words: 0,
            scratch_elements: 0,
        };
        let scheduled = schedule(&code, 8);
        let mut allocation = allocate(&code, &scheduled).unwrap();
        damage(&mut allocation);
        check(&code, &scheduled, &allocation)
    }

    #[test]
    fn a_damaged_allocation_is_found() {
        assert_eq!(check_loop(|_| {}), Ok(()));
        assert_eq!(check_loop(|it| it.gpr_of[1] = it.gpr_of[0]), Err(Fault::ReadsLostRegister(OUTER)));
        assert_eq!(check_loop(|it| it.gpr_of[1] = None), Err(Fault::ReadsLostRegister(INNER)));
        assert_eq!(check_loop(|it| it.gpr_of[1] = Some(9)), Err(Fault::Misplaces(INNER)));
    }
}
