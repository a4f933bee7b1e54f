//! The 64 bytes that tell the hardware how to start a kernel.

use std::fmt::Write;

use crate::{Feature, Generation, Processor};

bitflags::bitflags! {
    /// What a kernel asks to find in its first SGPRs, in this order.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct UserSgprs: u16 {
        const PRIVATE_SEGMENT_BUFFER = 1;
        const DISPATCH_PTR = 2;
        const QUEUE_PTR = 4;
        const KERNARG_SEGMENT_PTR = 8;
        const DISPATCH_ID = 16;
        const FLAT_SCRATCH_INIT = 32;
        const PRIVATE_SEGMENT_SIZE = 64;
    }
}

impl UserSgprs {
    pub fn dwords(self) -> u32 {
        let dwords = |item| match item {
            UserSgprs::PRIVATE_SEGMENT_BUFFER => 4,
            UserSgprs::PRIVATE_SEGMENT_SIZE => 1,
            _ => 2,
        };
        self.iter().map(dwords).sum()
    }

    /// The SGPR in which `item`, one of these, starts.
    pub fn position(self, item: UserSgprs) -> u32 {
        UserSgprs::from_bits_truncate(self.bits() & (item.bits() - 1)).dwords()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Descriptor {
    pub lds_bytes: u32,
    /// For each lane.
    pub scratch_bytes: u32,
    pub kernarg_bytes: u32,
    /// From the descriptor to the first instruction.
    pub entry_offset: i64,
    /// How many of each are used. The bytes hold these rounded up, and on RDNA hold no count of SGPRs.
    pub vgprs: u32,
    pub agprs: u32,
    /// Without VCC and the other special registers, for which room is always left.
    pub sgprs: u32,
    pub user_sgprs: UserSgprs,
    /// At least `user_sgprs.dwords()`. The work-group ids follow this many, and then the wave's scratch offset.
    pub user_sgpr_count: u32,
    /// How many dwords of the arguments follow the user SGPRs, and from which dword on.
    pub preloaded: (u32, u32),
    pub group_ids: [bool; 3],
    pub group_info: bool,
    /// 0, 1 or 2: the last dimension for which a work-item id is wanted.
    pub last_item_id: u32,
    pub uses_scratch: bool,
    pub uses_dynamic_stack: bool,
    /// Bits 0 and 1 are for f32, and the next two for f16 and f64.
    pub rounding: u32,
    /// Likewise; 3 keeps denormals and 0 flushes them.
    pub denormals: u32,
    /// Minimum and maximum quiet signalling NaNs, and `omod` is ignored. RDNA4 has no such mode.
    pub ieee_mode: bool,
    pub wave32: bool,
    /// A work-group may spread over both compute units of an RDNA work-group processor.
    pub wgp_mode: bool,
}

impl Descriptor {
    pub const BYTES: usize = 64;

    /// The usual modes, and no resources.
    pub fn new(processor: Processor) -> Descriptor {
        let wave32 = processor.wave_size() == 32;
        let ieee_mode = processor.generation() != Generation::Rdna4;
        Descriptor { denormals: 15, ieee_mode, wave32, ..Descriptor::default() }
    }

    /// Where the AGPRs start in the file that they share with the VGPRs.
    fn accum_offset(&self) -> u32 {
        self.vgprs.max(1).next_multiple_of(4)
    }

    /// The VGPRs and AGPRs together.
    pub fn vector_registers(&self) -> u32 {
        if self.agprs == 0 { self.vgprs } else { self.accum_offset() + self.agprs }
    }

    /// The SGPRs that are set aside after those that a kernel names, as assemblers count them.
    pub fn special_sgprs(processor: Processor) -> u32 {
        if processor.has(Feature::Agprs) { 6 } else { 4 }
    }

    pub fn to_bytes(&self, processor: Processor) -> [u8; Descriptor::BYTES] {
        let blocks = |count: u32, block: u32| count.max(1).div_ceil(block) - 1;
        let (bit, is_rdna) = (|flag: bool, at: u32| u32::from(flag) << at, processor.has(Feature::Gfx10));
        let sgpr_blocks = if is_rdna { 0 } else { blocks(self.sgprs + Descriptor::special_sgprs(processor), 8) };
        let rsrc1 = blocks(self.vector_registers(), processor.vgpr_block())
            | sgpr_blocks << 6
            | self.rounding << 12
            | self.denormals << 16
            | bit(processor.generation() != Generation::Rdna4, 21)
            | bit(self.ieee_mode, 23)
            | bit(self.wgp_mode, 29)
            | bit(is_rdna, 30)
            | bit(is_rdna, 31);
        let [x, y, z] = self.group_ids;
        let ids = bit(x, 7) | bit(y, 8) | bit(z, 9) | bit(self.group_info, 10) | self.last_item_id << 11;
        let mut words = [0; 16];
        words[..3].copy_from_slice(&[self.lds_bytes, self.scratch_bytes, self.kernarg_bytes]);
        words[4..6].copy_from_slice(&[self.entry_offset as u32, (self.entry_offset >> 32) as u32]);
        words[11] = if processor.has(Feature::Agprs) { self.accum_offset() / 4 - 1 } else { 0 };
        words[12] = rsrc1;
        words[13] = bit(self.uses_scratch, 0) | self.user_sgpr_count << 1 | ids;
        words[14] = u32::from(self.user_sgprs.bits()) | bit(self.wave32, 10) | bit(self.uses_dynamic_stack, 11);
        words[14] |= (self.preloaded.0 | self.preloaded.1 << 7) << 16;
        std::array::from_fn(|index| words[index / 4].to_le_bytes()[index % 4])
    }

    /// Reads a descriptor. The counts of registers are of all that the kernel may name.
    pub fn from_bytes(bytes: &[u8; Descriptor::BYTES], processor: Processor) -> Descriptor {
        let word = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
        let field = |index, at: u32, width: u32| word(index) >> at & ((1 << width) - 1);
        let flag = |index, at| field(index, at, 1) == 1;
        let vector_registers = (field(12, 0, 6) + 1) * processor.vgpr_block();
        let vgprs = if processor.has(Feature::Agprs) { (field(11, 0, 6) + 1) * 4 } else { 256 }.min(vector_registers);
        // Which special registers a kernel uses is not said, but VCC is the one that comes last.
        let sgprs = if processor.has(Feature::Gfx10) { u32::MAX } else { (field(12, 6, 4) + 1) * 8 };
        Descriptor {
            lds_bytes: word(0),
            scratch_bytes: word(1),
            kernarg_bytes: word(2),
            entry_offset: i64::from(word(4)) | i64::from(word(5)) << 32,
            vgprs,
            agprs: (vector_registers - vgprs).min(processor.agprs()),
            sgprs: sgprs.min(processor.sgprs()),
            user_sgprs: UserSgprs::from_bits_truncate(word(14) as u16),
            user_sgpr_count: field(13, 1, 5),
            preloaded: (field(14, 16, 7), field(14, 23, 9)),
            group_ids: [7, 8, 9].map(|at| flag(13, at)),
            group_info: flag(13, 10),
            last_item_id: field(13, 11, 2),
            uses_scratch: flag(13, 0),
            uses_dynamic_stack: flag(14, 11),
            rounding: field(12, 12, 4),
            denormals: field(12, 16, 4),
            ieee_mode: flag(12, 23),
            wave32: flag(14, 10),
            wgp_mode: flag(12, 29),
        }
    }

    /// Appends the `.amdhsa_kernel` block from which an assembler makes the same bytes for the kernel `name`.
    pub fn directives(&self, name: &str, processor: Processor, out: &mut String) {
        let (is_rdna, is_cdna) = (processor.has(Feature::Gfx10), processor.has(Feature::Agprs));
        let architected = processor.has(Feature::ArchitectedScratch);
        let user = |item| u32::from(self.user_sgprs.contains(item));
        let has_flat_init = processor.has(Feature::FlatAddresses) && !architected;
        let lines = [
            (true, "group_segment_fixed_size", self.lds_bytes),
            (true, "private_segment_fixed_size", self.scratch_bytes),
            (true, "kernarg_size", self.kernarg_bytes),
            (true, "user_sgpr_count", self.user_sgpr_count),
            (!architected, "user_sgpr_private_segment_buffer", user(UserSgprs::PRIVATE_SEGMENT_BUFFER)),
            (true, "user_sgpr_dispatch_ptr", user(UserSgprs::DISPATCH_PTR)),
            (true, "user_sgpr_queue_ptr", user(UserSgprs::QUEUE_PTR)),
            (true, "user_sgpr_kernarg_segment_ptr", user(UserSgprs::KERNARG_SEGMENT_PTR)),
            (true, "user_sgpr_dispatch_id", user(UserSgprs::DISPATCH_ID)),
            (has_flat_init, "user_sgpr_flat_scratch_init", user(UserSgprs::FLAT_SCRATCH_INIT)),
            (self.preloaded.0 != 0, "user_sgpr_kernarg_preload_length", self.preloaded.0),
            (self.preloaded.0 != 0, "user_sgpr_kernarg_preload_offset", self.preloaded.1),
            (true, "user_sgpr_private_segment_size", user(UserSgprs::PRIVATE_SEGMENT_SIZE)),
            (is_rdna, "wavefront_size32", self.wave32.into()),
            (true, "uses_dynamic_stack", self.uses_dynamic_stack.into()),
            (architected, "enable_private_segment", self.uses_scratch.into()),
            (!architected, "system_sgpr_private_segment_wavefront_offset", self.uses_scratch.into()),
            (true, "system_sgpr_workgroup_id_x", self.group_ids[0].into()),
            (true, "system_sgpr_workgroup_id_y", self.group_ids[1].into()),
            (true, "system_sgpr_workgroup_id_z", self.group_ids[2].into()),
            (true, "system_sgpr_workgroup_info", self.group_info.into()),
            (true, "system_vgpr_workitem_id", self.last_item_id),
            (true, "next_free_vgpr", self.vector_registers().max(1)),
            (true, "next_free_sgpr", self.sgprs),
            (is_cdna, "accum_offset", self.accum_offset()),
            (true, "float_round_mode_32", self.rounding & 3),
            (true, "float_round_mode_16_64", self.rounding >> 2),
            (true, "float_denorm_mode_32", self.denormals & 3),
            (true, "float_denorm_mode_16_64", self.denormals >> 2),
            (processor.generation() != Generation::Rdna4, "ieee_mode", self.ieee_mode.into()),
            (is_rdna, "workgroup_processor_mode", self.wgp_mode.into()),
            (is_rdna, "memory_ordered", 1),
            (is_rdna, "forward_progress", 1),
        ];
        out.extend(["\t.amdhsa_kernel ", name, "\n"]);
        for (_, directive, value) in lines.into_iter().filter(|&(applies, ..)| applies) {
            writeln!(out, "\t\t.amdhsa_{directive} {value}").expect("a string takes any text");
        }
        out.push_str("\t.end_amdhsa_kernel\n");
    }
}
