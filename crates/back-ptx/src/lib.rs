//! The back end for NVIDIA's PTX.
//!
//! Each function is scheduled, covered with the patterns of `td/`, taken out of SSA and printed, all in one go.
//! Register allocation and instruction scheduling are left to the driver, which redoes them anyway.

mod assembly;
mod branch;
mod call;
mod function;
mod intrinsic;
mod matchers;
mod module;
mod symbols;
mod target;
mod text;
mod variable;

/// The selector and its tables.
#[allow(clippy::all)]
mod generated {
    use warpsmith_codegen::select::{Matcher, Operand};
    use warpsmith_codegen::tables::{Case, Hole, Input, Instruction, Piece, Rule, Step, Tables, Text};
    use warpsmith_ir::{Field, Mode, Op, SpecialRegister, Type, Value};
    use warpsmith_isa_ptx::RegisterClass;

    use crate::matchers;

    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
}

use warpsmith_base::{Diagnostics, SourceMap};
use warpsmith_ir::Module;

pub use target::{Target, TargetError};
pub use warpsmith_isa_ptx::{Feature, Features, Processor};

#[derive(Clone, Copy, Debug, Default)]
pub struct EmitOptions {
    /// Whether to say, with `.loc`, which source line each instruction comes from.
    pub line_info: bool,
}

/// The PTX of all that `module` exports, and all that this uses. `None` means that `diagnostics` has an error.
///
/// Every access must be aligned to its size, as the optimiser leaves it at any level.
pub fn emit(
    module: &Module,
    target: &Target,
    options: &EmitOptions,
    sources: &SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    if let Some(shader) = module.functions.values().find(|function| function.attributes.stage.is_some()) {
        diagnostics.error(shader.span, "shaders are not supported on NVIDIA's targets");
        return None;
    }
    module::ModuleWriter::new(module, target, options.line_info.then_some(sources), diagnostics).write()
}
