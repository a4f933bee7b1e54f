//! `warpsmith compile`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use rayon::prelude::*;
use warpsmith::{Compiled, Emit, Language, Options, Program, Target};

use crate::{Outcome, console, dependencies, output, refuse_command_line};

const MODULE_EXTENSION: &str = "wsm";

#[derive(Args)]
pub struct Arguments {
    /// Source files. `-` is standard input. Several files of LLVM IR, or modules (.wsm), with one `-o` are linked
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where to write; `-` is standard output. The default is the file's stem with `.ptx`, `.hsaco`, `.o`, `.il`,
    /// `.s` or `.wsm`, in the current folder, or standard output for IR and preprocessed text
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    dependencies: dependencies::Arguments,
}

pub fn main(arguments: &Arguments, mut options: Options) -> Outcome {
    options.list_dependencies();
    let options = &options;
    let links = arguments.output.is_some() && arguments.files.len() > 1;
    let is_source = |file: &PathBuf| options.language_of(&file.to_string_lossy()) != Language::Llvm && !is_module(file);
    if links && arguments.files.iter().any(is_source) {
        refuse_command_line(
            "`-o` names one file, but there are several inputs, and only LLVM IR and modules are linked",
        );
    }
    let compiled_files = if links { &arguments.files[..1] } else { &arguments.files[..] };
    let output_of = |file: &PathBuf| arguments.output.clone().unwrap_or_else(|| default_output(file, options));
    let outputs = compiled_files.iter().map(output_of).flat_map(|output| {
        if is_standard_stream(&output) && arguments.dependencies.is_wanted && arguments.dependencies.file.is_none() {
            refuse_command_line("`-MD` needs `-MF` or an output file");
        }
        arguments.dependencies.path(&output).into_iter().chain([output])
    });
    let outputs: Vec<PathBuf> = outputs.collect();
    refuse_overwriting(&arguments.files, &outputs);
    let results: Vec<Outcome<Compiled>> = match &arguments.files[..] {
        [only] => vec![compile(only, options)],
        [first, others @ ..] if links => vec![link(first, others, options)],
        several => several.par_iter().map(|file| compile(file, options)).collect(),
    };
    refuse_overwriting(results.iter().flatten().flat_map(|compiled| &compiled.dependencies), &outputs);
    let finish = |(file, result): (&PathBuf, Outcome<Compiled>)| {
        let compiled = result?;
        console::show(&compiled.log);
        arguments.dependencies.write(&output_of(file), &compiled.dependencies)?;
        output::write_bytes(&output_of(file), compiled.bytes())
    };
    let failures: Vec<String> =
        arguments.files.iter().zip(results).filter_map(|each| Some(finish(each).err()?.to_string())).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

/// Stops the command if an output is one of the inputs or another output, under any name.
pub fn refuse_overwriting(inputs: impl IntoIterator<Item = impl AsRef<Path>>, outputs: &[PathBuf]) {
    let mut taken: HashSet<PathBuf> = inputs.into_iter().filter_map(|file| file.as_ref().canonicalize().ok()).collect();
    for output in outputs.iter().filter(|output| !is_standard_stream(output)) {
        let in_real_folder =
            || Some(Path::new(".").join(output.parent()?).canonicalize().ok()?.join(output.file_name()?));
        if !taken.insert(output.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| output.clone())) {
            refuse_command_line(format!("writing {} would overwrite an input or another output", output.display()));
        }
    }
}

fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

fn is_module(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == MODULE_EXTENSION)
}

fn default_output(file: &Path, options: &Options) -> PathBuf {
    match (options.emit(), file.file_name()) {
        (Emit::Object | Emit::Assembly | Emit::Module, Some(name)) if !is_standard_stream(file) => Path::new(name)
            .with_extension(match (options.target(), options.emit()) {
                (_, Emit::Module) => MODULE_EXTENSION,
                (Target::Ptx(_), _) => "ptx",
                (_, Emit::Assembly) => "s",
                (Target::Gcn(_), _) => "hsaco",
                (Target::R600(_), _) => "o",
                (Target::Amdil, _) => "il",
            }),
        _ => PathBuf::from("-"),
    }
}

pub fn compile(file: &Path, options: &Options) -> Outcome<Compiled> {
    if Language::of_file(file).is_none() && !options.names_language() && !is_module(file) {
        let name = file.display();
        return Err(format!(
            "error: the name {name} tells no language: use a known extension such as .cu, or pass `-x`"
        )
        .into());
    }
    link(file, &[], options)
}

pub fn read(file: &Path) -> Outcome<Program> {
    // Under this name, quoted includes are looked for in the current folder.
    Ok(if is_standard_stream(file) { Program::read("/dev/stdin")?.renamed("<stdin>") } else { Program::read(file)? })
}

fn link(first: &Path, others: &[PathBuf], options: &Options) -> Outcome<Compiled> {
    let mut program = read(first)?;
    for other in others {
        program.link(read(other)?);
    }
    Ok(program.compile(options)?)
}
