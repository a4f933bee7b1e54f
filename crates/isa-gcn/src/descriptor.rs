//! The 64 bytes that tell the hardware how to start a kernel.

use std::fmt::Write;

use crate::{Feature, Processor};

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

/// Where a field is in a descriptor: its dword, its first bit there, and its width.
#[derive(Clone, Copy)]
struct Bits(usize, u32, u32);

const GROUP_SEGMENT_SIZE: Bits = Bits(0, 0, 32);
const PRIVATE_SEGMENT_SIZE: Bits = Bits(1, 0, 32);
const KERNARG_SIZE: Bits = Bits(2, 0, 32);
const ENTRY_OFFSET_LOW: Bits = Bits(4, 0, 32);
const ENTRY_OFFSET_HIGH: Bits = Bits(5, 0, 32);

const RSRC3: usize = 11;
const ACCUM_OFFSET: Bits = Bits(RSRC3, 0, 6);

const RSRC1: usize = 12;
const VGPR_BLOCKS: Bits = Bits(RSRC1, 0, 6);
const SGPR_BLOCKS: Bits = Bits(RSRC1, 6, 4);
const ROUNDING: Bits = Bits(RSRC1, 12, 4);
const DENORMALS: Bits = Bits(RSRC1, 16, 4);
const DX10_CLAMP: Bits = Bits(RSRC1, 21, 1);
const IEEE_MODE: Bits = Bits(RSRC1, 23, 1);
const WGP_MODE: Bits = Bits(RSRC1, 29, 1);
const MEMORY_ORDERED: Bits = Bits(RSRC1, 30, 1);
const FORWARD_PROGRESS: Bits = Bits(RSRC1, 31, 1);

const RSRC2: usize = 13;
const USES_SCRATCH: Bits = Bits(RSRC2, 0, 1);
const USER_SGPR_COUNT: Bits = Bits(RSRC2, 1, 5);
const GROUP_IDS: [Bits; 3] = [Bits(RSRC2, 7, 1), Bits(RSRC2, 8, 1), Bits(RSRC2, 9, 1)];
const GROUP_INFO: Bits = Bits(RSRC2, 10, 1);
const LAST_ITEM_ID: Bits = Bits(RSRC2, 11, 2);

const PROPERTIES: usize = 14;
const USER_SGPRS: Bits = Bits(PROPERTIES, 0, 7);
const WAVE32: Bits = Bits(PROPERTIES, 10, 1);
const USES_DYNAMIC_STACK: Bits = Bits(PROPERTIES, 11, 1);
const PRELOAD_LENGTH: Bits = Bits(PROPERTIES, 16, 7);
const PRELOAD_OFFSET: Bits = Bits(PROPERTIES, 23, 9);

/// SGPRs are given out in blocks of this many, and the AGPRs start at a multiple of this many VGPRs.
const SGPR_BLOCK: u32 = 8;
const ACCUM_BLOCK: u32 = 4;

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
        let ieee_mode = !processor.has(Feature::FixedNanModes);
        Descriptor { denormals: 15, ieee_mode, wave32, ..Descriptor::default() }
    }

    /// Where the AGPRs start in the file that they share with the VGPRs.
    fn accum_offset(&self) -> u32 {
        self.vgprs.max(1).next_multiple_of(ACCUM_BLOCK)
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
        let is_rdna = processor.has(Feature::Gfx10);
        let sgprs = self.sgprs + Descriptor::special_sgprs(processor);
        let fields = [
            (GROUP_SEGMENT_SIZE, self.lds_bytes),
            (PRIVATE_SEGMENT_SIZE, self.scratch_bytes),
            (KERNARG_SIZE, self.kernarg_bytes),
            (ENTRY_OFFSET_LOW, self.entry_offset as u32),
            (ENTRY_OFFSET_HIGH, (self.entry_offset >> 32) as u32),
            (ACCUM_OFFSET, if processor.has(Feature::Agprs) { blocks(self.vgprs, ACCUM_BLOCK) } else { 0 }),
            (VGPR_BLOCKS, blocks(self.vector_registers(), processor.vgpr_block())),
            (SGPR_BLOCKS, if is_rdna { 0 } else { blocks(sgprs, SGPR_BLOCK) }),
            (ROUNDING, self.rounding),
            (DENORMALS, self.denormals),
            (DX10_CLAMP, (!processor.has(Feature::FixedNanModes)).into()),
            (IEEE_MODE, self.ieee_mode.into()),
            (WGP_MODE, self.wgp_mode.into()),
            (MEMORY_ORDERED, is_rdna.into()),
            (FORWARD_PROGRESS, is_rdna.into()),
            (USES_SCRATCH, self.uses_scratch.into()),
            (USER_SGPR_COUNT, self.user_sgpr_count),
            (GROUP_IDS[0], self.group_ids[0].into()),
            (GROUP_IDS[1], self.group_ids[1].into()),
            (GROUP_IDS[2], self.group_ids[2].into()),
            (GROUP_INFO, self.group_info.into()),
            (LAST_ITEM_ID, self.last_item_id),
            (USER_SGPRS, self.user_sgprs.bits().into()),
            (WAVE32, self.wave32.into()),
            (USES_DYNAMIC_STACK, self.uses_dynamic_stack.into()),
            (PRELOAD_LENGTH, self.preloaded.0),
            (PRELOAD_OFFSET, self.preloaded.1),
        ];
        let mut words = [0u32; Descriptor::BYTES / 4];
        for (Bits(word, at, _), value) in fields {
            words[word] |= value << at;
        }
        std::array::from_fn(|index| words[index / 4].to_le_bytes()[index % 4])
    }

    /// Reads a descriptor. The counts of registers are of all that the kernel may name.
    pub fn from_bytes(bytes: &[u8; Descriptor::BYTES], processor: Processor) -> Descriptor {
        let field =
            |Bits(word, at, width)| u32::from_le_bytes(bytes.as_chunks().0[word]) >> at & u32::MAX >> (32 - width);
        let flag = |bits| field(bits) == 1;
        let vector_registers = (field(VGPR_BLOCKS) + 1) * processor.vgpr_block();
        let most_vgprs = if processor.has(Feature::Agprs) { (field(ACCUM_OFFSET) + 1) * ACCUM_BLOCK } else { 256 };
        let vgprs = vector_registers.min(most_vgprs);
        // Which special registers a kernel uses is not said, but VCC is the one that comes last.
        let sgprs = if processor.has(Feature::Gfx10) { u32::MAX } else { (field(SGPR_BLOCKS) + 1) * SGPR_BLOCK };
        Descriptor {
            lds_bytes: field(GROUP_SEGMENT_SIZE),
            scratch_bytes: field(PRIVATE_SEGMENT_SIZE),
            kernarg_bytes: field(KERNARG_SIZE),
            entry_offset: i64::from(field(ENTRY_OFFSET_LOW)) | i64::from(field(ENTRY_OFFSET_HIGH)) << 32,
            vgprs,
            agprs: (vector_registers - vgprs).min(processor.agprs()),
            sgprs: sgprs.min(processor.sgprs()),
            user_sgprs: UserSgprs::from_bits_truncate(field(USER_SGPRS) as u16),
            user_sgpr_count: field(USER_SGPR_COUNT),
            preloaded: (field(PRELOAD_LENGTH), field(PRELOAD_OFFSET)),
            group_ids: GROUP_IDS.map(flag),
            group_info: flag(GROUP_INFO),
            last_item_id: field(LAST_ITEM_ID),
            uses_scratch: flag(USES_SCRATCH),
            uses_dynamic_stack: flag(USES_DYNAMIC_STACK),
            rounding: field(ROUNDING),
            denormals: field(DENORMALS),
            ieee_mode: flag(IEEE_MODE),
            wave32: flag(WAVE32),
            wgp_mode: flag(WGP_MODE),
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
            (!processor.has(Feature::FixedNanModes), "ieee_mode", self.ieee_mode.into()),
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
