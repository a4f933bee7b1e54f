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
        let cause = if is_standard_stream(file) {
            "standard input has no name to tell its language: pass `-x`".to_owned()
        } else {
            format!("the name {} tells no language: use a known extension such as .cu, or pass `-x`", file.display())
        };
        return Err(Error::new(cause).into());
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

/// Code for a target.
pub struct Code {
    /// What messages should call it.
    pub name: String,
    pub bytes: Vec<u8>,
    /// Those that were read for it.
    pub files: Vec<PathBuf>,
}

/// Reads code for the options' target, or compiles it.
pub fn code(file: &Path, options: &Options) -> Outcome<Code> {
    let (name, target) = (file.display().to_string(), options.target());
    let Some(extension) = compiled_extension(file, options) else {
        let compiled = compile_to_run(file, options)?;
        let name = if target.is_ptx() { name + " (as PTX)" } else { name };
        let files = compiled.dependencies.iter().map(PathBuf::from).collect();
        return Ok(Code { name, bytes: compiled.bytes().into(), files });
    };
    if target.is_ptx() != (extension == "ptx") {
        return Err(Error::new(format!("{name} is not code for {}", target.name())).into());
    }
    let bytes = if target.is_ptx() { Program::read(file)?.text().into() } else { bytes(file)? };
    Ok(Code { name, bytes, files: vec![file.to_owned()] })
}
