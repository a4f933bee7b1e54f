//! The way from source text to what the options ask for.

use warpsmith_base::{Diagnostics, SourceMap, Span};
use warpsmith_front_cxx as front;
use warpsmith_ir::{Module, text};

use crate::backend::{Calls, Emission};
use crate::watch::Watch;
use crate::{Compiled, Emit, Language, Options, Program, library, modules};

/// `None` if an error has been reported.
pub fn compile(
    program: &Program,
    options: &Options,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Compiled> {
    let (name, source) = (&program.name, program.text.clone());
    let language = if program.bitcode.is_some() { Language::Llvm } else { options.language_of(name) };
    let is_source = language != Language::Llvm && !program.is_module();
    let links = !program.linked.is_empty() || !options.linked_files.is_empty();
    if if is_source { links } else { options.emit == Emit::Preprocessed } {
        let cause = "only LLVM IR and modules can be linked, and only other source preprocessed";
        diagnostics.error(Span::NONE, format!("{name}: {cause}"));
        return None;
    }
    let (front_options, mut watch, mut compiled) =
        (options.front_for(language), Watch::new(options), Compiled::default());
    if options.emit == Emit::Preprocessed {
        compiled.text = front::preprocess_to_text(name, source, &front_options, program, sources, diagnostics)?;
        return Some(compiled);
    }
    let (mut module, language) = if is_source {
        let lowered = front::compile(name, source, &front_options, program, sources, diagnostics)?;
        compiled.lowered_names = lowered.lowered_names;
        (lowered.module, language)
    } else {
        link(program, options, sources, diagnostics)?
    };
    check_names(&module, diagnostics)?;
    for kernel in module.functions.values_mut().filter(|function| function.attributes.is_kernel) {
        options.apply_to_kernel(kernel);
    }
    watch.finish("front end");
    match options.emit {
        Emit::Nothing => return Some(compiled),
        Emit::Module => {
            library::import_all(&mut module, options);
            compiled.text = modules::write(&module, language, options, diagnostics)?;
        }
        _ => {
            let max_grid = options.backend.max_grid();
            module.functions.values_mut().for_each(|function| function.attributes.max_grid = max_grid);
            optimize(&mut module, options, options.optimizer(), &mut watch);
            if options.backend.calls() == Calls::Emulated
                && warpsmith_opt::emulate_calls(&mut module, &options.optimizer())
            {
                optimize(&mut module, options, options.optimizer(), &mut watch);
            }
            if program.is_module() {
                modules::require_definitions(&module, diagnostics)?;
            }
            if options.emit == Emit::Ir {
                compiled.text = text::print(&module);
            } else {
                let emission = Emission { options, language, sources, diagnostics, compiled: &mut compiled };
                options.backend.emit(&module, emission)?;
            }
        }
    }
    watch.finish("back end");
    compiled.log = watch.into_log() + &compiled.log;
    Some(compiled)
}

/// No format that is emitted can hold a name with a NUL in it.
fn check_names(module: &Module, diagnostics: &mut Diagnostics) -> Option<()> {
    let mut symbols = (module.functions.values().map(|function| (&function.name, function.span)))
        .chain(module.globals.values().map(|global| (&global.name, global.span)));
    let Some((name, span)) = symbols.find(|(name, _)| name.contains('\0')) else { return Some(()) };
    diagnostics.error(span, format!("the name `{}` has a NUL character", name.escape_debug()));
    None
}

/// Makes one module of a program, all that is linked to it, and the files that the options name. Gives its language too.
fn link(
    program: &Program,
    options: &Options,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<(Module, Language)> {
    let read = |(path, is_library): &(String, bool)| Ok((Program::load(path.as_ref())?, *is_library));
    let files: Result<Vec<(Program, bool)>, String> = options.linked_files.iter().map(read).collect();
    let (files, mut inputs) = (files.map_err(|cause| diagnostics.error(Span::NONE, cause)).ok()?, Vec::new());
    program.gather(false, &mut inputs);
    files.iter().for_each(|(file, is_library)| file.gather(*is_library, &mut inputs));
    if let Some((other, _)) = inputs.iter().find(|(input, _)| input.is_module() != program.is_module()) {
        let cause = "modules link only to modules: compile the other with `--emit module` first";
        diagnostics.error(Span::NONE, format!("{} and {}: {cause}", program.name, other.name));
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

/// Imports the library functions that a module calls, and optimises it.
pub fn optimize(module: &mut Module, options: &Options, optimizer: warpsmith_opt::Options, watch: &mut Watch) {
    library::import_all(module, options);
    watch.finish("library");
    for function in module.functions.values().filter(|function| function.is_defined()) {
        watch.observe("lowering", module, Some(function));
    }
    warpsmith_opt::optimize(module, &optimizer, &mut |pass, module, function| watch.observe(pass, module, function));
}
