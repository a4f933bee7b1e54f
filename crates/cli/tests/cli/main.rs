//! Tests of the `warpsmith` command.

mod compile;
mod tablegen;
