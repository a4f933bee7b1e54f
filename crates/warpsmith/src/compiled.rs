//! What a compile gives, or why it failed.

use std::fmt;

/// What a compile gives.
#[derive(Clone, Debug, Default)]
pub struct Compiled {
    /// PTX, or whatever other text the options ask to emit.
    pub text: String,
    /// An AMD code object, in place of the text. It is empty if there is text.
    pub object: Vec<u8>,
    /// Warnings, as they would be shown.
    pub log: String,
    /// The symbol for each of the options' name expressions, in order.
    pub lowered_names: Vec<String>,
    /// The files on disk that were read, after [`Options::list_dependencies`](crate::Options::list_dependencies).
    pub dependencies: Vec<String>,
}

impl Compiled {
    /// What was emitted, as a file would hold it.
    pub fn bytes(&self) -> &[u8] {
        if self.object.is_empty() { self.text.as_bytes() } else { &self.object }
    }
}

/// Whose fault an error is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The source is wrong, unreadable or past a limit, or uses what the target lacks.
    Input,
    /// A fault in the compiler.
    Internal,
}

/// Why a compile failed.
#[derive(Clone, Debug)]
pub struct Error {
    /// Whose fault it is.
    pub kind: ErrorKind,
    /// Every diagnostic, with its file, line, column and source line.
    pub log: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.log.trim_end())
    }
}

impl std::error::Error for Error {}
