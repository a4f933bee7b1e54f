//! libNVVM's functions. Its LTO IR is our own module format, which only our nvJitLink reads.

use std::ffi::{CStr, c_char, c_int};

use warpsmith::{Emit, Options, Program};

use crate::ffi::{self, bytes, copy_out, exports, name_of, name_or, put, put_each, texts};
use crate::job::{Failure, Results};

const VERSION: [c_int; 2] = [2, 0];
/// Of the IR, and of its debug information.
const IR_VERSIONS: [c_int; 4] = [2, 0, 3, 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Status {
    Success = 0,
    InvalidInput = 4,
    InvalidProgram = 5,
    InvalidIr = 6,
    InvalidOption = 7,
    NoModule = 8,
    /// libNVVM has one code for every failed compile.
    Internal = 9,
}

#[derive(Default)]
pub struct Modules {
    given: Vec<Program>,
    libraries: Vec<Program>,
    results: Results,
}

unsafe fn modules<'a>(program: *mut Modules) -> Result<&'a mut Modules, Status> {
    // SAFETY: it is null, or came from `nvvmCreateProgram` and is used by no other thread.
    unsafe { program.as_mut() }.ok_or(Status::InvalidProgram)
}

unsafe fn module(buffer: *const c_char, size: usize, name: *const c_char) -> Result<Program, Status> {
    // SAFETY: by the crate's contract.
    let (name, bytes) =
        unsafe { (name_or(name, "<unnamed>"), bytes(buffer.cast(), size).ok_or(Status::InvalidInput)?) };
    // Some callers count a text's terminator.
    let is_text = bytes.iter().position(|&byte| byte == 0).is_some_and(|end| end + 1 == size);
    Ok(Program::from_bytes(&name, &bytes[..size - usize::from(is_text)]))
}

impl Modules {
    /// `invalid` is the code for a fault in the input.
    fn compile(&mut self, arguments: &[impl AsRef<str>], emit: Option<Emit>, invalid: Status) -> Result<(), Status> {
        let (first, others) = self.given.split_first().ok_or(Status::NoModule)?;
        let mut program = first.clone();
        others.iter().for_each(|other| program.link(other.clone()));
        self.libraries.iter().for_each(|library| program.link_library(library.clone()));
        // Unlike `llc`, libNVVM fuses and rounds as its options say, whatever the flags in the IR.
        let defaults = ["-xir", "-fma=1", "-prec-div=1", "-prec-sqrt=1"];
        let arguments: Vec<&str> = defaults.into_iter().chain(arguments.iter().map(AsRef::as_ref)).collect();
        let prepare = |options: &mut Options| {
            options.set_emit(emit.unwrap_or(options.emit()));
            Ok(())
        };
        self.results.compile(&program, &arguments, prepare).map(drop).map_err(|failure| match failure {
            Failure::Option => Status::InvalidOption,
            Failure::Input => invalid,
            Failure::Internal => Status::Internal,
        })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn nvvmGetErrorString(result: c_int) -> *const c_char {
    const NAMES: &[&CStr] = &[
        c"NVVM_SUCCESS",
        c"NVVM_ERROR_OUT_OF_MEMORY",
        c"NVVM_ERROR_PROGRAM_CREATION_FAILURE",
        c"NVVM_ERROR_IR_VERSION_MISMATCH",
        c"NVVM_ERROR_INVALID_INPUT",
        c"NVVM_ERROR_INVALID_PROGRAM",
        c"NVVM_ERROR_INVALID_IR",
        c"NVVM_ERROR_INVALID_OPTION",
        c"NVVM_ERROR_NO_MODULE_IN_PROGRAM",
        c"NVVM_ERROR_COMPILATION",
        c"NVVM_ERROR_CANCELLED",
    ];
    name_of(result, NAMES, c"NVVM_ERROR unknown")
}

exports! {
    fn nvvmVersion(major: *mut c_int, minor: *mut c_int) {
        put_each(VERSION, [major, minor]).ok_or(Status::InvalidInput)
    }

    fn nvvmIRVersion(major: *mut c_int, minor: *mut c_int, debug_major: *mut c_int, debug_minor: *mut c_int) {
        put_each(IR_VERSIONS, [major, minor, debug_major, debug_minor]).ok_or(Status::InvalidInput)
    }

    fn nvvmCreateProgram(program: *mut *mut Modules) {
        ffi::create(Modules::default(), program).ok_or(Status::InvalidProgram)
    }

    fn nvvmDestroyProgram(program: *mut *mut Modules) {
        ffi::destroy(program).ok_or(Status::InvalidProgram)
    }

    fn nvvmAddModuleToProgram(program: *mut Modules, buffer: *const c_char, size: usize, name: *const c_char) {
        modules(program)?.given.push(module(buffer, size, name)?);
        Ok(())
    }

    fn nvvmLazyAddModuleToProgram(program: *mut Modules, buffer: *const c_char, size: usize, name: *const c_char) {
        modules(program)?.libraries.push(module(buffer, size, name)?);
        Ok(())
    }

    fn nvvmVerifyProgram(program: *mut Modules, count: c_int, options: *const *const c_char) {
        let modules = modules(program)?;
        let arguments = texts(count, options).ok_or(Status::InvalidInput)?;
        modules.compile(&arguments, Some(Emit::Nothing), Status::InvalidIr)
    }

    fn nvvmCompileProgram(program: *mut Modules, count: c_int, options: *const *const c_char) {
        modules(program)?.compile(&texts(count, options).ok_or(Status::InvalidInput)?, None, Status::Internal)
    }

    fn nvvmGetCompiledResultSize(program: *mut Modules, size: *mut usize) {
        put(modules(program)?.results.output.len(), size).ok_or(Status::InvalidInput)
    }

    fn nvvmGetCompiledResult(program: *mut Modules, buffer: *mut c_char) {
        copy_out(&modules(program)?.results.output, buffer.cast()).ok_or(Status::InvalidInput)
    }

    fn nvvmGetProgramLogSize(program: *mut Modules, size: *mut usize) {
        put(modules(program)?.results.log.len(), size).ok_or(Status::InvalidInput)
    }

    fn nvvmGetProgramLog(program: *mut Modules, buffer: *mut c_char) {
        copy_out(&modules(program)?.results.log, buffer.cast()).ok_or(Status::InvalidInput)
    }
}
