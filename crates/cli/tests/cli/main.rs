//! Tests of the `warpsmith` command.

mod builds;
mod compile;
#[cfg(target_os = "linux")]
mod exec;
#[cfg(target_os = "linux")]
mod limits;
mod llvm;
mod shade;
mod support;
mod tablegen;
