//! Follows the [`Flow`](crate::flow::Flow): EXEC, the masks of waiting lanes, branches, and the copies of phis.
//!
//! Each station becomes two blocks. The first gathers the lanes that wait for it, and the second is its code.

use smallvec::SmallVec;
use warpsmith_ir::{Block, Op, Type, Value};
use warpsmith_isa_gcn::Opcode;

use super::order::Batches;
use super::source::{Source, Word};
use super::{Lowering, Unsupported};
use crate::code::{self, Bank, BlockId, END, Place, Unit};
use crate::flow::Station;
use crate::uniformity::Class;
use crate::waiting::{EXIT, StationId, Waiting};

#[derive(Clone, Copy)]
pub enum Condition {
    None,
    Scc,
    Mask(Source),
}

/// An operation on lane masks, for waves of 32 and of 64.
type MaskOp = [Opcode; 2];
const MOVE: MaskOp = [Opcode::SMovB32, Opcode::SMovB64];
const AND: MaskOp = [Opcode::SAndB32, Opcode::SAndB64];
const AND_NOT: MaskOp = [Opcode::SAndNot1B32, Opcode::SAndNot1B64];
const OR: MaskOp = [Opcode::SOrB32, Opcode::SOrB64];
const SELECT: MaskOp = [Opcode::SCselectB32, Opcode::SCselectB64];
const SAVE_AND: MaskOp = [Opcode::SAndSaveexecB32, Opcode::SAndSaveexecB64];

/// How a block ends: a conditional branch, and where the wave goes otherwise.
type Ending = (Option<(Opcode, StationId)>, StationId);

fn gathering_block(station: StationId) -> BlockId {
    if station == EXIT { END } else { 2 * station as BlockId }
}

fn main_block(station: StationId) -> BlockId {
    gathering_block(station) + 1
}

impl<'a> Lowering<'a> {
    fn station(&self, at: StationId) -> &'a Station {
        &self.uniformity.flow.stations[at]
    }

    pub(super) fn first_block_of(&self, block: Block) -> BlockId {
        gathering_block(self.uniformity.flow.station_of(block))
    }

    pub(super) fn lower_stations(&mut self) -> Result<(), Unsupported> {
        let (body, schedule) = (self.body, self.schedule);
        let mut sources: Vec<SmallVec<[BlockId; 2]>> = vec![SmallVec::new(); self.masks.len()];
        let (mut batches, mut ordered) = (Batches::new(body), Vec::new());
        for at in 0..self.masks.len() {
            let station = self.station(at);
            self.block = station.block;
            let skip = self.gather(at);
            self.end_block(skip.map(|to| (Opcode::SCbranchExecz, gathering_block(to))), main_block(at));
            if station.is_latch {
                let header = self.uniformity.flow.station_of(station.block);
                self.copy_around_loop(station.block);
                self.end_block(None, main_block(header));
                sources[header].push(main_block(at));
                continue;
            }
            let (&terminator, insts) = schedule.insts(station.block).split_last().expect("a block has a terminator");
            batches.order(body, insts, &mut ordered);
            for &value in &ordered {
                match body[value].op {
                    Op::Phi => self.define(value, self.sources[value]),
                    Op::Result if body[body[value].args[0]].op == Op::LoadVector => self.take_element(value),
                    _ => self.lower_value(value)?,
                }
            }
            for &target in station.targets.iter().filter(|&&target| target != EXIT) {
                sources[target].push(main_block(at));
                if !self.station(target).is_latch {
                    self.copy_forward(at, target);
                }
            }
            self.lower_value(terminator)?;
            let (branch, next) = self.leave(at, terminator);
            self.end_block(branch.map(|(opcode, to)| (opcode, gathering_block(to))), gathering_block(next));
        }
        for (at, sources) in sources.into_iter().enumerate() {
            self.code.blocks[main_block(at) as usize].lane_sources = sources;
        }
        // The launch's registers are made ready in the block before the entry's own.
        self.code.blocks[1].lane_sources.push(0);
        Ok(())
    }

    fn end_block(&mut self, branch: Option<(Opcode, BlockId)>, next: BlockId) {
        let start = self.code.blocks.last().map_or(0, |block| block.instructions.end);
        let instructions = start..self.code.instructions.len();
        let lane_sources = SmallVec::new();
        let loop_depth = self.schedule.cfg.loops_around(self.block).take(8).count() as u32;
        self.code.blocks.push(code::Block { instructions, branch, next, lane_sources, loop_depth });
        self.forget_shared_moves();
    }

    fn on_masks(&mut self, op: MaskOp, result: Place, sources: &[Place]) {
        self.code.push(op[self.mask_words() - 1], &[result], sources);
    }

    fn new_mask(&mut self, op: MaskOp, sources: &[Place]) -> Place {
        let mask = Place::Virtual(self.code.create(Bank::Scalar, self.mask_words()), self.mask_words() as u8);
        self.on_masks(op, mask, sources);
        mask
    }

    fn mask_of(&mut self, station: StationId) -> Place {
        if self.masks[station] == Unit::NONE {
            self.masks[station] = self.code.create(Bank::Scalar, self.mask_words());
        }
        Place::Virtual(self.masks[station], self.mask_words() as u8)
    }

    fn set_mask(&mut self, station: StationId, lanes: Place) {
        let mask = self.mask_of(station);
        self.on_masks(MOVE, mask, &[lanes]);
    }

    /// Empties the masks that `after` will read and nothing has set on the way here.
    fn clear_masks(&mut self, before: &Waiting, after: &Waiting) {
        for station in after.beyond(before) {
            if !self.station(station).is_rejoin {
                self.set_mask(station, Place::ZERO);
            }
        }
    }

    fn prepare_arrival(&mut self, waiting: &Waiting, at: StationId) {
        if at != EXIT {
            self.clear_masks(waiting, &self.station(at).arriving);
        }
    }

    /// Turns on the lanes that wait for a station. Gives where to go instead, if there may be none.
    fn gather(&mut self, at: StationId) -> Option<StationId> {
        let (station, mut skip) = (self.station(at), None);
        let others = station.arriving.without(at);
        if self.uniformity.flow.gathers(at) {
            let mask = self.mask_of(at);
            if self.adds_to_exec(at) {
                self.on_masks(OR, Place::EXEC, &[Place::EXEC, mask]);
            } else {
                self.on_masks(MOVE, Place::EXEC, &[mask]);
            }
            if !station.is_rejoin {
                self.prepare_arrival(&others, others.first());
                skip = Some(others.first());
            }
        }
        self.clear_masks(&others, &station.during);
        if let Some(rejoin) = station.saves_on_entry {
            self.set_mask(rejoin, Place::EXEC);
        }
        skip
    }

    /// Whether the lanes that are on when the wave arrives stay on.
    fn adds_to_exec(&self, at: StationId) -> bool {
        at != EXIT && self.station(at).is_jumped_to && !self.station(at).is_rejoin
    }

    fn leave(&mut self, at: StationId, terminator: Value) -> Ending {
        let station = self.station(at);
        let (branch, next) = if station.jumps { self.jump(station, terminator) } else { self.part(station) };
        for target in branch.map(|(_, target)| target).into_iter().chain([next]) {
            self.prepare_arrival(&station.leaving, target);
        }
        (branch, next)
    }

    fn jump(&mut self, station: &Station, terminator: Value) -> Ending {
        if let Some(rejoin) = station.saves_on_leaving {
            self.set_mask(rejoin, Place::EXEC);
        }
        let &[if_true, if_false] = &station.targets[..] else { return (None, station.targets[0]) };
        if let Condition::Mask(mask) = self.condition {
            if self.uniformity.note(terminator).class() == Class::Scalar {
                self.compute(Opcode::SCmpLgU32, &[mask, Source::integer(0)]);
            } else {
                let mask = self.in_bank(Bank::Scalar, mask.used_words());
                self.new_mask(AND, &[mask, Place::EXEC]);
            }
        }
        (Some((Opcode::SCbranchScc1, if_true)), if_false)
    }

    /// Leaves some lanes, or all, to wait.
    fn part(&mut self, station: &Station) -> Ending {
        let (mut unsaved, next) = (station.saves_on_leaving, station.leaving.first());
        let condition = match self.condition {
            _ if station.targets.len() == 1 => None,
            Condition::Mask(mask) => Some(self.in_bank(Bank::Scalar, mask.used_words())),
            _ => Some(self.new_mask(SELECT, &[Place::integer(-1), Place::ZERO])),
        };
        let sides = station.targets.iter().copied().zip([AND, AND_NOT]);
        let onward =
            condition.and(sides.clone().min_by_key(|side| side.0)).filter(|side| side.0 <= station.during.first());
        for (target, op) in sides.filter(|&side| Some(side) != onward && side.0 != EXIT) {
            if !self.station(target).is_rejoin {
                self.park(target, station.during.has(target), condition.map(|condition| (op, condition)));
            }
        }
        let is_fused = onward.is_some_and(|(_, op)| op == AND);
        if let Some(rejoin) = unsaved.take_if(|_| !is_fused) {
            self.set_mask(rejoin, Place::EXEC);
        }
        let (Some((near, op)), Some(condition)) = (onward, condition) else {
            if self.adds_to_exec(next) {
                self.on_masks(MOVE, Place::EXEC, &[Place::ZERO]);
            }
            return (None, next);
        };
        match unsaved.map(|rejoin| self.mask_of(rejoin)) {
            Some(mask) => self.on_masks(SAVE_AND, mask, &[condition]),
            None => self.on_masks(op, Place::EXEC, &[Place::EXEC, condition]),
        }
        ((next != near).then_some((Opcode::SCbranchExecz, next)), near)
    }

    /// Adds to a station's mask the active lanes, or those of them that an operation with a condition leaves.
    fn park(&mut self, target: StationId, has_lanes: bool, choice: Option<(MaskOp, Place)>) {
        let mask = self.mask_of(target);
        match (choice, has_lanes) {
            (None, false) => self.on_masks(MOVE, mask, &[Place::EXEC]),
            (Some((op, condition)), false) => self.on_masks(op, mask, &[Place::EXEC, condition]),
            (_, true) => {
                let lanes = choice.map_or(Place::EXEC, |(op, condition)| self.new_mask(op, &[Place::EXEC, condition]));
                self.on_masks(OR, mask, &[mask, lanes]);
            }
        }
    }

    /// Sets the bits of the active lanes in a mask, and keeps the others.
    pub(super) fn merge_mask(&mut self, mask: Unit, source: Source) {
        let mask = Place::Virtual(mask, self.mask_words() as u8);
        if let Word::Constant(bits) = source.words[0] {
            return self.on_masks(if bits == 0 { AND_NOT } else { OR }, mask, &[mask, Place::EXEC]);
        }
        let new = self.in_bank(Bank::Scalar, source.used_words());
        let active = self.new_mask(AND, &[new, Place::EXEC]);
        self.on_masks(AND_NOT, mask, &[mask, Place::EXEC]);
        self.on_masks(OR, mask, &[mask, active]);
    }

    /// A phi's register, which its first copy makes.
    fn phi_register(&mut self, phi: Value) -> (Bank, Unit) {
        let ty = self.body.ty(phi);
        let is_scalar = ty == Type::I1 || self.uniformity.note(phi).class() == Class::Scalar;
        let bank = if is_scalar { Bank::Scalar } else { Bank::Vector };
        let bits = self.bits_of(ty);
        if let Word::Scalar(unit) | Word::Vector(unit) = self.sources[phi].words[0] {
            return (bank, unit);
        }
        let unit = self.code.create(bank, usize::from(bits).div_ceil(32));
        self.code.register_mut(unit).floor = self.code.blocks.len() as BlockId;
        self.sources[phi] = Source::register(bank, unit, bits);
        (bank, unit)
    }

    /// Copies for a later block's phis. No lane that is here still needs them, so it is harmless that all lanes do it.
    fn copy_forward(&mut self, from: StationId, to: StationId) {
        let (body, cfg, flow) = (self.body, &self.schedule.cfg, &self.uniformity.flow);
        let target = self.station(to).block;
        let phis = self.schedule.phis(body, target);
        if phis.is_empty() {
            return;
        }
        let index = body.edge_index(self.block, target);
        let merges_lanes = flow.gathers(to) && cfg.loop_headed_by(target).is_none();
        for &phi in phis {
            let (bank, unit) = self.phi_register(phi);
            let operand = body.operands(phi)[index];
            if body[operand].op == Op::Undef {
                continue;
            }
            let source = self.unmodified(self.source_in(operand, target));
            if merges_lanes && body.ty(phi) == Type::I1 {
                if let Some(outermost) = flow.loops_left(cfg, from, to).last() {
                    let start = self.first_block_of(cfg.loops[outermost].header);
                    let floor = &mut self.code.register_mut(unit).floor;
                    *floor = start.min(*floor);
                }
                self.merge_mask(unit, source);
            } else {
                self.move_words(bank, unit, source.used_words());
            }
        }
    }

    /// Copies for a header's phis, which may read each other.
    fn copy_around_loop(&mut self, header: Block) {
        let (body, cfg) = (self.body, &self.schedule.cfg);
        let index = body.blocks[header].predecessors.iter().position(|&from| cfg.is_back_edge(from, header));
        let phis = self.schedule.phis(body, header);
        let registers: SmallVec<[(Bank, Unit); 8]> = phis.iter().map(|&phi| self.phi_register(phi)).collect();
        // They were all made at once, on the way into the loop, with nothing between but what only those copies read.
        let own = registers.first().zip(registers.last()).map(|(first, last)| first.1..=last.1.plus(1));
        let mut copies: SmallVec<[(Bank, Unit, Source); 8]> = SmallVec::new();
        for (&phi, &(bank, unit)) in phis.iter().zip(&registers) {
            let operand = body.operands(phi)[index.expect("a loop has a back edge")];
            if body[operand].op == Op::Undef {
                continue;
            }
            let source = self.unmodified(self.source_in(operand, header));
            let saved = self.each_word(source, |this, word| match word {
                Word::Scalar(from) | Word::Vector(from) if own.as_ref().is_some_and(|own| own.contains(&from)) => {
                    let saved = this.code.create(bank, 1);
                    this.move_word(bank, saved, word);
                    Word::of(bank, saved)
                }
                _ => word,
            });
            copies.push((bank, unit, saved));
        }
        for (bank, unit, source) in copies {
            self.move_words(bank, unit, source.used_words());
        }
    }
}
