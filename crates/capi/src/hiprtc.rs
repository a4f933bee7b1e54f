//! hipRTC's functions.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

use warpsmith::{Language, Options};

use crate::compilation::{Compilation, Status, compilation, program_functions};
use crate::ffi::{exports, name_of, put_each, texts};

/// What hipRTC itself has given since ROCm 4.
const VERSION: [c_int; 2] = [9, 0];

#[unsafe(no_mangle)]
pub extern "C" fn hiprtcGetErrorString(result: c_int) -> *const c_char {
    const NAMES: &[&CStr] = &[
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
    let other = if result == Status::Linking as c_int { c"HIPRTC_ERROR_LINKING" } else { c"HIPRTC_ERROR unknown" };
    name_of(result, NAMES, other)
}

/// hipRTC's own defaults are the language HIP and the GPU at hand, which we cannot ask for.
fn prepare(options: &mut Options) -> Result<(), String> {
    options.set_default_language(Language::Hip);
    options.names_target().then_some(()).ok_or("name the processor, as in `--offload-arch=gfx1100`".into())
}

program_functions! {
    hiprtcCreateProgram, hiprtcDestroyProgram, hiprtcAddNameExpression, hiprtcGetLoweredName;
    Code: hiprtcGetCodeSize, hiprtcGetCode;
    LogIfAny: hiprtcGetProgramLogSize, hiprtcGetProgramLog;
}

exports! {
    fn hiprtcVersion(major: *mut c_int, minor: *mut c_int) {
        put_each(VERSION, [major, minor]).ok_or(Status::InvalidInput)
    }

    fn hiprtcCompileProgram(program: *mut Compilation, count: c_int, options: *const *const c_char) {
        compilation(program)?.compile(texts(count, options), prepare)
    }

    // We make no LLVM bitcode, and so have nothing to link. Clients that name these must still load.

    fn hiprtcGetBitcodeSize(_program: *mut Compilation, _size: *mut usize) {
        Err(Status::InvalidProgram)
    }

    fn hiprtcGetBitcode(_program: *mut Compilation, _bitcode: *mut c_char) {
        Err(Status::InvalidProgram)
    }

    fn hiprtcLinkCreate(_count: c_uint, _options: *mut c_void, _values: *mut c_void, _state: *mut c_void) {
        Err(Status::Linking)
    }

    fn hiprtcLinkAddData(_state: *mut c_void) {
        Err(Status::InvalidInput)
    }

    fn hiprtcLinkAddFile(_state: *mut c_void) {
        Err(Status::InvalidInput)
    }

    fn hiprtcLinkComplete(_state: *mut c_void) {
        Err(Status::InvalidInput)
    }

    fn hiprtcLinkDestroy(_state: *mut c_void) {
        Err(Status::InvalidInput)
    }
}
