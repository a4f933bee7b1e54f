//! Checks an assignment of registers by running the code on symbols, with the calling convention and early clobbers.

use fixedbitset::FixedBitSet;
use warpsmith_codegen::replay::{Cells, Paths};
use warpsmith_isa_gcn::Operand;

use super::BANKS;
use super::coalesce::Groups;
use super::liveness::clobbers_early;
use crate::code::{Bank, BlockId, Code, Instruction, OPERANDS, RESULTS, Role, Unit};
use crate::convention;

/// No bank has more physical registers.
const MOST_CELLS: usize = 512;

#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    ReadsLostUnit {
        instruction: usize,
        unit: usize,
    },
    /// What the launch or a call has left in a register, or what is there for the next call, is overwritten.
    LosesFixedRegister {
        instruction: usize,
        register: usize,
    },
}

/// Checks physical registers, given for each virtual one.
pub fn check_places(code: &Code, places: &[Operand]) -> Result<(), Fault> {
    let cell = |unit: Unit| places[code.owner(unit)].plus(code.offset_of(unit)).index() as usize;
    BANKS.into_iter().try_for_each(|bank| Replay::new(code, bank, true, &cell).run())
}

/// Checks groups, as if each had registers of its own. A group that is spilled shares one home.
pub fn check_groups(code: &Code, groups: &Groups, bank: Bank) -> Result<(), Fault> {
    Replay::new(code, bank, false, &|unit| groups.slot(code, unit).index()).run()
}

struct Replay<'a> {
    code: &'a Code,
    bank: Bank,
    /// Whether cells are physical registers, which instructions may also name outright.
    is_physical: bool,
    cell_of: &'a dyn Fn(Unit) -> usize,
    /// The cells written since the block's start or its last call, and those that are set for its next call or end.
    overwritten: FixedBitSet,
    promised: FixedBitSet,
}

impl<'a> Replay<'a> {
    fn new(code: &'a Code, bank: Bank, is_physical: bool, cell_of: &'a dyn Fn(Unit) -> usize) -> Replay<'a> {
        let cells = if is_physical { MOST_CELLS } else { code.unit_count() };
        let [overwritten, promised] = [cells; 2].map(FixedBitSet::with_capacity);
        Replay { code, bank, is_physical, cell_of, overwritten, promised }
    }

    fn run(mut self) -> Result<(), Fault> {
        let paths = Paths { successors: self.successors(), floors: self.floors() };
        let cell_of = self.cell_of;
        paths.replay(self.promised.len(), &|unit| cell_of(Unit(unit as u32)), |block, cells| {
            self.overwritten.clear();
            self.promised.clear();
            self.code.blocks[block].instructions.clone().try_for_each(|index| self.step(index, cells))
        })
    }

    /// Lanes carry vector registers from block to block, and the wave carries scalar ones.
    fn successors(&self) -> Vec<Vec<usize>> {
        let mut successors = vec![Vec::new(); self.code.blocks.len()];
        for (id, block) in self.code.blocks.iter().enumerate() {
            match self.bank {
                Bank::Scalar => successors[id].extend(block.targets().map(|target| target as usize)),
                Bank::Vector => block.lane_sources.iter().for_each(|&source| successors[source as usize].push(id)),
            }
        }
        successors
    }

    fn floors(&self) -> Vec<usize> {
        let stated = |unit: u32| self.code.register(Unit(unit)).floor;
        let mut floors: Vec<BlockId> = (0..self.code.unit_count() as u32).map(stated).collect();
        for (id, block) in (0..).zip(&self.code.blocks) {
            for instruction in &self.code.instructions[block.instructions.clone()] {
                instruction.units_in(0..OPERANDS).for_each(|unit| floors[unit] = floors[unit].min(id));
            }
        }
        floors.into_iter().map(|floor| floor as usize).collect()
    }

    fn cell(&self, unit: usize) -> Option<usize> {
        let unit = Unit(unit as u32);
        (self.code.register(unit).bank == self.bank).then(|| (self.cell_of)(unit))
    }

    fn step(&mut self, index: usize, cells: &mut Cells) -> Result<(), Fault> {
        let instruction = &self.code.instructions[index];
        let loses = |register: usize| Fault::LosesFixedRegister { instruction: index, register };
        let is_early = clobbers_early(instruction, self.code);
        for slot in RESULTS..OPERANDS {
            let is_hit = |unit: usize| instruction.units_of(0).any(|result| self.cell(result) == self.cell(unit));
            let is_lost = |&unit: &usize| {
                cells.is_lost(unit)
                    || is_early && !instruction.is_tied(slot) && self.cell(unit).is_some() && is_hit(unit)
            };
            if let Some(unit) = instruction.units_of(slot).find(is_lost) {
                return Err(Fault::ReadsLostUnit { instruction: index, unit });
            }
        }
        let (incoming, width) = (instruction.inst.src[0], instruction.widths[0]);
        let incoming = self.fixed_cells(incoming, if instruction.role == Role::FromFixed { width } else { 0 });
        if let Some(cell) = incoming.clone().find(|&cell| self.overwritten[cell]) {
            return Err(loses(cell));
        }
        for (offset, unit) in instruction.units_in(0..RESULTS).enumerate() {
            let Some(cell) = self.cell(unit) else { continue };
            let copied = (instruction.role == Role::Copy).then(|| instruction.units[RESULTS].index() + offset);
            // A move onto itself changes nothing.
            if copied.and_then(|source| self.cell(source)) != Some(cell) {
                if self.promised[cell] {
                    return Err(loses(cell));
                }
                cells.overwrite(cell);
                self.overwritten.set(cell, incoming.clone().nth(offset) != Some(cell));
            }
            cells.hold(unit);
        }
        self.write_fixed(instruction, cells);
        Ok(())
    }

    fn write_fixed(&mut self, Instruction { inst, role, widths, .. }: &Instruction, cells: &mut Cells) {
        if *role == Role::Call {
            for cell in self.fixed_cells(self.bank.register(0), u8::MAX) {
                if !convention::is_preserved(self.bank.register(cell as u32)) {
                    cells.overwrite(cell);
                }
            }
            self.overwritten.clear();
            self.promised.clear();
        } else if widths[0] == 0 {
            for cell in self.fixed_cells(inst.dst[0], inst.dst_dwords(0, self.code.processor)) {
                cells.overwrite(cell);
                self.promised.set(cell, *role == Role::ToFixed);
            }
        }
    }

    /// Those of so many registers from `first` on, if they are of this bank.
    fn fixed_cells(&self, first: Operand, count: u8) -> std::ops::Range<usize> {
        let is_in_bank = if self.bank == Bank::Vector { first.is_vgpr() } else { first.is_scalar_register() };
        let start = first.index() as usize;
        if self.is_physical && is_in_bank { start..start + usize::from(count) } else { 0..0 }
    }
}

impl Instruction {
    fn units_in(&self, slots: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
        slots.flat_map(|slot| self.units_of(slot))
    }
}

#[cfg(test)]
mod tests {
    use warpsmith_isa_gcn::{Opcode, Processor};

    use super::*;
    use crate::code::{Block, END, Place};

    /// `a` is written, and a loop reads it and then writes `b`.
    fn check_loop(role_of_b: Role, places: [u32; 2]) -> Result<(), Fault> {
        let mut code = Code::empty_kernel(Processor::ALL[0]);
        let [a, b] = [(); 2].map(|()| Place::Virtual(code.create(Bank::Scalar, 1), 1));
        code.push(Opcode::SMovB32, &[a], &[Place::ZERO]);
        code.push(Opcode::SMovB32, &[b], &[a]).role = role_of_b;
        let block = |instructions, branch, next| Block {
            instructions,
            branch,
            next,
            lane_sources: [][..].into(),
            loop_depth: 0,
        };
        code.blocks = vec![block(0..1, None, 1), block(1..2, Some((Opcode::SCbranchScc1, 1)), END)];
        check_places(&code, &places.map(Operand::sgpr))
    }

    #[test]
    fn a_value_that_is_lost_around_a_loop_is_found() {
        assert_eq!(check_loop(Role::Plain, [0, 1]), Ok(()));
        assert_eq!(check_loop(Role::Copy, [0, 0]), Ok(()));
        assert_eq!(check_loop(Role::Plain, [0, 0]), Err(Fault::ReadsLostUnit { instruction: 1, unit: 0 }));
    }
}
