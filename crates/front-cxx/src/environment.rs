//! What a program finds before its first line: its dialect's predefined macros, and the built-in headers.

use std::fmt::Write;

use warpsmith_base::Text;
use warpsmith_devlib::{C_MACROS, CLANG_MACROS, OPENCL_MACROS};
use warpsmith_ir::Intrinsic;
use warpsmith_preprocess::{BuiltinHeader, Language};

use crate::names;
use crate::options::{Device, Dialect, Family, MacroOption, Options, Standard};
use crate::parse::is_known_attribute;
use crate::sema::atomic::AtomicName;

/// The version is that of the NVRTC whose behaviour we follow.
const CUDA: &str = "\
#define __CUDACC__ 1
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_RTC_BUILTIN_VECTOR_TYPES__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 88
#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1
#define __CUDA_API_VER_MAJOR__ 13
#define __CUDA_API_VER_MINOR__ 0
#define __NV_BUILTIN_INITIALIZER_LIST 1
#define __NV_BUILTIN_MOVE_FORWARD 1
";

const ALWAYS: &str = "\
#define __WARPSMITH__ 1
#define __LP64__ 1
#define __STDC__ 1
";

const SINCE_CXX11: &str = "\
#define __STDC_HOSTED__ 1
#define __cpp_alias_templates 200704L
#define __cpp_attributes 200809L
#define __cpp_decltype 200707L
#define __cpp_delegating_constructors 200604L
#define __cpp_inheriting_constructors 201511L
#define __cpp_initializer_lists 200806L
#define __cpp_lambdas 200907L
#define __cpp_nsdmi 200809L
#define __cpp_raw_strings 200710L
#define __cpp_ref_qualifiers 200710L
#define __cpp_rvalue_references 200610L
#define __cpp_unicode_characters 200704L
#define __cpp_unicode_literals 200710L
#define __cpp_user_defined_literals 200809L
#define __cpp_variadic_templates 200704L
";

const CXX11: &str = "\
#define __cplusplus 201103L
#define __cpp_constexpr 200704L
";

const CXX14: &str = "\
#define __cplusplus 201402L
#define __cpp_constexpr 201304L
";

const SINCE_CXX14: &str = "\
#define __cpp_aggregate_nsdmi 201304L
#define __cpp_binary_literals 201304L
#define __cpp_decltype_auto 201304L
#define __cpp_generic_lambdas 201304L
#define __cpp_init_captures 201304L
#define __cpp_return_type_deduction 201304L
#define __cpp_template_template_args 201611L
#define __cpp_variable_templates 201304L
";

const SINCE_CXX17: &str = "\
#define __cpp_aggregate_bases 201603L
#define __cpp_capture_star_this 201603L
#define __cpp_constexpr 201603L
#define __cpp_deduction_guides 201703L
#define __cpp_enumerator_attributes 201411L
#define __cpp_fold_expressions 201603L
#define __cpp_guaranteed_copy_elision 201606L
#define __cpp_hex_float 201603L
#define __cpp_if_constexpr 201606L
#define __cpp_inline_variables 201606L
#define __cpp_namespace_attributes 201411L
#define __cpp_noexcept_function_type 201510L
#define __cpp_nontype_template_args 201411L
#define __cpp_nontype_template_parameter_auto 201606L
#define __cpp_range_based_for 201603L
#define __cpp_static_assert 201411L
#define __cpp_structured_bindings 201606L
#define __cpp_variadic_using 201611L
";

fn cxx_macros(standard: Standard) -> &'static [&'static str] {
    match standard {
        Standard::Cxx11 => &[SINCE_CXX11, CXX11],
        Standard::Cxx14 => &[SINCE_CXX11, CXX14, SINCE_CXX14],
        Standard::Cxx17 => &[SINCE_CXX11, "#define __cplusplus 201703L\n", SINCE_CXX14, SINCE_CXX17],
        Standard::Cxx20 => &[SINCE_CXX11, "#define __cplusplus 202002L\n", SINCE_CXX14, SINCE_CXX17],
    }
}

fn cuda_macros(options: &Options, text: &mut String) {
    let mut digits = itoa::Buffer::new();
    let arch = digits.format(options.arch);
    text.extend([CUDA, "#define __CUDA_ARCH__ ", arch, "\n#define __CUDA_ARCH_LIST__ ", arch, "\n"]);
    text.extend(cxx_macros(options.standard).iter().copied());
    let float = options.float;
    let switches = [
        ("#define __CUDA_FTZ ", float.flush_denormals),
        ("#define __CUDA_PREC_DIV ", !float.approximate_division),
        ("#define __CUDA_PREC_SQRT ", !float.approximate_square_root),
        ("#define __USE_FAST_MATH__ ", float.fast_math),
    ];
    text.extend(switches.into_iter().flat_map(|(start, is_on)| [start, if is_on { "1\n" } else { "0\n" }]));
    // Writing to a string cannot fail.
    if options.arch_suffix.is_some() {
        let _ = writeln!(text, "#define __CUDA_ARCH_FAMILY_SPECIFIC__ {arch}");
    }
    if options.arch_suffix == Some('a') {
        let _ = writeln!(text, "#define __CUDA_ARCH_SPECIFIC__ {arch}");
        let _ = writeln!(text, "#define __CUDA_ARCH_FEAT_SM{}_ALL 1", options.arch / 10);
    }
    if options.relocatable {
        text.push_str("#define __CUDACC_RDC__ 1\n");
    }
}

/// The processor, and its generation: `gfx1100` is of `GFX11`, and `gfx90a` of `GFX9`.
fn amd_macros(device: Device, text: &mut String) {
    let (name, lanes) = (device.name, device.wave_lanes);
    let generation = name[..name.len().saturating_sub(2)].to_uppercase();
    let _ = writeln!(text, "#define __{name}__ 1\n#define __{generation}__ 1\n#define __amdgcn_processor__ \"{name}\"");
    let _ = writeln!(text, "#define __AMDGCN_WAVEFRONT_SIZE__ {lanes}\n#define __AMDGCN_WAVEFRONT_SIZE {lanes}");
}

fn hip_macros(options: &Options, text: &mut String) {
    text.push_str(CLANG_MACROS);
    text.extend(cxx_macros(options.standard).iter().copied());
    if options.device.family == Family::Gcn {
        text.push_str("#define __AMDGPU__ 1\n#define __AMDGCN__ 1\n#define __AMD__ 1\n");
        amd_macros(options.device, text);
    }
    if options.float.fast_math {
        text.push_str("#define __FAST_MATH__ 1\n");
    }
}

/// Programs take `__AMDGCN__` as leave to use GCN assembly, so it is not among these.
fn opencl_macros(options: &Options, text: &mut String) {
    let Options { device, opencl, .. } = *options;
    text.push_str(CLANG_MACROS);
    let _ = writeln!(text, "#define __OPENCL_C_VERSION__ {}", opencl.version);
    let _ = writeln!(text, "#define __OPENCL_VERSION__ {}", opencl.version.max(120));
    let switches = [
        ("cl_khr_fp64", device.has_doubles),
        ("cl_khr_fp16", device.has_halves),
        ("cl_khr_int64_base_atomics", device.has_wide_atomics),
        ("cl_khr_int64_extended_atomics", device.has_wide_atomics),
        ("__FAST_RELAXED_MATH__", opencl.is_relaxed),
    ];
    text.extend(switches.iter().filter(|switch| switch.1).flat_map(|switch| ["#define ", switch.0, " 1\n"]));
    if device.family == Family::Gcn {
        amd_macros(device, text);
    }
    text.push_str(OPENCL_MACROS);
}

/// The directives that run before the main file.
pub fn prologue(options: &Options) -> Text {
    let mut text = String::with_capacity(3072);
    text.push_str(ALWAYS);
    match options.dialect {
        Dialect::Cuda => cuda_macros(options, &mut text),
        Dialect::Hip => hip_macros(options, &mut text),
        Dialect::OpenCl => opencl_macros(options, &mut text),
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
    text.extend(match options.dialect {
        Dialect::Cuda => [warpsmith_devlib::CUDA_MACROS, C_MACROS],
        Dialect::Hip => [warpsmith_devlib::HIP_MACROS, C_MACROS],
        Dialect::OpenCl => ["", ""],
    });
    for header in &options.pre_includes {
        let _ = writeln!(text, "#include \"{}\"", header.replace('\n', " "));
    }
    Text::Shared(text.into())
}

impl Language for Dialect {
    fn builtin_header(&self, name: &str) -> Option<BuiltinHeader> {
        let is_offered = match self {
            Dialect::Cuda => !name.starts_with("hip/"),
            // These take a warp to have 32 lanes.
            Dialect::Hip => !name.starts_with("cooperative_groups") && name != "mma.h",
            Dialect::OpenCl => false,
        };
        warpsmith_devlib::header(name).filter(|_| is_offered)
    }

    fn has_builtin(&self, name: &str) -> bool {
        let is_own = name.starts_with("__") && names::ALL.contains(&name);
        let is_declared = || {
            warpsmith_ir::builtins::lookup(name).is_some()
                || warpsmith_devlib::declarations(name)
                    .iter()
                    .any(|it| *self != Dialect::Cuda || it.header != Some("clang"))
        };
        let is_atomic = AtomicName::parse(name).is_some_and(|atomic| atomic.exists_in(*self));
        is_own
            || is_atomic
            || (name.starts_with("__builtin_") && (is_declared() || Intrinsic::by_c_name(name).is_some()))
    }

    fn attribute_version(&self, name: &str) -> u32 {
        match name.trim_matches('_') {
            "noreturn" => 200809,
            "deprecated" => 201309,
            "fallthrough" | "maybe_unused" | "nodiscard" => 201603,
            "aligned" | "always_inline" | "noinline" | "packed" | "unused" => 1,
            other => (*self != Dialect::Cuda && is_known_attribute(other)).into(),
        }
    }
}
