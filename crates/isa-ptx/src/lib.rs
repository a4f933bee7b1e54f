//! NVIDIA's PTX as tables, generated from `td/`. The back end and the simulator both get their facts here.

mod features;
mod opcode;

pub use features::Features;
pub use opcode::{Form, Opcode, Slot, UnknownInstruction};

/// The most blocks that a launch has along each axis.
pub const MAX_GRID: [u32; 3] = [i32::MAX as u32, 0xffff, 0xffff];

include!(concat!(env!("OUT_DIR"), "/generated.rs"));
