//! The back end for AMD's R600 to Cayman. It writes the ELF files that Mesa takes from LLVM.
//!
//! `function.rs` has the steps that one function goes through, and `docs/r600.md` what they can and cannot do.

mod allocate;
mod code;
mod emit;
mod function;
mod lower;
mod matchers;
mod object;
mod replay;
mod schedule;
mod spill;

/// The selector and its tables.
#[allow(clippy::all)]
mod generated {
    use warpsmith_codegen::select::{Matcher, Operand};
    use warpsmith_codegen::tables::{Input, Operation, Rule, Step, Tables};
    use warpsmith_ir::{Field, Mode, Op, SpecialRegister, Type, Value};
    use warpsmith_isa_r600::Opcode;

    use crate::matchers;

    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
}

use warpsmith_base::Diagnostics;
use warpsmith_codegen::words::Data;
pub use warpsmith_codegen::words::MACHINE;
use warpsmith_ir::{Function, Module};
pub use warpsmith_isa_r600::{Feature, Processor};

pub use crate::object::Object;

/// Compiles what an optimised module exports. `None` means that `diagnostics` has an error.
/// `verifies` has each allocation of registers checked.
pub fn compile<'a>(
    module: &'a Module,
    processor: Processor,
    verifies: bool,
    diagnostics: &mut Diagnostics,
) -> Option<Object<'a>> {
    let mut report = |error| diagnostics.push(error);
    let data = Data::new(module, processor.name()).map_err(&mut report).ok()?;
    let is_wanted = |it: &&Function| it.is_defined() && (it.attributes.is_kernel || it.linkage.is_exported());
    let compile = |function| function::compile(module, function, &data, processor, verifies).map_err(&mut report);
    let compiled: Vec<_> = module.functions.values().filter(is_wanted).map(compile).collect();
    Some(Object { module, processor, functions: compiled.into_iter().collect::<Result<_, ()>>().ok()?, data })
}
