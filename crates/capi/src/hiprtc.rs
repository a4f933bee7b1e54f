//! hipRTC's functions. They take what NVRTC's do, and give the same status codes.

use std::ffi::{CStr, c_char, c_int};

use crate::program::Interface;
use crate::{Compilation, Status, compilation, status, texts};

#[unsafe(no_mangle)]
pub extern "C" fn hiprtcGetErrorString(result: c_int) -> *const c_char {
    const NAMES: [&CStr; 12] = [
        c"HIPRTC_SUCCESS",
        c"HIPRTC_ERROR_OUT_OF_MEMORY",
        c"HIPRTC_ERROR_PROGRAM_CREATION_FAILURE",
        c"HIPRTC_ERROR_INVALID_INPUT",
        c"HIPRTC_ERROR_INVALID_PROGRAM",
        c"HIPRTC_ERROR_INVALID_OPTION",
        c"HIPRTC_ERROR_COMPILATION",
        c"HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE",
        c"HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
        c"HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
        c"HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
        c"HIPRTC_ERROR_INTERNAL_ERROR",
    ];
    usize::try_from(result).ok().and_then(|index| NAMES.get(index)).unwrap_or(&c"HIPRTC_ERROR unknown").as_ptr()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcCompileProgram(
    program: *mut Compilation,
    count: c_int,
    options: *const *const c_char,
) -> Status {
    // SAFETY: by the crate's contract.
    status(|| unsafe { compilation(program)?.compile(&texts(count, options)?, Interface::Hiprtc) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcCreateProgram(
    program: *mut *mut Compilation,
    source: *const c_char,
    name: *const c_char,
    header_count: c_int,
    headers: *const *const c_char,
    header_names: *const *const c_char,
) -> Status {
    // SAFETY: by the crate's contract.
    unsafe { crate::nvrtcCreateProgram(program, source, name, header_count, headers, header_names) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcDestroyProgram(program: *mut *mut Compilation) -> Status {
    // SAFETY: by the crate's contract.
    unsafe { crate::nvrtcDestroyProgram(program) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcAddNameExpression(program: *mut Compilation, expression: *const c_char) -> Status {
    // SAFETY: by the crate's contract.
    unsafe { crate::nvrtcAddNameExpression(program, expression) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcGetLoweredName(
    program: *mut Compilation,
    expression: *const c_char,
    name: *mut *const c_char,
) -> Status {
    // SAFETY: by the crate's contract.
    unsafe { crate::nvrtcGetLoweredName(program, expression, name) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcGetCodeSize(program: *mut Compilation, size: *mut usize) -> Status {
    // SAFETY: by the crate's contract.
    unsafe { crate::nvrtcGetPTXSize(program, size) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcGetCode(program: *mut Compilation, code: *mut c_char) -> Status {
    // SAFETY: by the crate's contract.
    unsafe { crate::nvrtcGetPTX(program, code) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcGetProgramLogSize(program: *mut Compilation, size: *mut usize) -> Status {
    // SAFETY: by the crate's contract.
    unsafe { crate::nvrtcGetProgramLogSize(program, size) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hiprtcGetProgramLog(program: *mut Compilation, log: *mut c_char) -> Status {
    // SAFETY: by the crate's contract.
    unsafe { crate::nvrtcGetProgramLog(program, log) }
}
