//! `warpsmith tablegen`: the options and outputs of `llvm-tblgen`, less its C++ emitters.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser};
use warpsmith_tablegen::{Loader, Records, limits};

use crate::output::{self, IfUnchanged, is_standard_stream};
use crate::{Outcome, console, dependencies};

/// Evaluate a TableGen description. Long options may be written with one dash, as for llvm-tblgen
#[derive(Parser)]
#[command(name = "warpsmith tablegen", version, args_override_self = true)]
struct Options {
    /// The description; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Search this directory for included files
    #[arg(short = 'I', alias = "I", value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Define a macro for #ifdef
    #[arg(short = 'D', alias = "D", value_name = "NAME")]
    macros: Vec<String>,
    /// Write to this file; - is standard output
    #[arg(short, alias = "o", value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Write a make rule that lists the included files
    #[arg(short, alias = "d", value_name = "FILE", requires = "output")]
    dependencies: Option<PathBuf>,
    /// Leave the output file alone if it would not change
    #[arg(long)]
    write_if_changed: bool,
    /// Do not warn of template arguments that are never used
    #[arg(long)]
    no_warn_on_unused_template_args: bool,
    /// The class for --print-enums
    #[arg(long, value_name = "NAME")]
    class: Option<String>,
    #[command(flatten, next_help_heading = "Actions")]
    action: Action,
}

#[derive(Args)]
#[group(multiple = false)]
struct Action {
    /// Print all classes and defs (the default)
    #[arg(long)]
    print_records: bool,
    /// Print globals, classes and defs, with the place of each field
    #[arg(long)]
    print_detailed_records: bool,
    /// Print all defs as JSON
    #[arg(long)]
    dump_json: bool,
    /// Print the names of the defs of one class
    #[arg(long, requires = "class")]
    print_enums: bool,
    /// Print the Rust that warpsmith's build makes of a target's description
    #[arg(long)]
    gen_rust: bool,
    /// Only check the description
    #[arg(long)]
    null_backend: bool,
}

/// `args` is what follows `tablegen` on the command line.
pub fn main(args: Vec<OsString>) -> Outcome {
    run(&parse_options(args).unwrap_or_else(|error| error.exit()))
}

fn parse_options(args: Vec<OsString>) -> Result<Options, clap::Error> {
    let mut command = Options::command();
    let mut normalised = vec![OsString::from("warpsmith tablegen")];
    for arg in args {
        let option = arg.to_str().and_then(|arg| arg.strip_prefix("--").or(arg.strip_prefix('-'))).unwrap_or("");
        let name = option.split('=').next().unwrap_or(option);
        let is_long =
            matches!(name, "help" | "version") || command.get_arguments().any(|known| known.get_long() == Some(name));
        if !is_long && name.starts_with("gen-") {
            let message =
                format!("--{name}: LLVM's C++ emitters are not offered; --dump-json feeds a generator of your own");
            return Err(command.error(ErrorKind::UnknownArgument, message));
        }
        normalised.push(if is_long { format!("--{option}").into() } else { arg });
    }
    let options = Options::try_parse_from(normalised)?;
    if options.dependencies.is_some() && is_standard_stream(&options.output) {
        return Err(command.error(ErrorKind::MissingRequiredArgument, "-d needs -o to name a file"));
    }
    Ok(options)
}

fn load(options: &Options) -> Outcome<Records> {
    let mut loader = options.include_dirs.iter().fold(Loader::new(), Loader::include_dir);
    loader = options.macros.iter().fold(loader, Loader::define);
    if options.action.gen_rust {
        loader = warpsmith_targetgen::with_common_classes(loader);
    }
    if !options.no_warn_on_unused_template_args {
        loader = loader.warn_of_unused_arguments();
    }
    if !is_standard_stream(&options.file) {
        return Ok(loader.load_file(&options.file)?);
    }
    let mut bytes = Vec::new();
    let mut input = io::stdin().take(limits::TOTAL as u64 + 1);
    input.read_to_end(&mut bytes).map_err(|error| format!("error: cannot read standard input: {error}"))?;
    Ok(loader.load_text("<stdin>", String::from_utf8_lossy(&bytes))?)
}

fn run(options: &Options) -> Outcome {
    let records = load(options)?;
    console::show(&records.diagnostics().iter().map(|diagnostic| format!("{diagnostic}\n")).collect::<String>());
    let class = options.class.as_deref().unwrap_or("");
    if options.action.print_enums && records.class(class).is_none() {
        return Err(format!("error: there is no class '{class}'").into());
    }
    let rust = options.action.gen_rust.then(|| warpsmith_targetgen::everything(&records)).transpose()?;
    output::refuse_overwriting(records.files(), options.dependencies.iter().chain([&options.output]));
    if let Some(path) = &options.dependencies {
        output::save(path, make_rule(options, &records)?)?;
    }
    let if_unchanged = if options.write_if_changed { IfUnchanged::Keep } else { IfUnchanged::Replace };
    let fill = |out: &mut dyn Write| match &rust {
        Some(rust) => out.write_all(rust.as_bytes()),
        None => print(&options.action, class, &records, out),
    };
    output::write(&options.output, if_unchanged, fill).map_err(|cause| output::failure(&options.output, cause))?;
    // The process is about to end, and freeing each record first would only take time.
    std::mem::forget(records);
    Ok(())
}

fn print(action: &Action, class: &str, records: &Records, out: &mut dyn Write) -> io::Result<()> {
    match action {
        Action { null_backend: true, .. } => Ok(()),
        Action { dump_json: true, .. } => records.write_json(out),
        Action { print_detailed_records: true, .. } => records.write_detailed_records(out),
        Action { print_enums: true, .. } => {
            let names: String = records.derived_from_by_name(class).iter().flat_map(|def| [def.name(), ", "]).collect();
            writeln!(out, "{names}")
        }
        _ => records.write_records(out),
    }
}

fn make_rule(options: &Options, records: &Records) -> Outcome<String> {
    let escaped = |path: &Path| dependencies::escaped(&path.to_string_lossy());
    let included = records.files().filter(|&path| path != options.file).map(escaped);
    let included = included.collect::<Outcome<BTreeSet<String>>>()?;
    let listed: String = included.iter().flat_map(|path| [" ", path]).collect();
    Ok(format!("{}:{listed}\n", escaped(&options.output)?))
}
