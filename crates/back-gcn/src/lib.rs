//! The back end for AMD's GCN, CDNA and RDNA processors. It writes loadable code objects, with no assembler or linker.
//!
//! `routine.rs` has the steps that one kernel or function goes through, and `docs/amd.md` what they can and cannot do.

mod allocate;
mod budget;
mod code;
mod convention;
mod finish;
mod flow;
mod frame;
mod inputs;
mod kernel;
mod legalize;
mod lower;
mod matchers;
mod object;
mod plan;
mod routine;
mod scratch;
mod uniformity;
mod waiting;

/// The selector and its tables.
#[allow(clippy::all)]
mod generated {
    use warpsmith_codegen::select::{Matcher, Operand};
    use warpsmith_codegen::tables::{Input, Operation, Rule, Step, Tables};
    use warpsmith_ir::{Field, Mode, Op, SpecialRegister, Type, Value};
    use warpsmith_isa_gcn::Opcode;

    use crate::matchers;

    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
}

use warpsmith_base::Diagnostics;
use warpsmith_ir::{Module, Type};
pub use warpsmith_isa_gcn::Processor;
use warpsmith_isa_gcn::{Feature, Opcode};
use warpsmith_opt::Machine;

pub use crate::kernel::Resources;
pub use crate::object::CodeObject;
use crate::plan::Plan;

/// What the optimiser may assume of a processor.
pub fn machine(processor: Processor) -> Machine {
    let fused_types: &[Type] = match processor.has(Feature::Half) {
        true => &[Type::F32, Type::F64, Type::F16, Type::F16x2],
        false => &[Type::F32, Type::F64],
    };
    // With no flat addresses, each access through a pointer that was passed must test where it points.
    Machine {
        vector_bytes: 16,
        has_loose_vectors: true,
        has_triples: Opcode::GlobalLoadB96.exists_on(processor),
        has_calls: processor.has(Feature::FlatAddresses),
        permutes_bytes: Opcode::VPermB32.exists_on(processor),
        fused_types,
    }
}

/// The part of ROCm that will launch the kernels. The two differ in how they print.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runtime {
    Hip,
    OpenCl,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub runtime: Runtime,
    pub processor: Processor,
    /// Whether kernels run with f32 denormals flushed to zero.
    pub flushes_denormals: bool,
    /// Whether to replay each assignment of registers, and panic at a wrong one.
    pub verifies: bool,
}

/// Compiles an optimised module. `None` means that `diagnostics` has an error.
pub fn compile<'a>(module: &'a Module, options: &Options, diagnostics: &mut Diagnostics) -> Option<CodeObject<'a>> {
    let mut report = |error| diagnostics.push(error);
    let (all, formats) = legalize::legalize_all(module, options);
    let plan = Plan::new(module, &all, !formats.is_empty());
    let compile = |legal| routine::compile(module, legal, &plan, options).map_err(&mut report);
    let compiled: Vec<_> = all.iter().map(compile).collect();
    let routines: Vec<_> = compiled.into_iter().collect::<Result<_, ()>>().ok()?;
    let kernels = kernel::describe_all(module, &all, &plan, &routines, options).map_err(&mut report).ok()?;
    CodeObject::new(module, options.processor, routines, kernels, formats).map_err(report).ok()
}
