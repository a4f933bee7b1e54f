//! The C++ front end: CUDA, HIP and OpenCL C to IR.
//!
//! `parse` reads tokens and drives `sema`, which turns syntax into entities and typed trees. `constant` evaluates
//! those trees, and `lower` turns the ones that kernels reach into IR. Nothing is done before it is needed: library
//! declarations, the classes of headers, templates and function bodies all wait as tokens until then.

mod constant;
mod entity;
mod environment;
mod keywords;
mod lower;
mod mangle;
mod names;
mod options;
mod parse;
mod sema;
mod syntax;
mod tree;
mod types;

use std::sync::LazyLock;

use bumpalo::Bump;
use warpsmith_base::{Diagnostics, Interner, SourceMap, Text};
use warpsmith_ir::Module;
use warpsmith_preprocess::{Files, Input, Output, Preambles};

use entity::Flags;
use lower::Lowering;
pub use lower::float_rules;
pub use options::{
    Device, Dialect, ExecutionSpace, Family, FloatOptions, MacroOption, OpenClOptions, Options, Standard,
};
use parse::Parser;
use sema::Sema;
use syntax::Pos;

/// Enough for the trees of most kernels.
const FIRST_ARENA_BYTES: usize = 60 << 10;

pub struct Compiled {
    pub module: Module,
    /// The symbol of each of `Options::name_expressions`, in their order.
    pub lowered_names: Vec<String>,
}

fn preprocess(
    name: &str,
    text: Text,
    options: &Options,
    files: &dyn Files,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<(Output, Interner)> {
    let prologue = environment::prologue(options);
    let mut interner = names::starting_interner();
    let input = Input {
        name,
        text,
        prologue,
        include_folders: &options.include_folders,
        looks_beside: options.looks_beside_includer,
        files,
        language: &options.dialect,
    };
    static PREAMBLES: LazyLock<Preambles> = LazyLock::new(Preambles::default);
    let output = PREAMBLES.preprocess(&input, &mut interner, sources, diagnostics);
    (!diagnostics.has_errors()).then_some((output, interner))
}

/// Compiles one source file. Gives `None` if there are errors, which are in `diagnostics`.
pub fn compile(
    name: &str,
    text: Text,
    options: &Options,
    files: &dyn Files,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Compiled> {
    let (mut output, interner) = preprocess(name, text, options, files, sources, diagnostics)?;
    if options.dialect == Dialect::OpenCl {
        keywords::read_as_opencl(&mut output.tokens, options.opencl.version);
    }
    let arena = Bump::with_capacity(FIRST_ARENA_BYTES);
    let mut sema = Sema::new(&arena, options, output, interner, sources, diagnostics);
    let as_tokens =
        |expression: &String| sema.append_tokens(Text::Static("<name expression>"), Text::copy_of(expression));
    let name_expressions: Vec<Pos> = options.name_expressions.iter().map(as_tokens).collect();
    sema.begin_library();

    Parser::new(&mut sema, Pos(0)).translation_unit();
    let lowered_names = name_expressions.into_iter().filter_map(|start| sema.lowered_name(start).ok()).collect();
    let module = Lowering::new(&mut sema).finish();
    (!diagnostics.has_errors()).then_some(Compiled { module, lowered_names })
}

/// The source after preprocessing. Gives `None` if there are errors, which are in `diagnostics`.
pub fn preprocess_to_text(
    name: &str,
    text: Text,
    options: &Options,
    files: &dyn Files,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    let (output, interner) = preprocess(name, text, options, files, sources, diagnostics)?;
    Some(warpsmith_preprocess::print(&output.tokens, &interner))
}

/// Whether `compile_library_function` has a function of one of the vendors' names, such as `__nv_expf`.
pub fn has_library_function(name: &str) -> bool {
    warpsmith_devlib::declarations(name).iter().any(|declaration| declaration.text.starts_with("[[ws::library]]"))
}

/// Compiles one `[[ws::library]]` function, which the module exports under its name. Other such functions that it
/// calls are only declared there. An error is a fault of the library, and comes as text.
pub fn compile_library_function(name: &str, options: &Options) -> Result<Module, String> {
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let arena = Bump::with_capacity(FIRST_ARENA_BYTES);
    let mut sema =
        Sema::new(&arena, options, Output::default(), names::starting_interner(), &mut sources, &mut diagnostics);
    sema.begin_library();
    if let Ok(function) = sema.library_function(name) {
        sema.functions[function].flags |= Flags::ROOT;
    }
    let module = Lowering::new(&mut sema).finish();
    if diagnostics.has_errors() { Err(diagnostics.render(&sources)) } else { Ok(module) }
}
