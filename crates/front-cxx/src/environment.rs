//! What a program finds before its first line: NVRTC's predefined macros, and the built-in headers.

use std::fmt::Write;

use warpsmith_base::Text;
use warpsmith_preprocess::{BuiltinHeader, Language};

use crate::names;
use crate::options::{MacroOption, Options, Standard};

/// The macros that no option changes. The version is that of the NVRTC whose behaviour we follow.
const ALWAYS: &str = "\
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 88
#define __WARPSMITH__ 1
#define __LP64__ 1
#define __cpp_rvalue_references 200610L
#define __cpp_variadic_templates 200704L
";

const SINCE_CXX14: &str = "\
#define __cpp_generic_lambdas 201304L
#define __cpp_variable_templates 201304L
";

const SINCE_CXX17: &str = "\
#define __cpp_constexpr 201603L
#define __cpp_deduction_guides 201703L
#define __cpp_fold_expressions 201603L
#define __cpp_if_constexpr 201606L
#define __cpp_inline_variables 201606L
#define __cpp_noexcept_function_type 201510L
#define __cpp_structured_bindings 201606L
";

/// The directives that run before the main file.
pub fn prologue(options: &Options) -> Text {
    let (version, features): (_, &[&str]) = match options.standard {
        Standard::Cxx11 => ("201103L", &[]),
        Standard::Cxx14 => ("201402L", &[SINCE_CXX14]),
        Standard::Cxx17 => ("201703L", &[SINCE_CXX14, SINCE_CXX17]),
        Standard::Cxx20 => ("202002L", &[SINCE_CXX14, SINCE_CXX17]),
    };
    let mut text = String::with_capacity(2048);
    let mut digits = itoa::Buffer::new();
    let arch = digits.format(options.arch);
    text.extend([ALWAYS, "#define __cplusplus ", version, "\n"]);
    text.extend(["#define __CUDA_ARCH__ ", arch, "\n#define __CUDA_ARCH_LIST__ ", arch, "\n"]);
    text.extend(features.iter().copied());
    // Writing to a string cannot fail.
    if options.arch_specific {
        let _ = writeln!(text, "#define __CUDA_ARCH_SPECIFIC__ {arch}\n#define __CUDA_ARCH_FAMILY_SPECIFIC__ {arch}");
        let _ = writeln!(text, "#define __CUDA_ARCH_FEAT_SM{}_ALL 1", options.arch / 10);
    }
    if options.relocatable {
        text.push_str("#define __CUDACC_RDC__ 1\n");
    }
    for option in &options.macros {
        // A line break in an option would start another directive.
        let _ = match option {
            MacroOption::Define(definition) => {
                let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
                writeln!(text, "#define {} {}\n", name.replace('\n', " "), value.replace('\n', " "))
            }
            MacroOption::Undefine(name) => writeln!(text, "#undef {}", name.replace('\n', " ")),
        };
    }
    text.push_str(warpsmith_devlib::PROLOGUE);
    for header in &options.pre_includes {
        let _ = writeln!(text, "#include \"{}\"", header.replace('\n', " "));
    }
    Text::Shared(text.into())
}

pub struct Cuda;

impl Language for Cuda {
    fn builtin_header(&self, name: &str) -> Option<BuiltinHeader> {
        warpsmith_devlib::header(name)
    }

    fn has_builtin(&self, name: &str) -> bool {
        let is_own = name.starts_with("__") && names::ALL.contains(&name);
        let is_declared =
            || warpsmith_ir::builtins::lookup(name).is_some() || !warpsmith_devlib::declarations(name).is_empty();
        is_own || (name.starts_with("__builtin_") && is_declared())
    }

    fn attribute_version(&self, name: &str) -> u32 {
        match name.trim_matches('_') {
            "noreturn" => 200809,
            "deprecated" => 201309,
            "fallthrough" | "maybe_unused" | "nodiscard" => 201603,
            "aligned" | "always_inline" | "noinline" | "packed" | "unused" => 1,
            _ => 0,
        }
    }
}
