//! `warpsmith completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, Command};
use clap_complete::Shell;
use warpsmith::Target;

use crate::{COMPILING_COMMANDS, Outcome, output};

pub fn main(shell: Shell, mut command: Command) -> Outcome {
    for name in COMPILING_COMMANDS {
        command = command.mut_subcommand(name, |command| command.args(compiler_options()));
    }
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "warpsmith", &mut script);
    output::print(script)
}

/// The compiler's options have their own parser, so this one is told of them only here.
fn compiler_options() -> impl Iterator<Item = Arg> {
    warpsmith::option_names().filter_map(|(name, takes_value, help)| {
        let option = Arg::new(name).help(help).action(if takes_value { ArgAction::Set } else { ArgAction::SetTrue });
        match (name.strip_prefix("--"), name[1..].parse::<char>()) {
            (Some(long @ "target"), _) => {
                Some(option.long(long).value_parser(PossibleValuesParser::new(Target::all().map(Target::name))))
            }
            (Some(long), _) => Some(option.long(long)),
            (None, letter) => Some(option.short(letter.ok()?)),
        }
    })
}
