//! Tests of the `warpsmith` command.

mod compile;
mod llvm;
mod shade;
mod tablegen;
