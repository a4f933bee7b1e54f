//! NVRTC's functions. In place of a cubin they give PTX, which the driver loads by the same calls.

use std::ffi::{CStr, c_char, c_int, c_void};

use warpsmith::Processor;

use crate::CUDA_VERSION;
use crate::compilation::{Compilation, FlowCallback, Part, Status, compilation, program_functions};
use crate::ffi::{copy_out, exports, name_of, put, put_each, texts};

#[unsafe(no_mangle)]
pub extern "C" fn nvrtcGetErrorString(result: c_int) -> *const c_char {
    const NAMES: &[&CStr] = &[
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
        c"NVRTC_ERROR_TIME_FILE_WRITE_FAILED",
        c"NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED",
        c"NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED",
        c"NVRTC_ERROR_PCH_CREATE",
        c"NVRTC_ERROR_CANCELLED",
        c"NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED",
    ];
    name_of(result, NAMES, c"NVRTC_ERROR unknown")
}

fn supported_architectures() -> Vec<c_int> {
    Processor::ALL.into_iter().filter(|processor| processor.is_portable()).map(|p| p.capability() as c_int).collect()
}

program_functions! {
    nvrtcCreateProgram, nvrtcDestroyProgram, nvrtcAddNameExpression, nvrtcGetLoweredName;
    Code: nvrtcGetPTXSize, nvrtcGetPTX;
    MachineCode: nvrtcGetCUBINSize, nvrtcGetCUBIN;
    Module: nvrtcGetLTOIRSize, nvrtcGetLTOIR;
    Nothing: nvrtcGetOptiXIRSize, nvrtcGetOptiXIR;
    Log: nvrtcGetProgramLogSize, nvrtcGetProgramLog;
}

exports! {
    fn nvrtcVersion(major: *mut c_int, minor: *mut c_int) {
        put_each(CUDA_VERSION, [major, minor]).ok_or(Status::InvalidInput)
    }

    fn nvrtcGetNumSupportedArchs(count: *mut c_int) {
        put(supported_architectures().len() as c_int, count).ok_or(Status::InvalidInput)
    }

    fn nvrtcGetSupportedArchs(architectures: *mut c_int) {
        copy_out(&supported_architectures(), architectures).ok_or(Status::InvalidInput)
    }

    fn nvrtcCompileProgram(program: *mut Compilation, count: c_int, options: *const *const c_char) {
        compilation(program)?.compile(texts(count, options), |_| Ok(()))
    }

    /// The callback is asked once, before the compile starts.
    fn nvrtcSetFlowCallback(program: *mut Compilation, callback: Option<FlowCallback>, payload: *mut c_void) {
        compilation(program)?.flow_callback = Some((callback.ok_or(Status::InvalidInput)?, payload));
        Ok(())
    }

    /// Headers are reused with no file and no heap of their own.
    fn nvrtcGetPCHCreateStatus(program: *mut Compilation) {
        compilation(program).and(Err(Status::NoPchCreateAttempted))
    }

    fn nvrtcGetPCHHeapSizeRequired(program: *mut Compilation, size: *mut usize) {
        compilation(program)?.put_size(Part::Nothing, size)
    }

    fn nvrtcGetPCHHeapSize(size: *mut usize) {
        put(0, size).ok_or(Status::InvalidInput)
    }

    fn nvrtcSetPCHHeapSize(_size: usize) {
        Ok(())
    }
}
