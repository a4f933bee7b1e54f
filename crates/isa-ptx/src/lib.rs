//! NVIDIA's PTX as tables, generated from `td/`. The back end and the simulator both get their facts here.

mod features;
mod opcode;

pub use features::Features;
pub use opcode::{Form, Opcode, Slot, UnknownInstruction};

include!(concat!(env!("OUT_DIR"), "/generated.rs"));
