//! Hands a program's LLVM IR, and all that is linked to it, to that front end.

use warpsmith_base::{Diagnostics, SourceMap, Span};
use warpsmith_front_cxx as front;
use warpsmith_front_llvm::{self as llvm, Contents, Family, Input};
use warpsmith_ir::Module;

use crate::{Options, Program, library};

/// Adds a program and all that is linked to it. All that is linked to a library is part of the library.
fn gather<'a>(program: &'a Program, is_library: bool, inputs: &mut Vec<Input<'a>>) {
    let contents = program.bitcode.as_deref().map_or(Contents::Text(&program.text), Contents::Bitcode);
    inputs.push(Input { name: &program.name, contents, is_library });
    program.linked.iter().for_each(|linked| gather(&linked.program, is_library || linked.is_library, inputs));
}

/// `None` if an error has been reported.
pub fn translate(
    program: &Program,
    options: &Options,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let read = |(path, is_library): &(String, bool)| Ok((Program::load(path.as_ref())?, *is_library));
    let files: Result<Vec<(Program, bool)>, String> = options.linked_files.iter().map(read).collect();
    let (files, mut inputs) = (files.map_err(|cause| diagnostics.error(Span::NONE, cause)).ok()?, Vec::new());
    gather(program, false, &mut inputs);
    files.iter().for_each(|(file, is_library)| gather(file, *is_library, &mut inputs));
    let own = llvm::Options {
        target: match options.front.device.family {
            front::Family::Gcn => Family::Amdgcn,
            front::Family::TeraScale => Family::R600,
            front::Family::Ptx => Family::Nvptx,
        },
        float: front::float_rules(options.front.float),
        contracts: options.contracts,
        cuda_arch: options.front.arch,
        wave_lanes: options.front.device.wave_lanes,
        line_info: options.line_info,
        library: &|name| library::signature(name, options),
    };
    llvm::compile(&inputs, &own, sources, diagnostics)
}
