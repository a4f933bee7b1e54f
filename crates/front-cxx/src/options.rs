//! What a caller can choose about one compile.

/// The language of the source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    #[default]
    Cuda,
    Hip,
    OpenCl,
}

/// The kinds of target that source can tell apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Family {
    #[default]
    Ptx,
    Gcn,
    /// R600 and AMD IL.
    TeraScale,
}

/// What source can learn of the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Device {
    pub family: Family,
    /// Such as `gfx1100`.
    pub name: &'static str,
    pub wave_lanes: u32,
    /// Whether OpenCL offers `cl_khr_fp64`, and so keeps unsuffixed literals in double precision.
    pub has_doubles: bool,
    /// Whether OpenCL offers `cl_khr_fp16`.
    pub has_halves: bool,
    pub has_wide_atomics: bool,
}

impl Default for Device {
    fn default() -> Device {
        Device {
            family: Family::Ptx,
            name: "",
            wave_lanes: 32,
            has_doubles: true,
            has_halves: true,
            has_wide_atomics: true,
        }
    }
}

/// OpenCL's `-cl-*` options, beside those that are `FloatOptions`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpenClOptions {
    /// 120 for OpenCL C 1.2.
    pub version: u32,
    pub has_single_constants: bool,
    /// `-cl-fast-relaxed-math`.
    pub is_relaxed: bool,
}

impl Default for OpenClOptions {
    fn default() -> OpenClOptions {
        OpenClOptions { version: 120, has_single_constants: false, is_relaxed: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Standard {
    Cxx11,
    Cxx14,
    #[default]
    Cxx17,
    Cxx20,
}

/// One `-D` or `-U`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroOption {
    /// `NAME`, `NAME=VALUE` or `NAME(ARGS)=VALUE`, as it follows `-D`.
    Define(String),
    Undefine(String),
}

/// Where a function with no `__host__`, `__device__` or `__global__` runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ExecutionSpace {
    #[default]
    Host,
    Device,
}

/// How freely floating-point arithmetic may be compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatOptions {
    /// Single-precision denormals are flushed to zero.
    pub flush_denormals: bool,
    /// A multiplication and an addition may become one fused operation.
    pub contract: bool,
    pub approximate_division: bool,
    pub approximate_square_root: bool,
    /// Library functions may use their fast, less accurate forms.
    pub fast_math: bool,
}

impl Default for FloatOptions {
    fn default() -> FloatOptions {
        FloatOptions {
            flush_denormals: false,
            contract: true,
            approximate_division: false,
            approximate_square_root: false,
            fast_math: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub dialect: Dialect,
    pub standard: Standard,
    /// Applied in order, after the predefined macros.
    pub macros: Vec<MacroOption>,
    pub include_folders: Vec<String>,
    /// A header in quotes is sought in the folder of the file that names it, before those.
    pub looks_beside_includer: bool,
    pub pre_includes: Vec<String>,
    pub default_execution_space: ExecutionSpace,
    /// External device functions are kept, and may be left undefined.
    pub relocatable: bool,
    /// Calls keep the vendor's convention, so that another compiler's code may be at either end.
    pub keeps_convention: bool,
    /// The value of `__CUDA_ARCH__`: 900 for `sm_90`.
    pub arch: u32,
    /// `a` for code that is for one architecture, as `sm_90a` is, and `f` for a family.
    pub arch_suffix: Option<char>,
    pub float: FloatOptions,
    pub device: Device,
    pub opencl: OpenClOptions,
    /// Kernels or variables to instantiate and name, such as `reduce<float, 128>`.
    pub name_expressions: Vec<String>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            dialect: Dialect::default(),
            standard: Standard::default(),
            macros: Vec::new(),
            include_folders: Vec::new(),
            looks_beside_includer: true,
            pre_includes: Vec::new(),
            default_execution_space: ExecutionSpace::default(),
            relocatable: false,
            keeps_convention: false,
            arch: 750,
            arch_suffix: None,
            float: FloatOptions::default(),
            device: Device::default(),
            opencl: OpenClOptions::default(),
            name_expressions: Vec::new(),
        }
    }
}
