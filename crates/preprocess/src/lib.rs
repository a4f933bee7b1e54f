//! The C and C++ lexer and preprocessor: text in, one flat list of tokens out.
//!
//! It is built for large headers of which little is used: a macro's body is lexed when it is first expanded,
//! skipped groups are never lexed, and a guarded header is opened once.

mod condition;
mod directive;
mod expand;
mod host;
mod include;
mod lexer;
pub mod literal;
mod macros;
mod pragma;
mod preamble;
mod preprocessor;
mod scan;
mod stream;
mod token;

pub use host::{BuiltinHeader, Files, Input, Language, Output, Stamp};
pub use preamble::Preambles;
pub use preprocessor::preprocess;
pub use stream::{print, tokenize};
pub use token::{Token, TokenFlags, TokenKind, names, starting_interner};
