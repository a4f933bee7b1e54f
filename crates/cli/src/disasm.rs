//! `warpsmith disasm`: prints code for an AMD target as assembly text.

use std::path::PathBuf;

use clap::Args;
use warpsmith::sim::Binary;

use crate::{Outcome, input, output};

#[derive(Args)]
pub struct Arguments {
    /// An AMD code object (.hsaco, .o), an R600 ELF file (.o), or AMD IL tokens (.il)
    file: PathBuf,
}

pub fn main(arguments: &Arguments) -> Outcome {
    let binary = Binary::parse(&arguments.file.display().to_string(), &input::bytes(&arguments.file)?)?;
    output::print(binary.disassemble())
}
