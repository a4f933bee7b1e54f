//! The way from the IR of one kernel or function to its instructions.

use warpsmith_base::Diagnostic;
use warpsmith_codegen::unsupported;
use warpsmith_ir::{Function, FunctionId, Module};
use warpsmith_isa_gcn::{Opcode, Processor};

use crate::allocate::{Usage, allocate};
use crate::finish::{Listing, finish};
use crate::lower::{Interface, Unsupported, lower};
use crate::plan::{Legal, Plan};
use crate::{Options, budget, frame};

pub struct Routine<'a> {
    pub id: FunctionId,
    pub function: &'a Function,
    pub listing: Listing,
    pub interface: Interface,
    pub usage: Usage,
    /// A lane's scratch, without that of what it calls.
    pub frame_bytes: u32,
    /// Whether a block's waves may be on both compute units of a work-group processor.
    pub spans_units: bool,
}

/// An error that is about a whole kernel or function.
pub fn refusal(function: &Function, cause: impl std::fmt::Display) -> Diagnostic {
    let kind = if function.attributes.is_kernel { "kernel" } else { "function" };
    Diagnostic::error(function.span, format!("the {kind} `{}` {cause}", function.name))
}

pub fn check_scratch(function: &Function, bytes: u32, processor: Processor) -> Result<(), Diagnostic> {
    let most = budget::scratch_bytes(processor);
    if bytes > most {
        return Err(refusal(function, format!("needs over {most} bytes of local memory for each thread")));
    }
    Ok(())
}

pub fn compile<'a>(
    module: &Module,
    legal: &Legal<'a>,
    plan: &Plan,
    &Options { processor, verifies, .. }: &Options,
) -> Result<Routine<'a>, Diagnostic> {
    let (function, body) = (legal.function, &*legal.body);
    if function.attributes.stage.is_some() && !Opcode::Exp.exists_on(processor) {
        let message = format!("shaders are not supported on {}", processor.name());
        return Err(Diagnostic::error(function.span, message));
    }
    let (mut code, interface) = lower(module, legal, plan, processor)
        .map_err(|Unsupported(value)| unsupported(module, function, body, value, processor.name()))?;
    if interface.lds_bytes > processor.lds_bytes().into() {
        let wanted = interface.lds_bytes;
        let most = processor.lds_bytes();
        let name = processor.name();
        return Err(refusal(function, format!("has {wanted} bytes of shared memory, and {name} has {most}")));
    }
    check_scratch(function, code.scratch_bytes, processor)?;
    let usage = allocate(&mut code, budget::vgprs(function, legal.makes_calls(), processor) as usize, verifies)
        .ok_or_else(|| refusal(function, "needs more registers than spilling can free"))?;
    let ends = frame::enclose(&mut code, &usage, &interface);
    check_scratch(function, code.scratch_bytes, processor)?;

    // Functions are not compiled for one kernel, so they and their callers must assume the worst.
    let spans_units = code.follows_convention() || budget::spans_units(function, usage.vgprs, processor);
    let listing = finish(&code, &ends, spans_units).ok_or_else(|| refusal(function, "has too many long branches"))?;
    Ok(Routine { id: legal.id, function, listing, interface, usage, frame_bytes: code.scratch_bytes, spans_units })
}
