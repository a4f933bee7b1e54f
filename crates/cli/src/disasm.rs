//! `warpsmith disasm`: prints code for an AMD target as assembly text.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use warpsmith::launch::Error;
use warpsmith::sim::Binary;

use crate::Outcome;

#[derive(Args)]
pub struct Arguments {
    /// An AMD code object (.hsaco, .o), an R600 ELF file (.o), or AMD IL tokens (.il)
    file: PathBuf,
}

pub fn read(file: &Path) -> Result<Binary, Error> {
    let name = file.display().to_string();
    let bytes = std::fs::read(file).map_err(|cause| Error::new(format!("cannot read {name}: {cause}")))?;
    Binary::parse(&name, &bytes)
}

pub fn main(arguments: &Arguments) -> Outcome {
    match std::io::stdout().write_all(read(&arguments.file)?.disassemble().as_bytes()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Error::new(format!("cannot write: {cause}")).into()),
        _ => Ok(()),
    }
}
