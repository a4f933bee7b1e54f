//! Loads by every lane, checked as one range.

use warpsmith_isa_gcn::{Access, Feature, Inst, Trait, Unit};

use crate::gcn::block::Group;
use crate::gcn::wave::Wave;
use crate::memory::Direction;
use crate::shared::{self, Accessor};
use crate::wave::{Lanes, MOST_LANES};

impl Wave<'_> {
    /// Runs a load of whole, aligned words by every lane, from LDS or from one allocation. Returns whether it did.
    pub fn load_rows(&mut self, inst: &Inst, group: &mut Group) -> bool {
        let program = self.program;
        let info = inst.opcode.info();
        let lanes = self.program.lanes();
        let is_plain =
            info.access == Access::Load && info.dst[0].element.bits() >= 32 && !info.has(Trait::TwoAddresses);
        let is_lenient =
            program.processor.has(Feature::UnalignedAccess) && !program.processor.has(Feature::LdsLimitInM0);
        if !is_plain || !is_lenient || !inst.src[0].is_vgpr() || self.exec().count_ones() as usize != lanes {
            return false;
        }
        let (low, size): (Lanes, _) = (*self.row(inst.src[0]), 4 * usize::from(info.dst[0].dwords));
        let offsets = &low[..lanes];
        let (least, most) = offsets.iter().fold((u32::MAX, 0), |(least, most), &at| (least.min(at), most.max(at)));
        let span = (most - least) as usize + size;
        let (start, place) = match info.unit {
            Unit::Lds => {
                let start = u64::from(program.lds_base) + u64::from(least) + u64::from(inst.offset as u32);
                let Ok(first) = u32::try_from(start) else { return false };
                if start % 4 != 0
                    || group.lds.place(first, span).is_none()
                    || !self.record_reads(offsets, first.wrapping_sub(least), size, group)
                {
                    return false;
                }
                (start, group.lds.place(first, span))
            }
            Unit::Global => {
                let high = if inst.src_dwords(0, program.processor) == 2 {
                    self.row(inst.src[0].plus(1))
                } else {
                    &[0; MOST_LANES]
                };
                if high[..lanes].iter().any(|&word| word != high[0]) {
                    return false;
                }
                let base = self.scalar(inst.src[2], info.src[2].dwords).wrapping_add_signed(inst.offset.into());
                let start = base.wrapping_add(u64::from(high[0]) << 32 | u64::from(least));
                (start, program.global.place(start, span, Direction::Read))
            }
            _ => return false,
        };
        let misaligned = offsets.iter().fold(start as u32, |bits, at| bits | (at - least)) % 4;
        let (Some(place), 0) = (place, misaligned) else { return false };
        for dword in 0..u32::from(info.dst[0].dwords) {
            for (word, at) in self.row_mut(inst.dst[0].plus(dword)).iter_mut().zip(offsets) {
                *word = place.get(((at - least) / 4 + dword) as usize, 4) as u32;
            }
        }
        true
    }

    /// Tells the race checker of each run of neighbouring reads once. Returns whether it passed them all.
    fn record_reads(&self, offsets: &[u32], base: u32, size: usize, group: &mut Group) -> bool {
        let by = Accessor { thread: self.index, site: self.site as u32 };
        let mut record = |start: u32, end: u32| {
            let address = base.wrapping_add(start);
            address.is_multiple_of(4)
                && group.lds.record(address, (end - start) as usize, shared::Access::Read, by).is_ok()
        };
        let (mut start, mut end) = (offsets[0], offsets[0]);
        for &at in offsets {
            if !(start..=end).contains(&at) {
                if !record(start, end) {
                    return false;
                }
                (start, end) = (at, at);
            }
            end = end.max(at + size as u32);
        }
        record(start, end)
    }
}
