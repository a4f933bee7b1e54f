//! The back end for AMD's CDNA and RDNA processors. It writes loadable code objects, with no assembler or linker.
//!
//! `kernel.rs` has the steps that one kernel goes through, and `docs/amd.md` what they can and cannot do.

mod allocate;
mod code;
mod finish;
mod flow;
mod kernel;
mod legalize;
mod lower;
mod matchers;
mod object;
mod scratch;
mod uniformity;

/// The selector and its tables.
#[allow(clippy::all, dead_code, reason = "no step names `NoHook`")]
mod generated {
    use warpsmith_codegen::select::{Matcher, Operand};
    use warpsmith_codegen::tables::{Input, Operation, Rule, Step, Tables};
    use warpsmith_ir::{Field, Mode, Op, SpecialRegister, Type, Value};
    use warpsmith_isa_gcn::Opcode;

    use crate::matchers;

    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
}

use warpsmith_base::{Diagnostics, Span};
use warpsmith_ir::{Module, Type};
use warpsmith_isa_gcn::Feature;
pub use warpsmith_isa_gcn::Processor;
use warpsmith_opt::Machine;

pub use crate::kernel::Resources;
pub use crate::object::CodeObject;

/// What the optimiser may assume of every processor that [`supports`] accepts.
pub const MACHINE: Machine =
    Machine { vector_bytes: 16, has_calls: false, fused_types: &[Type::F32, Type::F64, Type::F16, Type::F16x2] };

/// Whether there is code generation for a processor. Southern Islands has none.
pub fn supports(processor: Processor) -> bool {
    processor.has(Feature::Gfx9)
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub processor: Processor,
    /// Whether kernels run with f32 denormals flushed to zero.
    pub flushes_denormals: bool,
}

/// Compiles the kernels of an optimised module. `None` means that `diagnostics` has an error.
pub fn compile<'a>(module: &'a Module, options: &Options, diagnostics: &mut Diagnostics) -> Option<CodeObject<'a>> {
    if !supports(options.processor) {
        let first = module.functions.values().next().map_or(Span::NONE, |function| function.span);
        diagnostics.error(first, format!("there is no code generation for {}", options.processor.name()));
        return None;
    }
    let kernels = module.functions.values().filter(|function| function.attributes.is_kernel && function.is_defined());
    let mut report = |error| diagnostics.push(error);
    let compiled: Vec<_> =
        kernels.map(|kernel| kernel::compile(module, kernel, options).map_err(&mut report)).collect();
    let kernels = compiled.into_iter().collect::<Result<_, ()>>().ok()?;
    CodeObject::new(module, options.processor, kernels).map_err(report).ok()
}
