//! `nvrtcResult`.

use std::ffi::{CStr, c_int};

/// The codes that we return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Status {
    Success = 0,
    InvalidInput = 3,
    InvalidProgram = 4,
    InvalidOption = 5,
    Compilation = 6,
    NoNameExpressionsAfterCompilation = 8,
    NoLoweredNamesBeforeCompilation = 9,
    NameExpressionNotValid = 10,
    InternalError = 11,
}

impl Status {
    pub(crate) fn name_of(code: c_int) -> &'static CStr {
        const NAMES: [&CStr; 12] = [
            c"NVRTC_SUCCESS",
            c"NVRTC_ERROR_OUT_OF_MEMORY",
            c"NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
            c"NVRTC_ERROR_INVALID_INPUT",
            c"NVRTC_ERROR_INVALID_PROGRAM",
            c"NVRTC_ERROR_INVALID_OPTION",
            c"NVRTC_ERROR_COMPILATION",
            c"NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
            c"NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
            c"NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
            c"NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
            c"NVRTC_ERROR_INTERNAL_ERROR",
        ];
        usize::try_from(code).ok().and_then(|index| NAMES.get(index)).unwrap_or(&c"NVRTC_ERROR unknown")
    }
}
