//! Instructions that move values between the lanes of a wave.

use warpsmith_isa_gcn::{Element, Extension, Inst, Opcode, Trait};

use super::wave::{Wave, not_simulated};
use crate::wave::{MOST_LANES, Step, lanes_of};

/// The lane that DPP `control` makes `lane` read, which may be none. An error if there is no such control.
fn dpp_source(control: u16, lane: usize, lanes: usize) -> Step<Option<usize>> {
    let (row, column, count) = (lane & !15, lane & 15, usize::from(control & 15));
    Ok(match control {
        0..=0xff => Some(lane & !3 | usize::from(control >> (2 * (lane & 3)) & 3)),
        0x101..=0x10f => (column + count < 16).then_some(lane + count),
        0x111..=0x11f => column.checked_sub(count).map(|column| row + column),
        0x121..0x130 => Some(row + (column + 16 - count) % 16),
        0x130 if lanes == 64 => (lane < 63).then_some(lane + 1),
        0x134 if lanes == 64 => Some((lane + 1) % 64),
        0x138 if lanes == 64 => lane.checked_sub(1),
        0x13c if lanes == 64 => Some((lane + 63) % 64),
        0x140 => Some(lane ^ 15),
        0x141 => Some(lane ^ 7),
        0x142 if lanes == 64 => row.checked_sub(1),
        0x143 if lanes == 64 => (lane >= 32).then_some(31),
        0x150..0x160 => Some(row + count),
        0x160..0x170 if lanes == 32 => Some(lane ^ count),
        _ => return not_simulated(),
    })
}

impl Wave<'_> {
    /// Moves the first source's `values` between lanes, and takes out of `active` those that are to write nothing.
    #[inline]
    pub fn apply_dpp(&self, inst: &Inst, values: &mut [u64], active: &mut u64) -> Step {
        let Extension::Dpp { control, row_mask, bank_mask, bound_ctrl, fetch_inactive } = inst.extension else {
            return Ok(());
        };
        let (exec, old) = (self.exec(), values.to_vec());
        for lane in lanes_of(exec) {
            let source =
                dpp_source(control, lane, old.len())?.filter(|source| fetch_inactive || exec >> source & 1 == 1);
            values[lane] = source.map_or(0, |source| old[source]);
            let is_enabled = row_mask >> (lane / 16) & 1 == 1 && bank_mask >> (lane / 4 % 4) & 1 == 1;
            if !is_enabled || (source.is_none() && !bound_ctrl) {
                *active &= !(1 << lane);
            }
        }
        Ok(())
    }

    /// Runs a vector instruction that is not one operation on each lane.
    pub fn across_lanes(&mut self, inst: &Inst) -> Step {
        let (info, exec, last) = (inst.opcode.info(), self.exec(), self.program.lanes() - 1);
        let [a, b, c] = [0, 1, 2].map(|index| self.uniform(inst, index, Element::B32));
        match inst.opcode {
            _ if info.has(Trait::Mfma) || info.has(Trait::Wmma) => return self.multiply_matrices(inst),
            _ if inst.extension != Extension::None => return not_simulated(),
            Opcode::VNop => {}
            Opcode::VReadfirstlaneB32 => {
                self.set_scalar(inst.dst[0], 1, self.lane(inst.src[0], 1, lanes_of(exec).next().unwrap_or(0)));
            }
            Opcode::VReadlaneB32 => self.set_scalar(inst.dst[0], 1, self.lane(inst.src[0], 1, b as usize & last)),
            Opcode::VWritelaneB32 => self.row_mut(inst.dst[0])[b as usize & last] = a as u32,
            Opcode::VSwapB32 => {
                let (first, second) = (*self.row(inst.dst[0]), *self.row(inst.src[0]));
                lanes_of(exec).for_each(|lane| self.row_mut(inst.dst[0])[lane] = second[lane]);
                lanes_of(exec).for_each(|lane| self.row_mut(inst.src[0])[lane] = first[lane]);
            }
            Opcode::VPermlane16B32 | Opcode::VPermlanex16B32 => {
                let (values, selectors) = (*self.row(inst.src[0]), c << 32 | b);
                let (fetch_inactive, bound_ctrl) = (inst.op_sel & 1 != 0, inst.op_sel & 2 != 0);
                let crossing = if inst.opcode == Opcode::VPermlanex16B32 { 16 } else { 0 };
                for lane in lanes_of(exec) {
                    let source = (lane & !15 ^ crossing) + (selectors >> (4 * (lane & 15)) & 15) as usize;
                    let is_valid = fetch_inactive || exec >> source & 1 == 1;
                    if is_valid || bound_ctrl {
                        self.row_mut(inst.dst[0])[lane] = if is_valid { values[source] } else { 0 };
                    }
                }
            }
            _ => return not_simulated(),
        }
        Ok(())
    }

    /// Runs an instruction that uses the LDS's crossbar. An inactive lane gives 0.
    pub fn crossbar(&mut self, inst: &Inst) -> Step {
        let exec = self.exec();
        let lanes = self.program.lanes();
        let offset = inst.offset as usize;
        let (first, mut results) = (self.row(inst.src[0]), [0; MOST_LANES]);
        let values = if inst.opcode == Opcode::DsSwizzleB32 { first } else { self.row(inst.src[1]) };
        for lane in lanes_of(exec) {
            let addressed = (first[lane] as usize + offset) / 4 % lanes;
            let (from, to) = match inst.opcode {
                Opcode::DsPermuteB32 => (lane, addressed),
                Opcode::DsBpermuteB32 => (addressed, lane),
                _ if offset >= 0xc000 => return not_simulated(),
                _ if offset >= 0x8000 => (lane & !3 | offset >> (2 * (lane & 3)) & 3, lane),
                _ => (lane & 32 | ((lane & offset | offset >> 5) ^ offset >> 10) & 31, lane),
            };
            results[to] = if exec >> from & 1 == 1 { values[from] } else { 0 };
        }
        lanes_of(exec).for_each(|lane| self.row_mut(inst.dst[0])[lane] = results[lane]);
        Ok(())
    }
}
