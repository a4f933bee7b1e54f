//! AMD's GCN, CDNA and RDNA as tables, generated from `td/`. The back end and the simulator both get their facts here.

mod decode;
mod descriptor;
mod encode;
mod format;
pub mod graphics;
pub mod hazards;
mod info;
mod inst;
mod memory;
mod operand;
mod print;
pub mod relocation;
mod wait;

pub use decode::{Decoded, decode};
pub use descriptor::{Descriptor, UserSgprs};
pub use encode::{EncodeError, encode, encode_dual};
use format::{Format, Piece};
pub use info::{Features, Info, OperandInfo};
pub use inst::{Extension, Flags, Inst, Registers, cache};
pub use operand::Operand;
pub use print::{print, print_dual, print_registers};
pub use wait::Wait;

/// The type of the ELF note that holds a code object's metadata.
pub const NT_AMDGPU_METADATA: u32 = 32;

include!(concat!(env!("OUT_DIR"), "/generated.rs"));
