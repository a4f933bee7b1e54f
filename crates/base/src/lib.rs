//! What every stage of the compiler shares: source files, diagnostics, limits and interned names.

mod diagnostic;
mod file;
mod intern;
pub mod limits;
mod source;

pub use diagnostic::{COMMAND_LINE, Diagnostic, Diagnostics, Severity};
pub use file::read_file;
pub use intern::{Interner, Symbol};
pub use source::{FileId, Location, SourceMap, Span, Text};
