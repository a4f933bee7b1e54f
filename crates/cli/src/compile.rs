//! `warpsmith compile`.

use std::path::{Path, PathBuf};

use clap::Args;
use rayon::prelude::*;
use warpsmith::{Compiled, Emit, Language, Options, Target};

use crate::input::{self, MODULE_EXTENSION, is_module};
use crate::output::{self, is_standard_stream};
use crate::{Outcome, console, dependencies, refuse_command_line};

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

pub fn main(arguments: &Arguments, options: &Options) -> Outcome {
    let links = arguments.output.is_some() && arguments.files.len() > 1;
    let is_source = |file: &PathBuf| options.language_of(&file.to_string_lossy()) != Language::Llvm && !is_module(file);
    if links && arguments.files.iter().any(is_source) {
        refuse_command_line(
            "`-o` names one file, but there are several inputs, and only LLVM IR and modules are linked",
        );
    }
    let output_of = |file: &PathBuf| arguments.output.clone().unwrap_or_else(|| default_output(file, options));
    let mut outputs = Vec::new();
    for file in if links { &arguments.files[..1] } else { &arguments.files[..] } {
        let output = output_of(file);
        outputs.extend(arguments.dependencies.path(&output));
        outputs.push(output);
    }

    let results: Vec<Outcome<Compiled>> = match &arguments.files[..] {
        [only] => vec![input::compile(only, options)],
        [first, others @ ..] if links => vec![input::link(first, others, options)],
        several => several.par_iter().map(|file| input::compile(file, options)).collect(),
    };
    let included = results.iter().flatten().flat_map(|compiled| &compiled.dependencies).map(Path::new);
    output::refuse_overwriting(arguments.files.iter().map(PathBuf::as_path).chain(included), &outputs);

    let finish = |(file, result): (&PathBuf, Outcome<Compiled>)| {
        let compiled = result?;
        console::show(&compiled.log);
        arguments.dependencies.write(&output_of(file), &compiled.dependencies)?;
        if options.emit() == Emit::Nothing { Ok(()) } else { output::save(&output_of(file), compiled.bytes()) }
    };
    let failures: Vec<String> =
        arguments.files.iter().zip(results).filter_map(|each| Some(finish(each).err()?.to_string())).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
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
