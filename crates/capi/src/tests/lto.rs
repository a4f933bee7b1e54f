//! libNVVM and nvJitLink, in the order that Numba calls them.

use std::ffi::{CStr, c_char};
use std::ptr::{null, null_mut};

use super::nvrtc::Handle;
use crate::nvjitlink::{self, *};
use crate::nvrtc::{nvrtcGetLTOIR, nvrtcGetLTOIRSize};
use crate::nvvm::{self, *};

const KERNEL: &str = r#"
declare float @scaled(float)
declare float @__nv_sqrtf(float)
define void @root(float* %p) {
  %x = load float, float* %p
  %y = call float @__nv_sqrtf(float %x)
  %z = call float @scaled(float %y)
  store float %z, float* %p
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{void (float*)* @root, !"kernel", i32 1}
"#;

/// Gives the status, and the result or the log.
fn from_nvvm(source: &str, option: &CStr) -> (nvvm::Status, Vec<u8>) {
    let mut program = null_mut();
    let mut size = 0;
    let options = [c"-arch=compute_90".as_ptr(), option.as_ptr()];
    // SAFETY: every pointer is valid, and the buffer has the size that was asked for.
    unsafe {
        nvvmCreateProgram(&mut program);
        assert_eq!(nvvmCompileProgram(program, 0, null()), nvvm::Status::NoModule);
        nvvmAddModuleToProgram(program, source.as_ptr().cast(), source.len(), c"root.ll".as_ptr());
        let mut status = nvvmVerifyProgram(program, 2, options.as_ptr());
        if status == nvvm::Status::Success {
            status = nvvmCompileProgram(program, 2, options.as_ptr());
        }
        let is_done = status == nvvm::Status::Success;
        (if is_done { nvvmGetCompiledResultSize } else { nvvmGetProgramLogSize })(program, &mut size);
        let mut bytes = vec![1u8; size];
        (if is_done { nvvmGetCompiledResult } else { nvvmGetProgramLog })(program, bytes.as_mut_ptr().cast());
        nvvmDestroyProgram(&mut program);
        (status, bytes)
    }
}

/// Gives the status, and the PTX or the log.
fn link(inputs: &[&[u8]]) -> (nvjitlink::Status, String) {
    const LTO_IR: u32 = 3;
    let mut linker = null_mut();
    let mut size = 0;
    let options = [c"-arch=sm_90".as_ptr(), c"-lto".as_ptr()];
    let succeeded = nvjitlink::Status::Success;
    // SAFETY: every pointer is valid, and the buffer has the size that was asked for.
    unsafe {
        assert_eq!(nvJitLinkCreate(&mut linker, 2, options.as_ptr()), succeeded);
        let add = |input: &&[u8]| nvJitLinkAddData(linker, LTO_IR, input.as_ptr().cast(), input.len(), c"in".as_ptr());
        let refusal = inputs.iter().map(add).find(|&status| status != succeeded);
        let status = refusal.unwrap_or_else(|| nvJitLinkComplete(linker));
        (if status == succeeded { nvJitLinkGetLinkedCubinSize } else { nvJitLinkGetErrorLogSize })(linker, &mut size);
        let mut bytes = vec![1u8; size];
        match status == succeeded {
            true => nvJitLinkGetLinkedCubin(linker, bytes.as_mut_ptr().cast()),
            false => nvJitLinkGetErrorLog(linker, bytes.as_mut_ptr().cast::<c_char>()),
        };
        nvJitLinkDestroy(&mut linker);
        (status, text(&bytes).to_owned())
    }
}

fn text(bytes: &[u8]) -> &str {
    CStr::from_bytes_with_nul(bytes).unwrap().to_str().unwrap()
}

fn from_nvrtc(source: &CStr) -> Vec<u8> {
    let program = Handle::new(source);
    program.compile(c"-dlto");
    program.read(nvrtcGetLTOIRSize, nvrtcGetLTOIR).into_bytes()
}

#[test]
fn nvvm_gives_ptx_or_a_log() {
    let (status, ptx) = from_nvvm(KERNEL, c"-opt=3");
    assert_eq!(status, nvvm::Status::Success);
    assert!(text(&ptx).contains(".entry root") && text(&ptx).contains(".extern .func"));
    let (status, log) = from_nvvm(&KERNEL.replace("ret void", "ret wrong"), c"-opt=3");
    assert_eq!(status, nvvm::Status::InvalidIr);
    assert!(text(&log).starts_with("root.ll:9:"), "{}", text(&log));
    assert_eq!(from_nvvm(KERNEL, c"-frobnicate").0, nvvm::Status::InvalidOption);
}

#[test]
fn nvvm_divides_as_its_options_say() {
    let source = KERNEL.replace("call float @scaled(float %y)", "fdiv fast float %y, %x");
    for (option, is_exact) in [(c"-generate-line-info", true), (c"-prec-div=0", false)] {
        let ptx = from_nvvm(&source, option).1;
        assert!(text(&ptx).contains("div.") && text(&ptx).contains("div.rn.f32") == is_exact, "{}", text(&ptx));
    }
}

#[test]
fn modules_of_both_languages_link_into_one_kernel() {
    let kernel = from_nvvm(KERNEL, c"-gen-lto").1;
    let scaled = from_nvrtc(c"extern \"C\" __device__ float scaled(float x) { return 3 * x; }");
    let (status, ptx) = link(&[&kernel, &scaled]);
    assert_eq!(status, nvjitlink::Status::Success, "{ptx}");
    assert!(ptx.contains("sqrt.rn.f32") && ptx.contains("0f40400000") && !ptx.contains("scaled"), "{ptx}");

    let other_type = from_nvrtc(c"extern \"C\" __device__ int scaled(int x) { return x; }");
    let faults: [(&[&[u8]], &str); 4] = [
        (&[&kernel], "no module defines `scaled`"),
        (&[&kernel, &scaled, &scaled], "`scaled` is defined in an earlier module too"),
        (&[&kernel, &other_type], "`scaled` has another type"),
        (&[b"\xed\x43\x4e\x7f\x01\x41"], "does not link NVIDIA's own LTO IR"),
    ];
    for (inputs, cause) in faults {
        let (status, log) = link(inputs);
        assert!(status != nvjitlink::Status::Success && log.contains(cause), "{log}");
    }
}

#[test]
fn programs_built_with_a_later_header_find_their_symbols() {
    unsafe extern "C" {
        fn __nvJitLinkComplete_13_0(handle: *mut std::ffi::c_void) -> nvjitlink::Status;
        fn __nvJitLinkComplete_13_5(handle: *mut std::ffi::c_void) -> nvjitlink::Status;
    }
    for complete in [__nvJitLinkComplete_13_0, __nvJitLinkComplete_13_5] {
        // SAFETY: a null pointer is refused.
        assert_eq!(unsafe { complete(null_mut()) }, nvjitlink::Status::NullInput);
    }
}

#[test]
#[cfg(unix)]
fn a_file_with_no_end_is_refused() {
    const ANY: u32 = 10;
    let (mut linker, options) = (null_mut(), [c"-arch=sm_90".as_ptr()]);
    // SAFETY: every pointer is valid.
    unsafe {
        nvJitLinkCreate(&mut linker, 1, options.as_ptr());
        assert_eq!(nvJitLinkAddFile(linker, ANY, c"/dev/zero".as_ptr()), nvjitlink::Status::InvalidInput);
        nvJitLinkDestroy(&mut linker);
    }
}
