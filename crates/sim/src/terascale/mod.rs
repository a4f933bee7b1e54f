//! What the simulators of the R600 family and of AMD IL share, since the GPUs that took IL are of that family.

pub mod arithmetic;
mod block;
mod masks;
mod memory;

pub use block::{Block, Group, Stop, TURNS, Wave};
pub use masks::Masks;
pub use memory::{SmallMemory, write_sizes};
