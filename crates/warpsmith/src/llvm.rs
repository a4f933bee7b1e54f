//! Hands a program's LLVM IR, and all that is linked to it, to that front end.

use warpsmith_base::{Diagnostics, SourceMap};
use warpsmith_front_cxx as front;
use warpsmith_front_llvm::{self as llvm, Contents, Family};
use warpsmith_ir::Module;

use crate::link::Input;
use crate::{Options, library};

/// `None` if an error has been reported.
pub fn translate(
    inputs: &[Input],
    options: &Options,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let inputs: Vec<llvm::Input> = inputs.iter().map(contents).collect();
    let own = llvm::Options {
        target: match options.front.device.family {
            front::Family::Gcn => Family::Amdgcn,
            front::Family::TeraScale => Family::R600,
            front::Family::Ptx => Family::Nvptx,
        },
        float: front::float_rules(options.front.float),
        contracts: options.contracts,
        flags_loosen_division: options.divides_exactly != Some(true),
        flags_loosen_square_root: options.takes_roots_exactly != Some(true),
        cuda_arch: options.front.arch,
        wave_lanes: options.front.device.wave_lanes,
        line_info: options.line_info,
        library: &|name| library::signature(name, options),
    };
    llvm::compile(&inputs, &own, sources, diagnostics)
}

fn contents<'a>(&Input { program, is_library }: &Input<'a>) -> llvm::Input<'a> {
    let contents = program.bitcode.as_deref().map_or(Contents::Text(&program.text), Contents::Bitcode);
    llvm::Input { name: &program.name, contents, is_library }
}
