//! The C++ front end.

mod options;

pub use options::{Dialect, ExecutionSpace, FloatOptions, MacroOption, Options, Standard};
