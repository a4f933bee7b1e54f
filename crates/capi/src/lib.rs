//! warpsmith behind the C interfaces of NVRTC, libNVVM, nvJitLink, hipRTC and comgr. Names, status codes and sizes are
//! those of the vendors' manuals.
//!
//! # Safety
//!
//! For every function: a pointer is null or valid for what the manual says of it, strings end in a zero byte, and a
//! handle is used by one thread at a time. A null pointer is an error, unless the manual allows it.

#![allow(non_snake_case, clippy::missing_safety_doc, reason = "the names and the contract are the vendors'")]

mod comgr;
mod compilation;
mod ffi;
mod hiprtc;
mod job;
mod journal;
mod nvjitlink;
mod nvrtc;
mod nvvm;
#[cfg(test)]
mod tests;

/// The release of CUDA whose interfaces and predefined macros we have.
const CUDA_VERSION: [std::ffi::c_int; 2] = [13, 0];
