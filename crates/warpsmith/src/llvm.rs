//! Hands a program's LLVM IR, and all that is linked to it, to that front end.

use warpsmith_base::{Diagnostics, SourceMap};
use warpsmith_front_cxx as front;
use warpsmith_front_llvm::{self as llvm, Contents, Family, Input};
use warpsmith_ir::Module;

use crate::{Options, Program, library};

/// Each input comes with whether it is a library. `None` if an error has been reported.
pub fn translate(
    inputs: &[(&Program, bool)],
    options: &Options,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let inputs: Vec<Input> = (inputs.iter())
        .map(|&(program, is_library)| {
            let contents = program.bitcode.as_deref().map_or(Contents::Text(&program.text), Contents::Bitcode);
            Input { name: &program.name, contents, is_library }
        })
        .collect();
    let own = llvm::Options {
        target: match options.front.device.family {
            front::Family::Gcn => Family::Amdgcn,
            front::Family::TeraScale => Family::R600,
            front::Family::Ptx => Family::Nvptx,
        },
        float: front::float_rules(options.front.float),
        contracts: options.contracts,
        flags_loosen: (options.divides_exactly != Some(true), options.takes_roots_exactly != Some(true)),
        cuda_arch: options.front.arch,
        wave_lanes: options.front.device.wave_lanes,
        line_info: options.line_info,
        library: &|name| library::signature(name, options),
    };
    llvm::compile(&inputs, &own, sources, diagnostics)
}
