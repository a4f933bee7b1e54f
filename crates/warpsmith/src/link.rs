//! Makes one module of several inputs, which are all LLVM IR or all modules.

use warpsmith_base::{Diagnostics, SourceMap, Span};
use warpsmith_ir::Module;

use crate::{Language, Options, Program, modules};

/// A program, or the path of one, that is linked to another.
#[derive(Clone, Debug)]
pub struct Linked<T> {
    pub source: T,
    /// Only what the others use and lack is taken from a library.
    pub is_library: bool,
}

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub program: &'a Program,
    pub is_library: bool,
}

/// A program, `others`, and all that is linked to any of them.
pub fn inputs<'a>(program: &'a Program, others: &'a [Linked<Program>]) -> Vec<Input<'a>> {
    let mut inputs = vec![Input { program, is_library: false }];
    gather(&program.linked, false, &mut inputs);
    gather(others, false, &mut inputs);
    inputs
}

/// All that is linked to a library is part of the library.
fn gather<'a>(linked: &'a [Linked<Program>], is_in_library: bool, inputs: &mut Vec<Input<'a>>) {
    for each in linked {
        let is_library = is_in_library || each.is_library;
        inputs.push(Input { program: &each.source, is_library });
        gather(&each.source.linked, is_library, inputs);
    }
}

/// Links a program's inputs and the files that the options name. Gives the result's language too.
pub fn link(
    program: &Program,
    options: &Options,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<(Module, Language)> {
    let mut files = Vec::new();
    for file in &options.linked_files {
        let source = Program::load(file.source.as_ref()).map_err(|cause| diagnostics.error(Span::NONE, cause)).ok()?;
        files.push(Linked { source, is_library: file.is_library });
    }
    let inputs = inputs(program, &files);
    if let Some(other) = inputs.iter().find(|input| input.program.is_module() != program.is_module()) {
        let cause = "modules link only to modules: compile the other with `--emit module` first";
        diagnostics.error(Span::NONE, format!("{} and {}: {cause}", program.name, other.program.name));
        return None;
    }
    match program.is_module() {
        true => Some((modules::link(&inputs, options, sources, diagnostics)?, modules::language(&inputs))),
        #[cfg(feature = "llvm")]
        false => Some((crate::llvm::translate(&inputs, options, sources, diagnostics)?, Language::Llvm)),
        #[cfg(not(feature = "llvm"))]
        false => {
            diagnostics.error(Span::NONE, format!("{}: LLVM IR needs this crate's feature `llvm`", program.name));
            None
        }
    }
}
