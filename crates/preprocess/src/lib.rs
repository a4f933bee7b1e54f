//! The C and C++ lexer and preprocessor: text in, one flat list of tokens out.

mod host;
mod token;

pub use host::{BuiltinHeader, Files, Input, Language, Output};
pub use token::{Token, TokenFlags, TokenKind, names, starting_interner};
