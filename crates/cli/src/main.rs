//! The `warpsmith` command. Exit status: 0 fine, 1 the input or its result is wrong, 2 the command line is.

mod output;
mod run;
mod tablegen;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A GPU kernel compiler
#[derive(Parser)]
#[command(name = "warpsmith", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a kernel, on the CPU with checks or on a GPU
    Run(run::Options),
    /// Evaluate a TableGen description, with the options of llvm-tblgen
    #[command(disable_help_flag = true)]
    Tablegen {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
}

fn main() -> ExitCode {
    match Arguments::parse().command {
        Command::Run(options) => run::main(&options),
        Command::Tablegen { args } => tablegen::main(args),
    }
}
