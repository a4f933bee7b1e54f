//! `warpsmith llc`, or the program under the name `llc`: LLVM's command line, for tools that run that.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use warpsmith::Options;

use crate::{Outcome, as_text, console, input, output, refuse_command_line};

/// Tools read this to choose a dialect of IR. We read every later one too.
const LLVM_VERSION: &str = "22.1.0";

const USAGE: &str = "Usage: llc [options] [FILE.ll | FILE.bc | -]

  -mcpu=T              The processor, such as sm_90 or gfx1100
  -mattr=+A,-B         Features, such as +ptx87
  -filetype=asm|obj    What to write; the default is asm
  -o OUT               The default is the input's name with .s or .o, or standard output
  -O0 to -O3, -fp-contract, -denormal-fp-math-f32, -nvptx-prec-divf32, -nvptx-prec-sqrtf32, -nvptx-fma-level

The options of `warpsmith compile` are taken too.
";

/// Options with a value, which may also be the next argument.
#[rustfmt::skip]
const WITH_VALUE: &[&str] = &[
    "o", "march", "mtriple", "mcpu", "mattr", "filetype", "fp-contract", "denormal-fp-math", "denormal-fp-math-f32",
    "nvptx-prec-divf32", "nvptx-fma-level", "relocation-model", "code-model", "frame-pointer", "float-abi",
];

#[rustfmt::skip]
const WITH_NO_EFFECT: &[&str] = &[
    "relocation-model", "code-model", "frame-pointer", "float-abi", "asm-verbose", "verify-machineinstrs",
    "disable-verify", "global-isel", "fast-isel", "nvptx-sched4reg", "nvptx-short-ptr", "nvptx-mad-wide-opt",
    "enable-unsafe-fp-math", "enable-no-nans-fp-math", "enable-no-infs-fp-math", "enable-no-signed-zeros-fp-math",
    "enable-no-trapping-fp-math", "function-sections", "data-sections", "opaque-pointers",
];

/// Whether the program was started under a name such as `llc` or `llc-22`.
pub fn is_own_name(program: &OsStr) -> bool {
    Path::new(program).file_stem().and_then(OsStr::to_str).is_some_and(|stem| stem.split('-').next() == Some("llc"))
}

/// Our spelling of an option that is LLVM's alone.
fn respelled(name: &str, value: &str) -> Option<String> {
    let is_on = !matches!(value, "0" | "false");
    Some(match (name, value) {
        ("filetype", "asm") => "--emit=asm".to_owned(),
        ("filetype", "obj") => "--emit=object".to_owned(),
        ("O", level) => format!("-O{level}"),
        ("mcpu" | "mattr" | "fp-contract", _) => format!("-{name}={value}"),
        ("nvptx-fma-level", _) => format!("--fmad={is_on}"),
        ("nvptx-prec-sqrtf32", _) => format!("--prec-sqrt={is_on}"),
        ("nvptx-prec-divf32", _) => format!("--prec-div={}", !matches!(value, "0" | "1")),
        ("denormal-fp-math" | "denormal-fp-math-f32", _) => format!("--ftz={}", value == "preserve-sign"),
        _ => return None,
    })
}

pub fn main(arguments: Vec<OsString>) -> Outcome {
    let mut arguments = arguments.iter().map(|argument| as_text(argument).to_owned());
    // LLVM's writes line information wherever the input has some.
    let mut own: Vec<String> = ["-x=ir", "--emit=asm", "-lineinfo"].map(String::from).into();
    let (mut destination, mut is_for_nvidia, mut extension) = (None, false, "s");
    while let Some(argument) = arguments.next() {
        let option = argument.strip_prefix('-').map_or("", |rest| rest.strip_prefix('-').unwrap_or(rest));
        let (name, value) = match option.split_once('=') {
            Some((name, value)) => (name, value.to_owned()),
            None if WITH_VALUE.contains(&option) => {
                (option, arguments.next().unwrap_or_else(|| refuse_command_line(format!("`{argument}` needs a value"))))
            }
            None => (option, String::new()),
        };
        if name == "filetype" {
            extension = if value == "obj" { "o" } else { "s" };
        }
        match name {
            "help" | "h" => return output::print(USAGE),
            "version" => return output::print(version()),
            "o" => destination = Some(PathBuf::from(value)),
            "march" | "mtriple" => is_for_nvidia = value.starts_with("nvptx"),
            _ if WITH_NO_EFFECT.contains(&name) || (name == "mattr" && value.is_empty()) => {}
            _ => own.push(respelled(name, &value).unwrap_or_else(|| argument.clone())),
        }
    }
    let (mut options, others) = Options::parse_known(own).unwrap_or_else(|error| refuse_command_line(error));
    let input = match &others[..] {
        _ if let Some(unknown) = others.iter().find(|other| other.starts_with('-') && other.len() > 1) => {
            refuse_command_line(format!("`{unknown}` is not a known option"))
        }
        [] => Path::new("-"),
        [only] => Path::new(only),
        _ => refuse_command_line("`llc` takes one input"),
    };
    if !options.names_target() && !is_for_nvidia {
        refuse_command_line("`-mcpu` is needed, such as `-mcpu=sm_90`");
    }
    let is_piped = output::is_standard_stream(input);
    let destination =
        destination.unwrap_or_else(|| if is_piped { input.into() } else { input.with_extension(extension) });
    options.list_dependencies();
    let compiled = input::compile(input, &options)?;
    output::refuse_overwriting(&compiled.dependencies, [&destination]);
    console::show(&compiled.log);
    output::save(&destination, compiled.bytes())
}

fn version() -> String {
    let own = env!("CARGO_PKG_VERSION");
    format!(
        "warpsmith {own}, in place of llc:
  LLVM version {LLVM_VERSION}

  Registered Targets:
    amdgcn  - AMD GCN GPUs
    nvptx64 - NVIDIA PTX 64-bit
    r600    - AMD GPUs HD2XXX-HD6XXX
"
    )
}
