//! `warpsmith compile`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use rayon::prelude::*;
use warpsmith::{Compiled, Emit, Language, Options, Program, Target};

use crate::{Outcome, output, refuse_command_line};

#[derive(Args)]
pub struct Arguments {
    /// Source files. `-` is standard input. Several files of LLVM IR with one `-o` are linked
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where to write; `-` is standard output. The default is the file's stem with `.ptx`, `.hsaco`, `.o`, `.il` or
    /// `.s`, in the current folder, or standard output for IR and preprocessed text
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn main(arguments: &Arguments, options: &Options) -> Outcome {
    let links = arguments.output.is_some() && arguments.files.len() > 1;
    if links && arguments.files.iter().any(|file| options.language_of(&file.to_string_lossy()) != Language::Llvm) {
        refuse_command_line("`-o` names one file, but there are several inputs, and only LLVM IR can be linked");
    }
    let compiled_files = if links { &arguments.files[..1] } else { &arguments.files[..] };
    let output_of = |file: &PathBuf| arguments.output.clone().unwrap_or_else(|| default_output(file, options));
    let mut taken: HashSet<PathBuf> = arguments.files.iter().filter_map(|file| file.canonicalize().ok()).collect();
    for output in compiled_files.iter().map(output_of).filter(|output| !is_standard_stream(output)) {
        if !taken.insert(output.canonicalize().unwrap_or_else(|_| output.clone())) {
            refuse_command_line(format!("writing {} would overwrite an input or another output", output.display()));
        }
    }
    let results: Vec<Outcome<Compiled>> = match &arguments.files[..] {
        [only] => vec![compile(only, options)],
        [first, others @ ..] if links => vec![link(first, others, options)],
        several => several.par_iter().map(|file| compile(file, options)).collect(),
    };
    let finish = |(file, result): (&PathBuf, Outcome<Compiled>)| {
        let compiled = result?;
        eprint!("{}", compiled.log);
        output::write_bytes(&output_of(file), compiled.bytes())
    };
    let failures: Vec<String> =
        arguments.files.iter().zip(results).filter_map(|each| Some(finish(each).err()?.to_string())).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

fn default_output(file: &Path, options: &Options) -> PathBuf {
    match (options.emit(), file.file_name()) {
        (Emit::Object | Emit::Assembly, Some(name)) if !is_standard_stream(file) => {
            Path::new(name).with_extension(match (options.target(), options.emit()) {
                (Target::Ptx(_), _) => "ptx",
                (_, Emit::Assembly) => "s",
                (Target::Gcn(_), _) => "hsaco",
                (Target::R600(_), _) => "o",
                (Target::Amdil, _) => "il",
            })
        }
        _ => PathBuf::from("-"),
    }
}

pub fn compile(file: &Path, options: &Options) -> Outcome<Compiled> {
    if Language::of_file(file).is_none() && !options.names_language() {
        let name = file.display();
        return Err(format!(
            "error: the name {name} tells no language: use a known extension such as .cu, or pass `-x`"
        )
        .into());
    }
    link(file, &[], options)
}

pub fn read(file: &Path) -> Outcome<Program> {
    Ok(Program::read(if is_standard_stream(file) { Path::new("/dev/stdin") } else { file })?)
}

fn link(first: &Path, others: &[PathBuf], options: &Options) -> Outcome<Compiled> {
    let mut program = read(first)?;
    for other in others {
        program.link(read(other)?);
    }
    Ok(program.compile(options)?)
}
