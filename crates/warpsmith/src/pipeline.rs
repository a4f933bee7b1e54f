//! The way from source text to what the options ask for.

use warpsmith_base::{Diagnostics, SourceMap, Span};
use warpsmith_front_cxx as front;
use warpsmith_ir::{Module, text};

use crate::backend::{Calls, Emission};
use crate::watch::Watch;
use crate::{Compiled, Emit, Language, Options, Program, library, link, modules};

/// `None` if an error has been reported.
pub fn compile(
    program: &Program,
    options: &Options,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Compiled> {
    let name = &program.name;
    let source = program.text.clone();
    let headers = &program.headers;
    let language = if program.bitcode.is_some() { Language::Llvm } else { options.language_of(name) };
    let is_source = language != Language::Llvm && !program.is_module();
    let links = !program.linked.is_empty() || !options.linked_files.is_empty();
    let only_preprocesses = options.emit == Emit::Preprocessed;
    if (is_source && links) || (!is_source && only_preprocesses) {
        let cause = "only LLVM IR and modules can be linked, and only other source preprocessed";
        diagnostics.error(Span::NONE, format!("{name}: {cause}"));
        return None;
    }

    let front_options = options.front_for(language);
    let mut watch = Watch::new(options);
    let mut compiled = Compiled::default();
    if only_preprocesses {
        compiled.text = front::preprocess_to_text(name, source, &front_options, headers, sources, diagnostics)?;
        return Some(compiled);
    }
    let (mut module, language) = if is_source {
        let lowered = front::compile(name, source, &front_options, headers, sources, diagnostics)?;
        compiled.lowered_names = lowered.lowered_names;
        (lowered.module, language)
    } else {
        link::link(program, options, sources, diagnostics)?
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
            optimize_for_target(&mut module, options, &mut watch);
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

/// Optimises a whole program. Where the target has no calls, those that are left become loops.
fn optimize_for_target(module: &mut Module, options: &Options, watch: &mut Watch) {
    let (optimizer, max_grid) = (options.optimizer(), options.backend.max_grid());
    module.functions.values_mut().for_each(|function| function.attributes.max_grid = max_grid);
    optimize(module, options, &optimizer, watch);
    if options.backend.calls() == Calls::Emulated && warpsmith_opt::emulate_calls(module, &optimizer) {
        optimize(module, options, &optimizer, watch);
    }
}

/// Imports the library functions that a module calls, and optimises it.
pub fn optimize(module: &mut Module, options: &Options, optimizer: &warpsmith_opt::Options, watch: &mut Watch) {
    library::import_all(module, options);
    watch.finish("library");
    for function in module.functions.values().filter(|function| function.is_defined()) {
        watch.observe("lowering", module, Some(function));
    }
    warpsmith_opt::optimize(module, optimizer, &mut |pass, module, function| watch.observe(pass, module, function));
}
