//! The R600 family's shaders, which `gfx600` shares, and the faults that its simulator must find.

mod faults;
mod shaders;

use warpsmith::{Options, Program};

/// The object, or the log of errors.
fn compile(name: &str, source: &str, target: &str, level: &str) -> Result<Vec<u8>, String> {
    let options = Options::parse(["--target", target, level, "--verify-ir"]).unwrap();
    Program::new(name, source).compile(&options).map(|compiled| compiled.object).map_err(|error| error.log)
}
