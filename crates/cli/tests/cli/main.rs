//! Tests of the `warpsmith` command, one module for each subcommand.

mod tablegen;
