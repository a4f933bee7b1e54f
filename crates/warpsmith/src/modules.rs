//! Modules: unoptimised IR as text, under a line that names the release and the target. They serve as LTO IR.
//!
//! Linking gives a whole program, so functions need no vendor's calling convention, and a module records none.

use warpsmith_base::{Diagnostics, SourceMap, Span, Text};
use warpsmith_ir::{Linkage, Module, Type, text};

use crate::link::Input;
use crate::{Emit, Language, Options, backend};

const MARK: &str = "; warpsmith module ";
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Ends the first line of a module whose kernels an OpenCL runtime launches, which has its own form of `printf`.
const OPENCL_MARK: &str = " opencl";
/// What NVIDIA's driver defines.
const DRIVER_FUNCTIONS: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

pub fn write(module: &Module, language: Language, options: &Options, diagnostics: &mut Diagnostics) -> Option<String> {
    if let Some((span, _)) = module.assembly.first() {
        diagnostics.error(*span, "a module cannot hold assembly that is outside any function");
        return None;
    }
    let has_kernels = module.functions.values().any(|function| function.attributes.is_kernel);
    let runtime = if has_kernels && language == Language::OpenCl { OPENCL_MARK } else { "" };
    Some(format!("{MARK}{VERSION} {}{runtime}\n{}", options.target().name(), text::print(module)))
}

/// The language whose runtime launches the kernels of some modules.
pub fn language(inputs: &[Input]) -> Language {
    let is_opencl = inputs.iter().any(|input| first_line(&input.program.text).ends_with(OPENCL_MARK));
    if is_opencl { Language::OpenCl } else { Language::Cuda }
}

/// `None` if the text is no module.
pub fn after_mark(text: &str) -> Option<&str> {
    text.trim_start_matches('\u{feff}').strip_prefix(MARK)
}

fn first_line(text: &str) -> &str {
    after_mark(text).unwrap_or_default().lines().next().unwrap_or_default()
}

/// `None` if an error has been reported.
pub fn link(
    inputs: &[Input],
    options: &Options,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    // The text does not say which language it came from.
    let mut whole = Module { has_unpadded_objects: true, ..Module::default() };
    for &Input { program: input, is_library } in inputs {
        let file = sources.add(Text::copy_of(&input.name), input.text.clone());
        let start = sources.start(file);
        check_first_line(&input.text, options).map_err(|cause| diagnostics.error(start, cause)).ok()?;
        // The C interfaces count a text's terminator.
        let module = text::parse(input.text.trim_end_matches('\0'), start);
        let linked = module.and_then(|module| warpsmith_opt::link(&mut whole, module, is_library));
        linked.map_err(|fault| diagnostics.push(fault)).ok()?;
    }
    if options.emit != Emit::Module {
        internalize(&mut whole);
    }
    Some(whole)
}

/// Nothing more is linked to a whole program, so it exports only what the host can reach.
fn internalize(whole: &mut Module) {
    let functions = whole.functions.values_mut().filter(|function| !function.attributes.is_kernel);
    let shared = whole.globals.values_mut().filter(|global| global.space == Type::SharedPtr);
    let linkages = functions.map(|function| &mut function.linkage).chain(shared.map(|global| &mut global.linkage));
    for linkage in linkages.filter(|linkage| linkage.is_exported()) {
        *linkage = Linkage::Internal;
    }
}

fn check_first_line(text: &str, options: &Options) -> Result<(), String> {
    let line = first_line(text).trim_end_matches(OPENCL_MARK);
    let (version, name) = line.split_once(' ').unwrap_or((line, ""));
    if version != VERSION {
        return Err(format!("this module is from warpsmith {version}: compile it again with {VERSION}"));
    }
    let (own, wanted) = (backend::parse(name)?.target(), options.target());
    if own == wanted || (own.is_ptx() && wanted.is_ptx()) {
        return Ok(());
    }
    Err(format!("this module is for {name}, and cannot be linked for {}", wanted.name()))
}

/// Reports what an optimised program still uses, and no module defines.
pub fn require_definitions(module: &Module, diagnostics: &mut Diagnostics) -> Option<()> {
    let functions = module.functions.values().filter(|function| !DRIVER_FUNCTIONS.contains(&&*function.name));
    let variables = module.globals.values().filter(|global| global.space != Type::SharedPtr);
    let symbols = (functions.map(|function| (function.linkage, &function.name, function.span)))
        .chain(variables.map(|global| (global.linkage, &global.name, global.span)));
    let missing: Vec<(_, _, Span)> = symbols.filter(|symbol| symbol.0 == Linkage::External).collect();
    for (_, name, span) in &missing {
        diagnostics.error(*span, format!("no module defines `{name}`"));
    }
    missing.is_empty().then_some(())
}
