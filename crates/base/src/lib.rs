//! What every stage of the compiler shares: source files, diagnostics, limits, interned names and dominators.

pub mod conventions;
mod diagnostic;
mod dominators;
mod file;
mod intern;
pub mod limits;
mod source;

pub use diagnostic::{COMMAND_LINE, Diagnostic, Diagnostics, Severity};
pub use dominators::{DominatorTree, GraphNode};
pub use file::read_file;
pub use intern::{Interner, Symbol};
pub use source::{FileId, Location, SourceMap, Span, Text};
