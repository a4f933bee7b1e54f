//! What the hardware puts in a wave's registers before its first instruction.

use warpsmith_isa_gcn::{Feature, Operand, UserSgprs};

use super::program::SCRATCH_BASE;
use super::wave::Wave;
use crate::grid::coordinates;
use crate::wave::{UNINITIALISED, UNWRITTEN, first_lanes};

/// The distance between the scratch memories of two waves.
const SCRATCH_STRIDE: u32 = 1 << 26;

impl Wave<'_> {
    pub fn start(&mut self, block: u64) {
        let program = self.program;
        (self.next, self.has_ended, self.signals, self.polls) = (program.entry, false, 0, 0);
        (self.denormals, self.indexed, self.flat_scratch) = (program.descriptor.denormals, 0, 0);
        (self.time, self.rounding) = (0, program.descriptor.rounding);
        self.scratch.clear();
        self.counters.reset();
        self.scalars.fill(UNINITIALISED);
        self.vectors.fill(UNWRITTEN);
        self.start_scalars(coordinates(block, program.grid));

        let first = self.index * program.lanes();
        let threads = program.lanes().min(program.block_threads() - first);
        self.set_scalar(Operand::EXEC, 2, first_lanes(threads));
        let axes = program.descriptor.last_item_id.min(2) as usize + 1;
        for lane in 0..threads {
            let ids = coordinates((first + lane) as u64, program.block).into_iter().take(axes).enumerate();
            if program.processor.has(Feature::PackedIds) {
                self.vectors[0][lane] = ids.map(|(axis, id)| id << (10 * axis)).sum();
            } else {
                ids.for_each(|(axis, id)| self.vectors[axis][lane] = id);
            }
        }
    }

    /// Where this wave's scratch memory is, from [`SCRATCH_BASE`].
    pub fn scratch_offset(&self) -> u32 {
        (self.index as u32 + 1) * SCRATCH_STRIDE
    }

    fn start_scalars(&mut self, group: [u32; 3]) {
        let (program, descriptor) = (self.program, &self.program.descriptor);
        let halves = |value: u64| vec![value as u32, (value >> 32) as u32];
        let user_value = |item| match item {
            // Swizzled, with the lane as its index.
            UserSgprs::PRIVATE_SEGMENT_BUFFER => [halves(SCRATCH_BASE | 1 << 63), vec![u32::MAX, 1 << 23]].concat(),
            UserSgprs::DISPATCH_PTR => halves(program.dispatch_address),
            UserSgprs::KERNARG_SEGMENT_PTR => halves(program.kernarg_address),
            UserSgprs::FLAT_SCRATCH_INIT => halves(SCRATCH_BASE),
            UserSgprs::PRIVATE_SEGMENT_SIZE => vec![program.scratch_bytes],
            _ => halves(0),
        };
        let mut values: Vec<u32> = descriptor.user_sgprs.iter().flat_map(user_value).collect();
        let (count, first) = descriptor.preloaded;
        let argument = |dword: u32| program.global.storage(program.kernarg_address).place(4 * u64::from(dword), 4);
        values.extend((first..first + count).map(|dword| argument(dword).map_or(0, |place| place.get(0, 4) as u32)));
        if count > 0 {
            // Firmware that preloads arguments skips the code that would load them.
            let code = &program.module.code;
            self.next = code.site(code.lines[program.entry].address + 256).unwrap_or(program.entry);
        }
        values.resize(descriptor.user_sgpr_count as usize, UNINITIALISED);
        if program.processor.has(Feature::ArchitectedIds) {
            self.set_scalar(Operand::ttmp(9), 1, group[0].into());
            self.set_scalar(Operand::ttmp(8), 1, (self.index as u64) << 25);
            let z = if descriptor.group_ids[2] { group[2] << 16 } else { 0 };
            self.set_scalar(Operand::ttmp(7), 1, (group[1] & 0xffff | z).into());
        } else {
            values.extend((0..3).filter(|&axis| descriptor.group_ids[axis]).map(|axis| group[axis]));
        }
        let waves = program.block_threads().div_ceil(program.lanes()) as u32;
        values.extend(descriptor.group_info.then_some(u32::from(self.index == 0) << 31 | waves));
        let has_offset = descriptor.uses_scratch && !program.processor.has(Feature::ArchitectedScratch);
        values.extend(has_offset.then_some(self.scratch_offset()));
        self.scalars[..values.len()].copy_from_slice(&values);
    }
}
