//! Every option: its spellings, what it does, and its line of help.

use warpsmith_front_cxx::{ExecutionSpace, MacroOption, Standard};
use warpsmith_opt::Level;

use super::{Emit, Language, Options, backend};
use crate::link::Linked;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    None,
    /// After `=`, or as the next argument. The text names it in the help.
    Value(&'static str),
    /// Like `Value`, or straight after the first spelling: `-DNAME`.
    Joined(&'static str),
}

impl Argument {
    pub fn is_needed(self) -> bool {
        self != Argument::None
    }
}

type Outcome = Result<(), String>;

pub struct Spelling {
    pub names: &'static [&'static str],
    pub argument: Argument,
    help: &'static str,
    pub apply: fn(&mut Options, &str) -> Outcome,
}

const fn option(
    names: &'static [&'static str],
    argument: Argument,
    help: &'static str,
    apply: fn(&mut Options, &str) -> Outcome,
) -> Spelling {
    Spelling { names, argument, help, apply }
}

fn set<T>(field: &mut T, value: T) -> Outcome {
    *field = value;
    Ok(())
}

fn add<T>(list: &mut Vec<T>, item: T) -> Outcome {
    list.push(item);
    Ok(())
}

fn choose<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<T, String> {
    choices.iter().find(|choice| choice.0 == value).map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        let (last, others) = names.split_last().expect("there are choices");
        if others.is_empty() { format!("expected {last}") } else { format!("expected {} or {last}", others.join(", ")) }
    })
}

fn truth(value: &str) -> Result<bool, String> {
    choose(value, &[("1", true), ("0", false)]).or_else(|_| choose(value, &[("true", true), ("false", false)]))
}

fn one_line(value: &str) -> Result<String, String> {
    if value.contains(['\n', '\r']) { Err("its value must be one line".to_owned()) } else { Ok(value.to_owned()) }
}

fn define(options: &mut Options, definition: &str) -> Outcome {
    add(&mut options.front.macros, MacroOption::Define(one_line(definition)?))
}

fn undefine_unless(options: &mut Options, is_kept: bool, name: &str) -> Outcome {
    options.front.macros.extend((!is_kept).then(|| MacroOption::Undefine(name.to_owned())));
    Ok(())
}

fn set_target(options: &mut Options, name: &str) -> Outcome {
    (options.names_target, options.names_virtual_target) = (true, name.starts_with("compute_"));
    set(&mut options.backend, backend::parse(name)?)
}

fn set_level(options: &mut Options, level: &str) -> Outcome {
    set(&mut options.level, choose(level, &[("0", Level::O0), ("1", Level::O1), ("2", Level::O2), ("3", Level::O3)])?)
}

fn set_standard(options: &mut Options, name: &str) -> Outcome {
    use Standard::*;
    if name.to_uppercase().starts_with("CL") {
        return set_opencl_version(options, name);
    }
    let standards = [("c++03", Cxx11), ("c++11", Cxx11), ("c++14", Cxx14), ("c++17", Cxx17), ("c++20", Cxx20)];
    set(&mut options.front.standard, choose(&name.replace("gnu", "c"), &standards)?)
}

fn set_opencl_version(options: &mut Options, name: &str) -> Outcome {
    let versions = [("CL1.0", 100), ("CL1.1", 110), ("CL1.2", 120), ("CL2.0", 200), ("CL3.0", 300)];
    set(&mut options.front.opencl.version, choose(&name.to_uppercase(), &versions)?)
}

/// The library stays accurate, since OpenCL's relaxed `pow` must still take negative bases.
fn relax_opencl_maths(options: &mut Options, _: &str) -> Outcome {
    set(&mut options.front.opencl.is_relaxed, true)
}

fn set_contraction(options: &mut Options, contracts: bool) -> Outcome {
    options.contracts = Some(contracts);
    set(&mut options.front.float.contract, contracts)
}

fn set_contraction_mode(options: &mut Options, mode: &str) -> Outcome {
    let contracts = choose(mode, &[("fast", true), ("fast-honor-pragmas", true), ("on", true), ("off", false)])?;
    let overrides_llvm_flags = matches!(mode, "fast" | "off");
    options.contracts = overrides_llvm_flags.then_some(contracts);
    set(&mut options.front.float.contract, contracts)
}

/// Zero is no limit.
fn set_max_registers(options: &mut Options, count: &str) -> Outcome {
    let count: u32 = count.parse().map_err(|_| "expected a number")?;
    set(&mut options.max_registers, (count > 0).then_some(count))
}

fn set_emit(options: &mut Options, form: &str) -> Outcome {
    let forms = [
        ("asm", Emit::Assembly),
        ("object", Emit::Object),
        ("ir", Emit::Ir),
        ("preprocessed", Emit::Preprocessed),
        ("module", Emit::Module),
    ];
    set(&mut options.emit, choose(form, &forms)?)
}

const BOOLEAN: Argument = Argument::Value("true|false");
const IGNORED: &str = "Accepted, and changes nothing";

pub static SPELLINGS: &[Spelling] = &[
    option(
        &["--target", "--gpu-architecture", "-arch", "--offload-arch", "-mcpu"],
        Argument::Value("T"),
        "The processor, such as sm_90, compute_90 or gfx1100",
        set_target,
    ),
    option(&["--features", "-mattr"], Argument::Value("+A,-B"), "Add or remove target features", |options, list| {
        add(&mut options.features, list.to_owned())
    }),
    option(
        &["--emit"],
        Argument::Value("asm|object|ir|preprocessed|module"),
        "What to write; the default is loadable",
        set_emit,
    ),
    option(
        &["-x"],
        Argument::Joined("cuda|hip|cl|ir"),
        "The language, whatever the file's extension",
        |options, language| set(&mut options.language, Some(choose(language, Language::NAMES)?)),
    ),
    option(&["--link"], Argument::Value("FILE"), "Link this LLVM IR or module to the input", |options, file| {
        add(&mut options.linked_files, Linked { source: file.to_owned(), is_library: false })
    }),
    option(
        &["--link-library", "-mlink-builtin-bitcode"],
        Argument::Value("FILE"),
        "Take from this LLVM IR what the input's lacks",
        |options, file| add(&mut options.linked_files, Linked { source: file.to_owned(), is_library: true }),
    ),
    option(&["--instantiate"], Argument::Value("EXPR"), "Instantiate a kernel template", |options, expression| {
        add(&mut options.front.name_expressions, expression.to_owned())
    }),
    option(&["-D", "--define-macro"], Argument::Joined("NAME[=VALUE]"), "Define a macro", define),
    option(&["-U", "--undefine-macro"], Argument::Joined("NAME"), "Undefine a macro", |options, name| {
        add(&mut options.front.macros, MacroOption::Undefine(one_line(name)?))
    }),
    option(
        &["-I", "--include-path", "-isystem"],
        Argument::Joined("DIR"),
        "Look for headers here",
        |options, folder| add(&mut options.front.include_folders, folder.to_owned()),
    ),
    option(
        &["--no-source-include", "-no-source-include"],
        Argument::None,
        "Do not look for a header beside the file that includes it",
        |options, _| set(&mut options.front.looks_beside_includer, false),
    ),
    option(&["--pre-include", "-include"], Argument::Value("HEADER"), "Include a header first", |options, header| {
        add(&mut options.front.pre_includes, one_line(header)?)
    }),
    option(&["--std", "-std"], Argument::Value("c++NN"), "The C++ standard; the default is c++17", set_standard),
    option(&["-cl-std"], Argument::Value("CLN.N"), "The OpenCL C version; the default is CL1.2", set_opencl_version),
    option(
        &["-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations"],
        Argument::None,
        "In OpenCL C, approximate division and square roots",
        relax_opencl_maths,
    ),
    option(
        &["-cl-single-precision-constant"],
        Argument::None,
        "In OpenCL C, a literal with no suffix is a float",
        |options, _| set(&mut options.front.opencl.has_single_constants, true),
    ),
    option(
        &["-cl-denorms-are-zero", "-fgpu-flush-denormals-to-zero", "-fcuda-flush-denormals-to-zero"],
        Argument::None,
        "The same as -ftz=true",
        |options, _| set(&mut options.flushes_denormals, Some(true)),
    ),
    option(
        &["-fno-gpu-flush-denormals-to-zero", "-fno-cuda-flush-denormals-to-zero"],
        Argument::None,
        "The same as -ftz=false",
        |options, _| set(&mut options.flushes_denormals, Some(false)),
    ),
    option(&["-cl-opt-disable"], Argument::None, "The same as -O0", |options, _| set(&mut options.level, Level::O0)),
    option(
        &["--device-as-default-execution-space", "-default-device"],
        Argument::None,
        "Functions with no annotation are device functions",
        |options, _| set(&mut options.front.default_execution_space, ExecutionSpace::Device),
    ),
    option(
        &["--relocatable-device-code", "-rdc"],
        BOOLEAN,
        "Keep external device functions, and allow undefined ones",
        |options, value| set(&mut options.front.relocatable, truth(value)?),
    ),
    option(&["--device-c", "-dc", "-fgpu-rdc"], Argument::None, "The same as -rdc=true", |options, _| {
        set(&mut options.front.relocatable, true)
    }),
    option(&["--device-w", "-dw", "-fno-gpu-rdc"], Argument::None, "The same as -rdc=false", |options, _| {
        set(&mut options.front.relocatable, false)
    }),
    option(&["-O", "-opt"], Argument::Joined("0|1|2|3"), "How much to optimise; the default is 3", set_level),
    option(
        &["--use_fast_math", "-use_fast_math", "-ffast-math"],
        Argument::None,
        "Fast, less accurate maths",
        |options, _| set(&mut options.front.float.fast_math, true),
    ),
    option(&["--ftz", "-ftz"], BOOLEAN, "Flush single-precision denormals to zero", |options, value| {
        set(&mut options.flushes_denormals, Some(truth(value)?))
    }),
    option(
        &["-cl-fp32-correctly-rounded-divide-sqrt"],
        Argument::None,
        "IEEE division and square root in OpenCL C, on the targets where that is not the default",
        |options, _| set(&mut options.insists_on_ieee, true),
    ),
    option(&["--prec-div", "-prec-div"], BOOLEAN, "IEEE single-precision division", |options, value| {
        set(&mut options.divides_exactly, Some(truth(value)?))
    }),
    option(&["--prec-sqrt", "-prec-sqrt"], BOOLEAN, "IEEE single-precision square root", |options, value| {
        set(&mut options.takes_roots_exactly, Some(truth(value)?))
    }),
    option(&["--fmad", "-fmad", "-fma"], BOOLEAN, "Fuse multiplies and adds", |options, value| {
        set_contraction(options, truth(value)?)
    }),
    option(
        &["-ffp-contract", "-fp-contract"],
        Argument::Value("fast|on|off"),
        "The same as --fmad",
        set_contraction_mode,
    ),
    option(&["--restrict", "-restrict"], Argument::None, "Every kernel's pointers are __restrict__", |options, _| {
        set(&mut options.restricts_pointers, true)
    }),
    option(
        &["--maxrregcount", "-maxrregcount", "-maxreg"],
        Argument::Value("N"),
        "Limit a thread's registers",
        set_max_registers,
    ),
    option(&["--device-debug", "-G"], Argument::None, "The same as -lineinfo -D__CUDACC_DEBUG__", |options, _| {
        options.line_info = true;
        define(options, "__CUDACC_DEBUG__")
    }),
    option(
        &["--device-int128", "-device-int128"],
        Argument::None,
        "The same as -D__CUDACC_RTC_INT128__",
        |options, _| define(options, "__CUDACC_RTC_INT128__"),
    ),
    option(&["--extensible-whole-program", "-ewp"], Argument::None, "The same as -D__CUDACC_EWP__", |options, _| {
        define(options, "__CUDACC_EWP__")
    }),
    option(&["--minimal", "-minimal"], Argument::None, "The same as -D__CUDACC_RTC_MINIMAL__", |options, _| {
        define(options, "__CUDACC_RTC_MINIMAL__")
    }),
    option(
        &["--builtin-move-forward", "-builtin-move-forward"],
        BOOLEAN,
        "Define __NV_BUILTIN_MOVE_FORWARD",
        |options, value| undefine_unless(options, truth(value)?, "__NV_BUILTIN_MOVE_FORWARD"),
    ),
    option(
        &["--builtin-initializer-list", "-builtin-initializer-list"],
        BOOLEAN,
        "Define __NV_BUILTIN_INITIALIZER_LIST",
        |options, value| undefine_unless(options, truth(value)?, "__NV_BUILTIN_INITIALIZER_LIST"),
    ),
    option(&["--device-stack-protector", "-device-stack-protector"], BOOLEAN, "Refused if true", |_, value| {
        if truth(value)? { Err("warpsmith makes no stack canaries".to_owned()) } else { Ok(()) }
    }),
    option(
        &["--fdevice-syntax-only", "-fdevice-syntax-only"],
        Argument::None,
        "Only check the source",
        |options, _| set(&mut options.emit, Emit::Nothing),
    ),
    option(
        &["--generate-line-info", "-generate-line-info", "-lineinfo", "-g"],
        Argument::None,
        "Record source lines in the output",
        |options, _| set(&mut options.line_info, true),
    ),
    option(
        &["--resource-usage", "-res-usage"],
        Argument::None,
        "Report what each kernel takes of an AMD GPU",
        |options, _| set(&mut options.reports_resources, true),
    ),
    option(&["--disable-warnings", "-w"], Argument::None, "Show no warnings", |options, _| {
        set(&mut options.hides_warnings, true)
    }),
    option(&["--verify-ir"], Argument::None, "Check the IR after each pass", |options, _| {
        set(&mut options.verifies, true)
    }),
    option(&["--print-passes"], Argument::None, "Log the IR after each pass", |options, _| {
        set(&mut options.prints_passes, true)
    }),
    option(&["--time-passes"], Argument::None, "Log the time that each step takes", |options, _| {
        set(&mut options.times_passes, true)
    }),
    option(&["--dlink-time-opt", "-dlto", "-gen-lto"], Argument::None, "The same as --emit module", |options, _| {
        set(&mut options.emit, Emit::Module)
    }),
    option(&["-E"], Argument::None, "The same as --emit preprocessed", |options, _| {
        set(&mut options.emit, Emit::Preprocessed)
    }),
    option(&["--optix-ir", "-optix-ir"], Argument::None, "Refused", |_, _| {
        Err("warpsmith makes no OptiX IR".to_owned())
    }),
    option(FLAGS_WITH_NO_EFFECT, Argument::None, IGNORED, |_, _| Ok(())),
    option(VALUES_WITH_NO_EFFECT, Argument::Value("VALUE"), IGNORED, |_, _| Ok(())),
    option(&["-W"], Argument::Joined("WARNING"), IGNORED, |_, _| Ok(())),
];

#[rustfmt::skip]
const FLAGS_WITH_NO_EFFECT: &[&str] = &[
    "--device-float128", "-device-float128", "--no-cache", "-no-cache", "--gen-opt-lto", "-gen-opt-lto",
    "--extra-device-vectorization", "-extra-device-vectorization",
    "--pch", "-pch", "--expt-relaxed-constexpr",
    "--display-error-number", "-err-no", "--no-display-error-number", "-no-err-no",
    "--no-lineinfo-inlined-at", "-no-lineinfo-ia",
    "-nogpuinc", "-nogpulib", "-mcumode", "-nvptx-short-ptr", "-nvptx-mad-wide-opt",
    "-cl-mad-enable", "-cl-no-signed-zeros", "-cl-finite-math-only", "-cl-strict-aliasing", "-cl-kernel-arg-info",
    "-cl-uniform-work-group-size", "-cl-no-subgroup-ifp",
    "-munsafe-fp-atomics", "-mno-unsafe-fp-atomics", "-mno-cumode",
    "-fhip-fp32-correctly-rounded-divide-sqrt", "-fno-strict-aliasing", "-fno-math-errno", "-fno-exceptions", "-fPIC",
    "-c",
];

#[rustfmt::skip]
const VALUES_WITH_NO_EFFECT: &[&str] = &[
    "--ptxas-options", "-Xptxas", "--dopt", "-dopt", "--Ofast-compile", "-Ofc", "--split-compile", "-split-compile",
    "--diag-suppress", "-diag-suppress", "--diag-warn", "-diag-warn", "--diag-error", "-diag-error",
    "--brief-diagnostics", "-brief-diag", "--optimization-info", "-opt-info", "--jump-table-density", "-jtd",
    "--time", "-time", "--fdevice-time-trace", "-fdevice-time-trace",
    "--modify-stack-limit", "-modify-stack-limit", "--frandom-seed", "-frandom-seed", "--pch-dir", "-pch-dir",
    "--create-pch", "-create-pch", "--use-pch", "-use-pch", "--pch-verbose", "-pch-verbose", "--pch-messages",
    "-pch-messages", "--instantiate-templates-in-pch", "-instantiate-templates-in-pch", "-jump-table-density",
    "-Xclang", "-mtriple", "--hip-version", "-mllvm", "--rocm-path", "--hip-path", "--version-ident", "-dQ",
];

/// The first spelling of each option that has an effect, with whether it takes a value, and its help.
pub fn option_names() -> impl Iterator<Item = (&'static str, bool, &'static str)> {
    let effective = SPELLINGS.iter().filter(|spelling| spelling.help != IGNORED);
    effective.map(|spelling| (spelling.names[0], spelling.argument.is_needed(), spelling.help))
}

/// A description of every option, for a terminal.
pub fn option_help() -> String {
    const WIDTH: usize = 110;
    let mut help = String::from("Compiler options:\n");
    for spelling in SPELLINGS {
        let mut line = String::from(" ");
        for (index, name) in spelling.names.iter().enumerate() {
            line += if index > 0 { "," } else { "" };
            if line.len() + name.len() > WIDTH {
                help += &(std::mem::replace(&mut line, String::from(" ")) + "\n");
            }
            line += &format!(" {name}");
        }
        if let Argument::Value(value) | Argument::Joined(value) = spelling.argument {
            line += &format!(" <{value}>");
        }
        help += &format!("{line}\n          {}\n", spelling.help);
    }
    help
}
