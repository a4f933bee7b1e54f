//! The way from source text to PTX or a code object.

use warpsmith_back_gcn as gcn;
use warpsmith_back_ptx::EmitOptions;
use warpsmith_base::{Diagnostics, SourceMap, Span};
use warpsmith_front_cxx as front;
use warpsmith_ir::{Function, Module, text, verify};

use crate::options::Backend;
use crate::{Compiled, Emit, Language, Options, Program, library, llvm};

/// `None` if an error has been reported.
pub fn compile(
    program: &Program,
    options: &Options,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Compiled> {
    let (name, source) = (&program.name, program.text.clone());
    let language = if program.bitcode.is_some() { Language::Llvm } else { options.language_of(name) };
    let (front_options, links) =
        (options.front_for(language), !program.linked.is_empty() || !options.linked_files.is_empty());
    if if language == Language::Llvm { options.emit == Emit::Preprocessed } else { links } {
        diagnostics
            .error(Span::NONE, format!("{name}: only LLVM IR can be linked, and only other source preprocessed"));
        return None;
    }
    if options.emit == Emit::Preprocessed {
        let text = front::preprocess_to_text(name, source, &front_options, program, sources, diagnostics)?;
        return Some(Compiled { text, ..Compiled::default() });
    }
    let front::Compiled { mut module, lowered_names } = match language {
        Language::Llvm => front::Compiled {
            module: llvm::translate(program, options, sources, diagnostics)?,
            lowered_names: Vec::new(),
        },
        _ => front::compile(name, source, &front_options, program, sources, diagnostics)?,
    };
    for kernel in module.functions.values_mut().filter(|function| function.attributes.is_kernel) {
        options.apply_to_kernel(kernel);
    }
    let mut compiled = Compiled { lowered_names, ..Compiled::default() };
    optimize(&mut module, options, options.optimizer(), &mut compiled.log);
    let has_no_calls = matches!(options.backend, Backend::R600(_) | Backend::Amdil);
    if has_no_calls && warpsmith_opt::emulate_calls(&mut module, &options.optimizer()) {
        optimize(&mut module, options, options.optimizer(), &mut compiled.log);
    }
    match &options.backend {
        _ if options.emit == Emit::Ir => compiled.text = text::print(&module),
        Backend::Ptx(target) => {
            let emit_options = EmitOptions { line_info: options.line_info };
            compiled.text = warpsmith_back_ptx::emit(&module, target, &emit_options, sources, diagnostics)?;
        }
        &Backend::Gcn(processor) => {
            let flushes_denormals = options.front.float.flush_denormals;
            let is_opencl = options.language_of(&program.name) == Language::OpenCl;
            let runtime = if is_opencl { gcn::Runtime::OpenCl } else { gcn::Runtime::Hip };
            let object = gcn::compile(&module, &gcn::Options { processor, runtime, flushes_denormals }, diagnostics)?;
            match options.emit {
                Emit::Assembly => compiled.text = object.to_assembly(),
                _ => compiled.object = object.to_elf(),
            }
            if options.reports_resources {
                compiled.log.extend(object.resources().map(|(name, resources)| format!("{name}: {resources}\n")));
            }
        }
        &Backend::R600(processor) => {
            let object = warpsmith_back_r600::compile(&module, processor, diagnostics)?;
            match options.emit {
                Emit::Assembly => compiled.text = object.to_assembly(),
                _ => compiled.object = object.to_elf(),
            }
            if options.reports_resources {
                compiled.log.extend(object.resources().map(|(name, resources)| format!("{name}: {resources}\n")));
            }
        }
        Backend::Amdil => {
            let stream = warpsmith_back_amdil::compile(&module, diagnostics)?;
            match options.emit {
                Emit::Assembly => compiled.text = stream.to_text(),
                _ => compiled.object = stream.to_bytes(),
            }
        }
    }
    Some(compiled)
}

/// Imports the library functions that a module calls, and optimises it.
pub fn optimize(module: &mut Module, options: &Options, optimizer: warpsmith_opt::Options, log: &mut String) {
    library::import_all(module, options);
    let mut observe = |pass: &'static str, module: &Module, function: &Function| {
        if options.prints_passes {
            *log += &format!("; after {pass}\n{}", text::print_function(module, function));
        }
        if options.verifies
            && let Err(fault) = verify(module, function)
        {
            panic!("the IR is malformed after {pass}: {fault}");
        }
    };
    for function in module.functions.values().filter(|function| function.is_defined()) {
        observe("lowering", module, function);
    }
    warpsmith_opt::optimize(module, &optimizer, &mut observe);
}
