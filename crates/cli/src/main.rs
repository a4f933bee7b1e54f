//! The `warpsmith` command. Exit status: 0 fine, 1 the input or its result is wrong, 2 the command line is.

mod compile;
mod disasm;
mod llc;
mod output;
mod run;
mod shade;
mod tablegen;
mod targets;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

/// A GPU kernel compiler
#[derive(Parser)]
#[command(name = "warpsmith", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compile source files
    #[command(after_help = warpsmith::option_help())]
    Compile(compile::Arguments),
    /// Run a kernel from a source or a compiled file, on the CPU with checks or on a GPU
    #[command(after_help = warpsmith::option_help())]
    Run(run::Arguments),
    /// Run a pixel shader over an image on the CPU, and write a PNG file
    #[command(after_help = warpsmith::option_help())]
    Shade(shade::Arguments),
    /// Print code for an AMD target as assembly text
    Disasm(disasm::Arguments),
    /// List the processors and their features
    Targets,
    /// Compile LLVM IR, with the options of llc. A link to this program that is named `llc` does the same
    #[command(disable_help_flag = true)]
    Llc {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
    /// Evaluate a TableGen description, with the options of llvm-tblgen
    #[command(disable_help_flag = true)]
    Tablegen {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
}

/// Ends the process with status 2.
fn refuse_command_line(cause: impl std::fmt::Display) -> ! {
    clap::Error::raw(ErrorKind::InvalidValue, format!("{cause}\n")).with_cmd(&Arguments::command()).exit()
}

fn main() -> ExitCode {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if arguments.first().is_some_and(|program| llc::is_own_name(program)) {
        arguments.insert(1, "llc".into());
    }
    // The compiler's options have their own parser, which the libraries share. The rest are this command's.
    let takes_options =
        arguments.get(1).is_some_and(|command| command == "compile" || command == "run" || command == "shade");
    let mixed = if takes_options { arguments.split_off(2) } else { Vec::new() };
    let mixed = mixed.iter().map(|argument| {
        argument.to_str().unwrap_or_else(|| refuse_command_line(format!("{} is not valid UTF-8", argument.display())))
    });
    let (options, own) = warpsmith::Options::parse_known(mixed).unwrap_or_else(|error| refuse_command_line(error));
    let command = Arguments::parse_from(arguments.into_iter().chain(own.into_iter().map(OsString::from))).command;
    if takes_options && !options.names_target() {
        refuse_command_line("`--target` is needed, such as `--target sm_90`; `warpsmith targets` lists them");
    }
    let outcome = match command {
        Command::Compile(arguments) => compile::main(&arguments, &options),
        Command::Run(arguments) => run::main(&arguments, &options),
        Command::Shade(arguments) => shade::main(&arguments, &options),
        Command::Disasm(arguments) => disasm::main(&arguments),
        Command::Targets => targets::main(),
        Command::Llc { args } => llc::main(args),
        Command::Tablegen { args } => return tablegen::main(args),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// A failure is a finished message.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
