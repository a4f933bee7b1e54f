//! Tests of the `warpsmith` command.

mod builds;
mod compile;
#[cfg(target_os = "linux")]
mod exec;
mod llvm;
mod shade;
mod tablegen;
