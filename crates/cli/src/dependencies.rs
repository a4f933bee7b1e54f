//! Dependency files in make's syntax, under the options that C compilers have for them.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::{Outcome, output, refuse_command_line};

#[derive(Args)]
#[group(id = "dependencies")]
pub struct Arguments {
    /// Also as -MD. Write a rule for make beside the output, with every file that was read
    #[arg(long = "MD", alias = "MMD")]
    is_wanted: bool,
    /// Also as -MF. Where to write the rule; the default is the output's name with `.d`
    #[arg(long = "MF", value_name = "FILE", requires = "is_wanted")]
    file: Option<PathBuf>,
    /// Also as -MT. The rule's target; the default is the output
    #[arg(long = "MT", value_name = "TARGET", requires = "is_wanted")]
    target: Option<String>,
    /// Also as -MP. Add an empty rule for each header, so that make goes on when one is deleted
    #[arg(long = "MP", requires = "is_wanted")]
    has_empty_rules: bool,
}

/// Gives these options the second dash that the parser wants.
pub fn respell(argument: String) -> String {
    match argument.split_at_checked(3) {
        _ if ["-MD", "-MMD", "-MF", "-MT", "-MP"].contains(&&*argument) => format!("-{argument}"),
        Some((name @ ("-MF" | "-MT"), value)) => format!("-{name}={value}"),
        _ => argument,
    }
}

impl Arguments {
    /// Where the rule for `output` goes, if one is wanted.
    pub fn path(&self, output: &Path) -> Option<PathBuf> {
        if self.is_wanted && self.file.is_none() && output::is_standard_stream(output) {
            refuse_command_line("`-MD` needs `-MF` or an output file");
        }
        self.is_wanted.then(|| self.file.clone().unwrap_or_else(|| output.with_extension("d")))
    }

    pub fn write(&self, output: &Path, files: &[String]) -> Outcome {
        let Some(path) = self.path(output) else { return Ok(()) };
        let target = self.target.clone().map_or_else(|| escaped(&output.to_string_lossy()), Ok)?;
        let files = files.iter().map(|file| escaped(file)).collect::<Outcome<Vec<_>>>()?;
        let mut rules = format!("{target}: {}\n", files.join(" \\\n  "));
        rules.extend(files.iter().skip(1).filter(|_| self.has_empty_rules).map(|file| format!("{file}:\n")));
        output::save(&path, &rules)
    }
}

/// A file's name, as a rule has it.
pub fn escaped(name: &str) -> Outcome<String> {
    if name.contains(['\n', '\r']) {
        return Err(format!("error: a rule for make cannot name {name:?}").into());
    }
    Ok(name.replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ").replace(':', "\\:"))
}
