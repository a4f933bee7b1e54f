//! NVRTC and hipRTC.

use std::ffi::{CStr, c_char};
use std::ptr::{null, null_mut};

use crate::compilation::{Compilation, Status};
use crate::hiprtc::*;
use crate::nvrtc::*;

type Size = unsafe extern "C" fn(*mut Compilation, *mut usize) -> Status;
type Get = unsafe extern "C" fn(*mut Compilation, *mut c_char) -> Status;

pub struct Handle(*mut Compilation);

impl Handle {
    pub fn new(source: &CStr) -> Handle {
        let mut program = null_mut();
        let header = c"#define SCALE 3".as_ptr();
        let name = c"lib/scale.h".as_ptr();
        // SAFETY: every pointer is valid.
        let status = unsafe { nvrtcCreateProgram(&mut program, source.as_ptr(), null(), 1, &header, &name) };
        assert_eq!(status, Status::Success);
        Handle(program)
    }

    pub fn compile(&self, option: &CStr) -> Status {
        // SAFETY: every pointer is valid.
        unsafe { nvrtcCompileProgram(self.0, 1, &option.as_ptr()) }
    }

    pub fn read(&self, get_size: Size, get: Get) -> String {
        CStr::from_bytes_with_nul(&self.bytes(get_size, get)).unwrap().to_str().unwrap().to_owned()
    }

    /// PTX, or a code object.
    pub fn code(&self) -> Vec<u8> {
        self.bytes(hiprtcGetCodeSize, hiprtcGetCode)
    }

    fn bytes(&self, get_size: Size, get: Get) -> Vec<u8> {
        let mut size = 0;
        // SAFETY: every pointer is valid.
        assert_eq!(unsafe { get_size(self.0, &mut size) }, Status::Success);
        let mut bytes = vec![1u8; size];
        // SAFETY: the buffer has the size that was asked for.
        assert_eq!(unsafe { get(self.0, bytes.as_mut_ptr().cast()) }, Status::Success);
        bytes
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: the handle is valid, and then null.
        let statuses = unsafe { [nvrtcDestroyProgram(&mut self.0), nvrtcDestroyProgram(&mut self.0)] };
        assert_eq!(statuses, [Status::Success, Status::InvalidProgram]);
    }
}

#[test]
fn compiles_with_headers_and_name_expressions() {
    let program =
        Handle::new(c"#include <lib/scale.h>\ntemplate <class T> __global__ void scale(T *p) { *p *= SCALE; }");
    let (expression, mut name) = (c"scale<float>".as_ptr(), null());
    // SAFETY: every pointer is valid.
    unsafe {
        assert_eq!(nvrtcAddNameExpression(program.0, expression), Status::Success);
        assert_eq!(nvrtcGetLoweredName(program.0, expression, &mut name), Status::NoLoweredNamesBeforeCompilation);
        assert_eq!(program.compile(c"-arch=compute_80"), Status::Success);
        assert_eq!(nvrtcGetLoweredName(program.0, c"other".as_ptr(), &mut name), Status::NameExpressionNotValid);
        assert_eq!(nvrtcGetLoweredName(program.0, expression, &mut name), Status::Success);
        assert_eq!(CStr::from_ptr(name), c"_Z5scaleIfEvPT_");
    }
    let ptx = program.read(nvrtcGetPTXSize, nvrtcGetPTX);
    assert!(ptx.contains(".target sm_80") && ptx.contains(".entry _Z5scaleIfEvPT_"), "{ptx}");
    assert_eq!(program.read(nvrtcGetProgramLogSize, nvrtcGetProgramLog), "");
}

#[test]
fn failures_have_a_status_and_a_log() {
    let program = Handle::new(c"__global__ void k() {\n  missing();\n}");
    assert_eq!(program.compile(c"--no-such-option"), Status::InvalidOption);
    assert!(program.read(nvrtcGetProgramLogSize, nvrtcGetProgramLog).contains("--no-such-option"));
    assert_eq!(program.compile(c"-O3"), Status::Compilation);
    assert!(program.read(nvrtcGetProgramLogSize, nvrtcGetProgramLog).starts_with("default_program:2:3: error:"));
    // SAFETY: null pointers are refused, and the name is static.
    unsafe {
        assert_eq!(nvrtcGetPTXSize(null_mut(), &mut 0), Status::InvalidProgram);
        assert_eq!(nvrtcGetPTXSize(program.0, null_mut()), Status::InvalidInput);
        assert_eq!(nvrtcCompileProgram(program.0, 1, null()), Status::InvalidInput);
        assert_eq!(CStr::from_ptr(nvrtcGetErrorString(Status::Compilation as i32)), c"NVRTC_ERROR_COMPILATION");
    }
}

#[test]
fn hiprtc_gives_a_code_object() {
    let source = c"extern \"C\" __global__ void one(int *p) { *p = hipThreadIdx_x; }";
    let mut program = null_mut();
    // SAFETY: every pointer is valid, and the buffer has the size that was asked for.
    unsafe {
        assert_eq!(
            hiprtcCreateProgram(&mut program, source.as_ptr(), c"one.cu".as_ptr(), 0, null(), null()),
            Status::Success
        );
        let handle = Handle(program);
        let options = [c"--offload-arch=gfx90a:xnack-".as_ptr()];
        assert_eq!(hiprtcCompileProgram(program, 0, null()), Status::InvalidOption);
        assert!(handle.read(hiprtcGetProgramLogSize, hiprtcGetProgramLog).contains("name the processor"));
        assert_eq!(hiprtcCompileProgram(program, 1, options.as_ptr()), Status::Success);
        let mut size = 1;
        assert_eq!((hiprtcGetProgramLogSize(program, &mut size), size), (Status::Success, 0));
        assert_eq!(hiprtcGetCodeSize(program, &mut size), Status::Success);
        let mut code = vec![0u8; size];
        assert_eq!(hiprtcGetCode(program, code.as_mut_ptr().cast()), Status::Success);
        assert_eq!(warpsmith::sim::gcn::Module::parse("one.hsaco", &code).unwrap().processor().name(), "gfx90a");
    }
}
