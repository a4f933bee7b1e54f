//! The `warpsmith` command. Exit status: 0 fine, 1 the input or its result is wrong, 2 the command line is.

mod compile;
mod completions;
mod console;
mod dependencies;
mod disasm;
#[cfg(target_os = "linux")]
mod exec;
mod input;
mod llc;
mod output;
mod run;
mod shade;
mod tablegen;
mod targets;

use std::ffi::{OsStr, OsString};

use clap::error::{ContextKind, ErrorKind};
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
    /// Run a program with warpsmith in place of NVRTC, libNVVM, nvJitLink, hipRTC and tinygrad's comgr
    #[cfg(target_os = "linux")]
    Exec(exec::Arguments),
    /// Print a script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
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

fn as_text(argument: &OsStr) -> &str {
    argument.to_str().unwrap_or_else(|| refuse_command_line(format!("{} is not valid UTF-8", argument.display())))
}

/// The commands that take the compiler's options.
const COMPILING_COMMANDS: [&str; 3] = ["compile", "run", "shade"];

/// `own` follows `start`, and is what the compiler's parser has left.
fn parse_command(start: Vec<OsString>, own: &[String]) -> Command {
    let respelled = own.iter().cloned().map(dependencies::respell).map(OsString::from);
    let error = match Arguments::try_parse_from(start.into_iter().chain(respelled)) {
        Ok(arguments) => return arguments.command,
        Err(error) => error,
    };
    // Of an unknown option such as `-gencode`, clap would name only the first letter.
    if error.kind() == ErrorKind::UnknownArgument
        && let Some(unknown) = error.get(ContextKind::InvalidArg).map(ToString::to_string)
        && !unknown.starts_with("--")
        && let Some(whole) = own.iter().find(|argument| argument.starts_with(&unknown) && argument.starts_with('-'))
    {
        refuse_command_line(format!("`{whole}` is not a known option"));
    }
    error.exit()
}

/// Takes the whole command line, and gives the exit status.
pub fn main(mut arguments: Vec<OsString>) -> u8 {
    if arguments.first().is_some_and(|program| llc::is_own_name(program)) {
        arguments.insert(1, "llc".into());
    }
    // The compiler's options have their own parser, which the libraries share. The rest are this command's.
    let takes_options = arguments.get(1).is_some_and(|command| COMPILING_COMMANDS.iter().any(|name| command == name));
    let mixed = if takes_options { arguments.split_off(2) } else { Vec::new() };
    let mixed = mixed.iter().map(|argument| as_text(argument));
    let (mut options, own) = warpsmith::Options::parse_known(mixed).unwrap_or_else(|error| refuse_command_line(error));
    options.list_dependencies();
    let command = parse_command(arguments, &own);
    if takes_options && !options.names_target() {
        refuse_command_line("`--target` is needed, such as `--target sm_90`; `warpsmith targets` lists them");
    }
    let outcome = match command {
        Command::Compile(arguments) => compile::main(&arguments, &options),
        Command::Run(arguments) => run::main(&arguments, &options),
        Command::Shade(arguments) => shade::main(&arguments, &options),
        Command::Disasm(arguments) => disasm::main(&arguments),
        #[cfg(target_os = "linux")]
        Command::Exec(arguments) => return exec::main(&arguments).unwrap_or_else(fail),
        Command::Completions { shell } => completions::main(shell, Arguments::command()),
        Command::Targets => targets::main(),
        Command::Llc { args } => llc::main(args),
        Command::Tablegen { args } => tablegen::main(args),
    };
    outcome.map_or_else(fail, |()| 0)
}

fn fail(error: impl std::fmt::Display) -> u8 {
    console::show(&format!("{error}\n"));
    1
}

/// A failure is a finished message.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
