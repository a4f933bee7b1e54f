//! AMD's R600, R700, Evergreen and Cayman as tables, generated from `td/`. The back end and the simulator both get
//! their facts here.
//!
//! A [`Program`] is a list of [`Control`] instructions. Some start a clause: of [`Fetch`]es, or of [`Bundle`]s of up
//! to five [`Alu`] instructions that read their sources together and then write together.

pub mod abi;
mod alu;
mod check;
mod decode;
mod encode;
pub mod ports;
mod print;
mod program;

pub use alu::{Alu, Bundle, Origin, Source, TRANS};
pub use check::{Breach, Stack};
pub use program::{Control, Fetch, Lock, Program, Swizzle};

include!(concat!(env!("OUT_DIR"), "/generated.rs"));

/// The GPRs that a thread can have. The four above them are shared between clauses.
pub const GPRS: u32 = 124;
/// The most words of 64 bits in an ALU clause.
pub const CLAUSE_WORDS: usize = 128;
pub const MOST_BLOCK_THREADS: u32 = 1024;
pub const LDS_BYTES: u32 = 32 << 10;

/// A set of features, with a bit for each in the order of [`Feature::ALL`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Features(pub u128);

impl Processor {
    pub fn has(self, feature: Feature) -> bool {
        self.features().0 >> feature as u32 & 1 == 1
    }

    pub fn supports(self, opcode: Opcode) -> bool {
        opcode.number(self.generation()).is_some() && opcode.needs().0 & !self.features().0 == 0
    }
}

impl Opcode {
    #[inline]
    pub fn number(self, generation: Generation) -> Option<u32> {
        self.numbers()[generation as usize].map(u32::from)
    }

    #[inline]
    pub fn unit(self, generation: Generation) -> Unit {
        match generation {
            Generation::R600 => self.unit_on_r600(),
            Generation::R700 => self.unit_on_r700(),
            Generation::Evergreen => self.unit_on_vliw5(),
            Generation::Cayman => self.unit_on_vliw4(),
        }
    }
}
