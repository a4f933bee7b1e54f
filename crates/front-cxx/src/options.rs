//! What a caller can choose about one compile.

/// The language of the source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    #[default]
    Cuda,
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
    pub pre_includes: Vec<String>,
    pub default_execution_space: ExecutionSpace,
    /// External device functions are kept, and may be left undefined.
    pub relocatable: bool,
    /// The value of `__CUDA_ARCH__`: 900 for `sm_90`.
    pub arch: u32,
    /// Whether the target has the `a` suffix, as `sm_90a` does.
    pub arch_specific: bool,
    pub float: FloatOptions,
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
            pre_includes: Vec::new(),
            default_execution_space: ExecutionSpace::default(),
            relocatable: false,
            arch: 750,
            arch_specific: false,
            float: FloatOptions::default(),
            name_expressions: Vec::new(),
        }
    }
}
