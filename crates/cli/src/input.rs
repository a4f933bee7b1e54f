//! Input files: source, which is compiled, and code that has been.

use std::path::{Path, PathBuf};

use warpsmith::launch::Error;
use warpsmith::{Compiled, Emit, Language, Options, Program};

use crate::output::is_standard_stream;
use crate::{Outcome, console, refuse_command_line};

pub const MODULE_EXTENSION: &str = "wsm";

pub fn is_module(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == MODULE_EXTENSION)
}

pub fn bytes(file: &Path) -> Result<Vec<u8>, Error> {
    warpsmith_base::read_file(file).map_err(|cause| Error::new(format!("cannot read {}: {cause}", file.display())))
}

pub fn compile(file: &Path, options: &Options) -> Outcome<Compiled> {
    if Language::of_file(file).is_none() && !options.names_language() && !is_module(file) {
        let name = file.display();
        return Err(format!(
            "error: the name {name} tells no language: use a known extension such as .cu, or pass `-x`"
        )
        .into());
    }
    link(file, &[], options)
}

fn read(file: &Path) -> Outcome<Program> {
    // Under this name, quoted includes are looked for in the current folder.
    Ok(if is_standard_stream(file) { Program::read("/dev/stdin")?.renamed("<stdin>") } else { Program::read(file)? })
}

pub fn link(first: &Path, others: &[PathBuf], options: &Options) -> Outcome<Compiled> {
    let mut program = read(first)?;
    for other in others {
        program.link(read(other)?);
    }
    Ok(program.compile(options)?)
}

/// The extension of a file that is not source.
fn compiled_extension<'a>(file: &'a Path, options: &Options) -> Option<&'a str> {
    let extension = file.extension()?.to_str().filter(|_| !options.names_language());
    extension.filter(|extension| ["ptx", "hsaco", "o", "il"].contains(extension))
}

fn compile_to_run(file: &Path, options: &Options) -> Outcome<Compiled> {
    let is_text = options.target().is_ptx() && options.emit() == Emit::Assembly;
    if options.emit() != Emit::Object && !is_text {
        refuse_command_line("what this `--emit` gives cannot be run");
    }
    compile(file, options).inspect(|compiled| console::show(&compiled.log))
}

/// Reads code for the options' target, or compiles it. Gives it with what messages should call it.
pub fn code(file: &Path, options: &Options) -> Outcome<(String, Vec<u8>)> {
    let (name, is_ptx) = (file.display().to_string(), options.target().is_ptx());
    Ok(match compiled_extension(file, options) {
        Some("ptx") if is_ptx => (name, Program::read(file)?.text().into()),
        Some(extension) if is_ptx || extension == "ptx" => {
            return Err(Error::new(format!("{name} is not code for this target")).into());
        }
        Some(_) => (name, bytes(file)?),
        None => (if is_ptx { name + " (as PTX)" } else { name }, compile_to_run(file, options)?.bytes().into()),
    })
}
