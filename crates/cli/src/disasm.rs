//! `warpsmith disasm`: prints code for an AMD target as assembly text.

use std::path::{Path, PathBuf};

use clap::Args;
use warpsmith::launch::Error;
use warpsmith::sim::Binary;

use crate::{Outcome, output};

#[derive(Args)]
pub struct Arguments {
    /// An AMD code object (.hsaco, .o), an R600 ELF file (.o), or AMD IL tokens (.il)
    file: PathBuf,
}

pub fn read(file: &Path) -> Result<Vec<u8>, Error> {
    warpsmith_base::read_file(file).map_err(|cause| Error::new(format!("cannot read {}: {cause}", file.display())))
}

pub fn main(arguments: &Arguments) -> Outcome {
    let binary = Binary::parse(&arguments.file.display().to_string(), &read(&arguments.file)?)?;
    output::write_text("-".as_ref(), &binary.disassemble())
}
