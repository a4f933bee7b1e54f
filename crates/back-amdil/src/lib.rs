//! The back end for AMD IL. Each kernel becomes one compute program, and a stream holds them one after another.

mod kernel;
mod lifetimes;
mod lower;
mod memory;

/// The selector and its tables.
#[allow(clippy::all)]
mod generated {
    use warpsmith_codegen::select::{Matcher, Operand};
    use warpsmith_codegen::tables::{Input, Operation, Rule, Step, Tables};
    use warpsmith_codegen::words as matchers;
    use warpsmith_ir::{Field, Mode, Op, SpecialRegister, Value};
    use warpsmith_isa_amdil::Opcode;

    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
}

use warpsmith_base::Diagnostics;
use warpsmith_codegen::words::Data;
pub use warpsmith_codegen::words::MACHINE;
use warpsmith_ir::Module;
use warpsmith_isa_amdil::Item;
pub use warpsmith_isa_amdil::abi::WAVE_LANES;

/// The target's name.
pub const NAME: &str = "amdil";

pub struct Stream(Vec<Item>);

impl Stream {
    pub fn to_text(&self) -> String {
        warpsmith_isa_amdil::print(&self.0)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        warpsmith_isa_amdil::encode(&self.0).into_iter().flat_map(u32::to_le_bytes).collect()
    }
}

/// Compiles the kernels of an optimised module. `None` means that `diagnostics` has an error.
pub fn compile(module: &Module, diagnostics: &mut Diagnostics) -> Option<Stream> {
    let mut report = |error| diagnostics.push(error);
    let data = Data::new(module, NAME).map_err(&mut report).ok()?;
    let kernels = module.functions.values().filter(|function| function.attributes.is_kernel && function.is_defined());
    let programs: Vec<_> = kernels.map(|kernel| kernel::compile(module, kernel, &data).map_err(&mut report)).collect();
    Some(Stream(programs.into_iter().collect::<Result<Vec<_>, ()>>().ok()?.into_iter().flatten().collect()))
}
