//! warpsmith behind NVRTC's C interface. Names, status codes and sizes are those of NVRTC's manual.
//!
//! # Safety
//!
//! For every function: a pointer is null or valid for what the manual says of it, strings end in a zero byte, and a
//! program is used by one thread at a time. A null pointer is an error, unless the manual allows it.

#![allow(non_snake_case, clippy::missing_safety_doc, reason = "the names and the contract are NVRTC's")]

mod hiprtc;
mod program;
mod status;

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_int};

use warpsmith::{Processor, Program};

pub use crate::hiprtc::*;
pub use crate::program::Compilation;
use crate::program::Interface;
pub use crate::status::Status;

/// The release of NVRTC whose interface and predefined macros we have.
const VERSION: (c_int, c_int) = (13, 0);

fn status(call: impl FnOnce() -> Result<(), Status>) -> Status {
    call().err().unwrap_or(Status::Success)
}

unsafe fn text<'a>(string: *const c_char) -> Result<Cow<'a, str>, Status> {
    // SAFETY: it is null, or a string by the crate's contract.
    unsafe { string.as_ref().map(|first| CStr::from_ptr(first).to_string_lossy()) }.ok_or(Status::InvalidInput)
}

unsafe fn texts<'a>(count: c_int, strings: *const *const c_char) -> Result<Vec<Cow<'a, str>>, Status> {
    let count = usize::try_from(count).ok().filter(|&count| count == 0 || !strings.is_null());
    // SAFETY: the array has `count` strings by the crate's contract.
    (0..count.ok_or(Status::InvalidInput)?).map(|index| unsafe { text(*strings.add(index)) }).collect()
}

unsafe fn copy_out<T: Copy>(items: &[T], destination: *mut T) -> Result<(), Status> {
    if destination.is_null() {
        return Err(Status::InvalidInput);
    }
    // SAFETY: the caller has made room for as many as it was told of.
    unsafe { destination.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    Ok(())
}

unsafe fn compilation<'a>(program: *mut Compilation) -> Result<&'a mut Compilation, Status> {
    // SAFETY: it is null, or came from `nvrtcCreateProgram` and is used by no other thread.
    unsafe { program.as_mut() }.ok_or(Status::InvalidProgram)
}

#[unsafe(no_mangle)]
pub extern "C" fn nvrtcGetErrorString(result: c_int) -> *const c_char {
    Status::name_of(result).as_ptr()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcVersion(major: *mut c_int, minor: *mut c_int) -> Status {
    // SAFETY: by the crate's contract.
    status(|| unsafe { copy_out(&[VERSION.0], major).and_then(|()| copy_out(&[VERSION.1], minor)) })
}

fn supported_architectures() -> Vec<c_int> {
    Processor::ALL.into_iter().filter(|processor| processor.is_portable()).map(|p| p.capability() as c_int).collect()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcGetNumSupportedArchs(count: *mut c_int) -> Status {
    // SAFETY: by the crate's contract.
    status(|| unsafe { copy_out(&[supported_architectures().len() as c_int], count) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcGetSupportedArchs(architectures: *mut c_int) -> Status {
    // SAFETY: by the crate's contract.
    status(|| unsafe { copy_out(&supported_architectures(), architectures) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcCreateProgram(
    program: *mut *mut Compilation,
    source: *const c_char,
    name: *const c_char,
    header_count: c_int,
    headers: *const *const c_char,
    header_names: *const *const c_char,
) -> Status {
    // SAFETY: by the crate's contract.
    status(|| unsafe {
        let handle = program.as_mut().ok_or(Status::InvalidProgram)?;
        let name = text(name).ok().filter(|name| !name.is_empty()).unwrap_or("default_program".into());
        let mut created = Program::new(&name, &text(source)?);
        for (name, header) in texts(header_count, header_names)?.iter().zip(texts(header_count, headers)?) {
            created.add_header(name, &header);
        }
        *handle = Box::into_raw(Box::new(Compilation::new(created)));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcDestroyProgram(program: *mut *mut Compilation) -> Status {
    // SAFETY: by the crate's contract. The handle is cleared, so that it cannot be freed twice.
    status(|| unsafe {
        let handle = program.as_mut().ok_or(Status::InvalidProgram)?;
        drop(Box::from_raw(compilation(std::mem::take(handle))?));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcAddNameExpression(program: *mut Compilation, expression: *const c_char) -> Status {
    // SAFETY: by the crate's contract.
    status(|| unsafe { compilation(program)?.add_name_expression(&text(expression)?) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcCompileProgram(
    program: *mut Compilation,
    count: c_int,
    options: *const *const c_char,
) -> Status {
    // SAFETY: by the crate's contract.
    status(|| unsafe { compilation(program)?.compile(&texts(count, options)?, Interface::Nvrtc) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcGetLoweredName(
    program: *mut Compilation,
    expression: *const c_char,
    name: *mut *const c_char,
) -> Status {
    // SAFETY: by the crate's contract.
    status(|| unsafe { copy_out(&[compilation(program)?.lowered_name(&text(expression)?)?.as_ptr()], name) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcGetPTXSize(program: *mut Compilation, size: *mut usize) -> Status {
    // SAFETY: by the crate's contract.
    status(|| unsafe { copy_out(&[compilation(program)?.output().len()], size) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcGetPTX(program: *mut Compilation, ptx: *mut c_char) -> Status {
    // SAFETY: by the crate's contract.
    status(|| unsafe { copy_out(compilation(program)?.output(), ptx.cast()) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcGetProgramLogSize(program: *mut Compilation, size: *mut usize) -> Status {
    // SAFETY: by the crate's contract.
    status(|| unsafe { copy_out(&[compilation(program)?.log().len()], size) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcGetProgramLog(program: *mut Compilation, log: *mut c_char) -> Status {
    // SAFETY: by the crate's contract.
    status(|| unsafe { copy_out(compilation(program)?.log(), log.cast()) })
}
