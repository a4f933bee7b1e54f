//! One kernel launch: its shape, its buffers, its arguments and the result that is expected.
//!
//! A [`Launch`] is read from a launch file, handed to a simulator or to [`cuda`], which update its buffers in
//! place, and then checked and saved. This crate knows no instruction set.

mod buffer;
pub mod cuda;
mod element;
mod file;
mod kernel;
mod local;
mod npy;
mod output;

use std::fmt;

pub use buffer::{Buffer, Expectation};
pub use element::Element;
pub use kernel::Signature;
pub use output::Statistics;

/// A message for the user, complete with its location where it has one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    /// An error that belongs to no line of a file.
    pub fn new(cause: impl fmt::Display) -> Error {
        Error(format!("error: {cause}"))
    }

    pub fn located(diagnostic: &warpsmith_base::Diagnostic, sources: &warpsmith_base::SourceMap) -> Error {
        Error(diagnostic.render(sources).trim_end().to_owned())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

#[derive(Debug, Clone)]
pub struct Launch {
    /// The entry's plain or mangled name. `None` means the module's only kernel.
    pub kernel: Option<String>,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// How many numbers `grid` was written with: OpenCL's work dimension.
    pub dimensions: u32,
    /// Dynamic shared memory for each block.
    pub shared_bytes: u32,
    pub buffers: Vec<Buffer>,
    pub arguments: Vec<Argument>,
}

/// One thread of a module's only kernel, with no arguments.
impl Default for Launch {
    fn default() -> Launch {
        let (buffers, arguments) = Default::default();
        Launch { kernel: None, grid: [1; 3], block: [1; 3], dimensions: 1, shared_bytes: 0, buffers, arguments }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Argument {
    /// A scalar, a pointer or a struct. Its pointers are zero until the buffers have addresses.
    Value { bytes: Vec<u8>, pointers: Vec<Pointer> },
    /// An OpenCL `__local` pointer to this many bytes.
    Local { bytes: u32 },
}

/// The address of `buffers[buffer]` plus `offset`, stored at byte `at` of an argument.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pointer {
    pub at: usize,
    pub buffer: usize,
    pub offset: i64,
}

impl Argument {
    pub fn scalar(bytes: &[u8]) -> Argument {
        Argument::Value { bytes: bytes.to_vec(), pointers: Vec::new() }
    }

    pub fn buffer(buffer: usize, offset: i64) -> Argument {
        Argument::Value { bytes: vec![0; 8], pointers: vec![Pointer { at: 0, buffer, offset }] }
    }

    /// The bytes that the kernel gets, given each buffer's address. A `__local` pointer has none of its own.
    pub fn bytes(&self, addresses: &[u64]) -> Option<Vec<u8>> {
        let Argument::Value { bytes, pointers } = self else { return None };
        let mut bytes = bytes.clone();
        for pointer in pointers {
            let address = addresses[pointer.buffer].wrapping_add_signed(pointer.offset);
            bytes[pointer.at..pointer.at + 8].copy_from_slice(&address.to_le_bytes());
        }
        Some(bytes)
    }
}

impl Launch {
    /// Compares each buffer that has an expectation with it, and returns how many there were.
    pub fn check(&self) -> Result<usize, Error> {
        let faults: Vec<String> = self.buffers.iter().filter_map(Buffer::mismatch).collect();
        if faults.is_empty() {
            Ok(self.buffers.iter().filter(|buffer| buffer.expectation.is_some()).count())
        } else {
            Err(Error::new(faults.join("\nerror: ")))
        }
    }
}
