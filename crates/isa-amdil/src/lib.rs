//! AMD IL as tables, generated from `td/`. The back end and the simulator both get their facts here.
//!
//! A stream is a list of [`Item`]s. Decoding one and encoding it again gives the same tokens.

pub mod abi;
mod instruction;
mod print;
mod stream;

pub use instruction::{Instruction, Operand};
pub use print::print;
pub use stream::{Item, decode, encode};

include!(concat!(env!("OUT_DIR"), "/generated.rs"));
