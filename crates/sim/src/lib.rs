//! Runs GPU code on the CPU, and checks it while it runs.
//!
//! A simulator reads the file that a compiler emitted, never that compiler's IR. Only the modules named after one
//! know an instruction set: memory, atomics, race checking, the grid driver, floats and the C library serve any.

pub mod amdil;
mod atomic;
mod binary;
mod float;
mod flow;
pub mod gcn;
pub mod graphics;
mod grid;
mod libc;
mod memory;
pub mod ptx;
pub mod r600;
mod shared;
mod terascale;
mod wave;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

pub use binary::Binary;
pub use warpsmith_launch::Error;

#[derive(Debug, Clone)]
pub struct Options {
    /// How many warp instructions may run without any block finishing.
    pub instruction_budget: u64,
    /// Host threads to spread the blocks over.
    pub threads: NonZeroUsize,
    /// Counts the blocks that have finished, for another thread to read.
    pub finished_blocks: Option<Arc<AtomicU64>>,
}

impl Options {
    pub const DEFAULT_INSTRUCTION_BUDGET: u64 = 100_000_000;

    /// Blocks whose results depend on their order take turns on one thread, so that those results repeat.
    fn for_blocks(&self, depend_on_order: bool) -> Options {
        Options { threads: if depend_on_order { NonZeroUsize::MIN } else { self.threads }, ..self.clone() }
    }
}

impl Default for Options {
    fn default() -> Options {
        let threads = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Options { instruction_budget: Options::DEFAULT_INSTRUCTION_BUDGET, threads, finished_blocks: None }
    }
}

/// What a launch did, beside changing its buffers.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// Instructions executed, counted once for each warp.
    pub instructions: u64,
    /// What the kernel printed, block by block.
    pub printed: String,
    /// Why it stopped early, if it did.
    pub fault: Option<Error>,
}
