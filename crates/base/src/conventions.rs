//! Names and numbers that the compiler and whatever launches its code must agree on.

/// The dynamic shared memory of a PTX module whose kernels take their `__local` pointers as offsets into it.
pub const LOCAL_ARGUMENTS: &str = "__local_arguments";

/// That of OpenCL's largest type.
pub const LOCAL_ARGUMENT_ALIGNMENT: u32 = 128;

/// How many textures a shader may read, on any target.
pub const TEXTURE_UNITS: u32 = 18;
