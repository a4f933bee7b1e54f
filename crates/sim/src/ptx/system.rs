//! The functions that the CUDA driver provides to kernels.

use super::context::{Context, Fault};
use super::declaration::Space;
use crate::libc::{self, Arguments};

/// What a block may print. The hardware's buffer is smaller still.
const PRINTED_BYTES: usize = 64 << 20;

#[derive(Clone, Copy)]
pub enum SystemCall {
    Printf,
    AssertFail,
    Malloc,
    Free,
}

/// One lane's view of memory, and of the arguments that `vprintf` was given.
struct Caller<'r, 'c> {
    context: &'r mut Context<'c>,
    lane: usize,
    next_argument: u64,
}

impl Arguments for Caller<'_, '_> {
    type Error = Fault;

    fn next(&mut self, size: usize) -> Result<u64, Fault> {
        let address = self.next_argument.checked_next_multiple_of(size as u64).unwrap_or(0);
        self.next_argument = address.wrapping_add(size as u64);
        self.context.read(self.lane, Space::Generic, address, size)
    }

    fn next_string(&mut self, limit: usize) -> Result<String, Fault> {
        match self.next(8)? {
            0 => Ok("(null)".to_owned()),
            address => self.string(address, limit),
        }
    }
}

impl Caller<'_, '_> {
    /// The string at `address`, up to its NUL or to `limit` bytes.
    fn string(&mut self, address: u64, limit: usize) -> Result<String, Fault> {
        let mut bytes = Vec::new();
        while bytes.len() < limit {
            match self.context.read(self.lane, Space::Generic, address + bytes.len() as u64, 1)? {
                0 => break,
                byte => bytes.push(byte as u8),
            }
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl SystemCall {
    pub fn from_name(name: &str) -> Option<SystemCall> {
        Some(match name {
            "vprintf" => SystemCall::Printf,
            "__assertfail" => SystemCall::AssertFail,
            "malloc" => SystemCall::Malloc,
            "free" => SystemCall::Free,
            _ => return None,
        })
    }

    pub fn run(self, context: &mut Context, lane: usize, arguments: &[u64]) -> Result<u64, Fault> {
        let heap = || context.program.heap.as_ref().and_then(|heap| heap.lock().ok()).expect("the linker made a heap");
        match (self, arguments) {
            (SystemCall::Printf, &[format, next_argument]) => {
                let mut caller = Caller { context, lane, next_argument };
                let mut text = String::new();
                let format = caller.string(format, usize::MAX)?;
                let taken = libc::printf(&mut text, &format, &mut caller)?;
                if context.block.printed.len() + text.len() > PRINTED_BYTES {
                    return Err(Fault::new(lane, format!("prints more than a block's {} MiB", PRINTED_BYTES >> 20)));
                }
                context.block.printed += &text;
                Ok(taken)
            }
            (SystemCall::AssertFail, &[condition, file, line, function, _]) => {
                let mut caller = Caller { context, lane, next_argument: 0 };
                let mut string = |address| caller.string(address, usize::MAX);
                let (condition, file, function) = (string(condition)?, string(file)?, string(function)?);
                Err(Fault::new(
                    lane,
                    format!("fails the assertion `{condition}` at {file}:{} in {function}", line as u32),
                ))
            }
            (SystemCall::Malloc, &[size]) => Ok(heap().allocate(size).unwrap_or(0)),
            (SystemCall::Free, &[address]) if address == 0 || heap().free(address) => Ok(0),
            (SystemCall::Free, &[_]) => Err(Fault::new(lane, "frees what is not a live allocation")),
            _ => Err(Fault::new(lane, "calls the driver with the wrong number of arguments")),
        }
    }
}
