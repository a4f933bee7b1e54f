//! NVIDIA's PTX as tables, generated from `td/`. The back end and the simulator both get their facts here.

mod features;
mod opcode;

pub use features::Features;
pub use opcode::{Form, Opcode, Slot, UnknownInstruction};

/// The most blocks that a launch has along each axis.
pub const MAX_GRID: [u32; 3] = [i32::MAX as u32, 0xffff, 0xffff];

/// The most threads that a block has along z.
pub const MAX_BLOCK_DEPTH: u32 = 64;

/// The most bytes of parameters that a kernel has, and the most before PTX 8.1 and `sm_70`.
pub const MAX_PARAMETER_BYTES: u64 = 32764;
pub const MAX_EARLY_PARAMETER_BYTES: u64 = 4352;

include!(concat!(env!("OUT_DIR"), "/generated.rs"));
