//! Runs a bundle: all its sources are read, and then all its results are written.

use warpsmith_isa_r600::{Alu, Bundle, Lock, Opcode, Origin, Source, Space, TRANS, Unit, Use};

use super::arithmetic::{self, Operands};
use super::wave::Wave;
use crate::terascale::Group;
use crate::terascale::arithmetic::SIGN;
use crate::wave::{Lanes, MOST_LANES, Step, in_lane, lanes_of, mask_where, write_lanes};

impl Wave<'_> {
    /// Gives whether the bundle has a barrier.
    pub fn run_bundle(&mut self, bundle: &Bundle, locks: &[Lock; 2], group: &mut Group) -> Step<bool> {
        let (mut operands, mut masks) = ([[[0; MOST_LANES]; 3]; 5], [0; 5]);
        for (slot, alu) in bundle.instructions() {
            let allowed =
                alu.predicate.map_or(u64::MAX, |wanted| if wanted { self.predicate } else { !self.predicate });
            masks[slot] = self.masks.active & allowed;
            for (index, source) in alu.used_sources().iter().enumerate() {
                self.read(source, (bundle, locks), masks[slot], &mut operands[slot][index])?;
            }
        }
        if bundle.instructions().any(|(_, alu)| alu.used_sources().iter().any(|it| it.origin == Origin::LdsQueue)) {
            self.lds_queue.pop_front();
        }
        let (generation, mut has_barrier) = (self.context.processor.generation(), false);
        for (slot, alu) in bundle.instructions() {
            let (own, mask) = (&operands[slot], masks[slot]);
            if alu.opcode.in_space() == Space::Lds {
                self.access_lds(alu.opcode, own, mask, group)?;
                continue;
            }
            let mut result = match alu.opcode {
                Opcode::Mbcnt32hiInt => lanes_below(own, 32),
                Opcode::Mbcnt32loAccumPrevInt => {
                    let is_paired =
                        matches!(bundle.slots.get(slot + 1), Some(Some(next)) if next.opcode == Opcode::Mbcnt32hiInt);
                    let low = lanes_below(own, 0);
                    let high = is_paired.then(|| lanes_below(&operands[slot + 1], 32));
                    std::array::from_fn(|lane| low[lane] + high.map_or(0, |high| high[lane]))
                }
                opcode if opcode.unit(generation) == Unit::Reduction => arithmetic::reduce(opcode, &operands, slot),
                opcode => arithmetic::compute(opcode, self.context.processor, own, self.lanes),
            };
            arithmetic::finish(alu, &mut result[..self.lanes]);
            has_barrier |= alu.opcode == Opcode::GroupBarrier;
            self.apply(alu, &result, mask)?;
            write_lanes(&mut self.previous[slot], &result, mask);
        }
        Ok(has_barrier)
    }

    fn read(&self, source: &Source, (bundle, locks): (&Bundle, &[Lock; 2]), mask: u64, to: &mut Lanes) -> Step {
        let channel = usize::from(source.channel);
        match source.origin {
            Origin::Gpr(gpr) if source.is_relative => {
                for lane in lanes_of(mask) {
                    to[lane] = self.registers[self.indexed(gpr, channel, lane)?][lane];
                }
            }
            Origin::Gpr(gpr) => *to = self.registers[4 * usize::from(gpr) + channel],
            Origin::Cached { lock, index } => {
                let Lock { buffer, line, .. } = locks[usize::from(lock)];
                let offset = 16 * (Lock::LINE as usize * usize::from(line) + usize::from(index)) + 4 * channel;
                let bytes = self.context.constants.get(offset..).and_then(<[u8]>::first_chunk).filter(|_| buffer == 0);
                to.fill(bytes.map_or(0, |&bytes| u32::from_le_bytes(bytes)));
            }
            Origin::LdsQueue => *to = *self.lds_queue.front().expect("the clause was checked"),
            Origin::WaveId => to.fill(self.index as u32),
            Origin::EngineId => to.fill(0),
            Origin::Inline(bits) => to.fill(bits),
            Origin::Literal => to.fill(bundle.literals[channel]),
            Origin::PreviousVector => *to = self.previous[channel],
            Origin::PreviousScalar => *to = self.previous[TRANS],
        }
        if source.is_absolute || source.is_negated {
            let (cleared, flipped) = (SIGN * u32::from(source.is_absolute), SIGN * u32::from(source.is_negated));
            to.iter_mut().for_each(|bits| *bits = *bits & !cleared ^ flipped);
        }
        Ok(())
    }

    /// The register that a relative operand names in one lane.
    fn indexed(&self, gpr: u8, channel: usize, lane: usize) -> Step<usize> {
        let gpr = self.index_register[lane].wrapping_add(gpr.into());
        let register = Some(4 * gpr as usize + channel).filter(|&register| register < self.registers.len());
        in_lane(lane, register.ok_or_else(|| format!("out-of-bounds access: an index leads to T{}", gpr as i32)))
    }

    fn apply(&mut self, alu: &Alu, result: &Lanes, mask: u64) -> Step {
        let channel = usize::from(alu.channel);
        match alu.opcode.purpose() {
            // Its result is zero where the relation holds.
            Use::Predicates => {
                let holds = mask_where(mask, |lane| result[lane] == 0);
                if alu.updates_predicate {
                    self.predicate = self.predicate & !mask | holds;
                }
                if alu.updates_mask {
                    self.next_active = self.next_active & !mask | holds;
                }
            }
            Use::Kills => self.killed |= mask_where(mask, |lane| result[lane] != 0),
            _ if alu.opcode == Opcode::MovaInt => write_lanes(&mut self.index_register, result, mask),
            _ => {}
        }
        if alu.writes && alu.is_relative {
            for lane in lanes_of(mask) {
                let register = self.indexed(alu.gpr, channel, lane)?;
                self.registers[register][lane] = result[lane];
            }
        } else if alu.writes {
            write_lanes(&mut self.registers[4 * usize::from(alu.gpr) + channel], result, mask);
        }
        Ok(())
    }
}

/// For each lane, how many set bits of a mask's half, which starts at lane `first`, are below it.
fn lanes_below(operands: &Operands, first: u32) -> Lanes {
    std::array::from_fn(|lane| (u64::from(operands[0][lane]) << first & ((1 << lane) - 1)).count_ones())
}
