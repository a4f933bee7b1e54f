//! LLVM IR on the command line: linking, and standing in for `llc`.

use tempfile::TempDir;

use crate::support::{Outcome, folder_with, warpsmith};

const CALLER: &str = "declare float @scale(float)
define ptx_kernel void @apply(ptr %p) {
  %x = load float, ptr %p
  %y = call float @scale(float %x)
  %z = fadd float %y, %x
  store float %z, ptr %p
  ret void
}";
const CALLEE: &str = "define float @scale(float %x) {
  %y = fmul float %x, 3.0
  ret float %y
}";

fn project() -> TempDir {
    folder_with(&[("caller.ll", CALLER.as_bytes()), ("callee.ll", CALLEE.as_bytes())])
}

fn run(arguments: &str) -> Outcome {
    warpsmith(project().path(), arguments)
}

#[test]
fn inputs_link_and_libraries_export_nothing() {
    let compile = |inputs: &str| run(&format!("compile {inputs} --target sm_90 -o -"));
    assert!(compile("caller.ll").out.contains(".extern .func (.param .b32 %v) scale("));
    let linked = compile("caller.ll callee.ll").out;
    assert!(linked.contains(".visible .func (.param .b32 %v) scale(") && !linked.contains("call "), "{linked}");
    let with_library = compile("caller.ll --link-library callee.ll").out;
    assert!(with_library.contains(".entry apply(") && !with_library.contains("scale"), "{with_library}");
    assert!(compile("callee.ll --link callee.ll").log.contains("error: `@scale` is defined twice"));
}

#[test]
fn llc_takes_its_own_spellings() {
    let llc = |options: &str| run(&format!("llc caller.ll --link-library callee.ll -o - {options}"));
    let Outcome { status, out: plain, .. } =
        llc("-march=nvptx64 --mcpu sm_80 -mattr=+ptx83 -O=2 -relocation-model=pic");
    assert!(status == 0 && plain.contains(".version 8.3\n.target sm_80") && !plain.contains("fma"), "{plain}");
    assert!(llc("-mcpu=sm_80 -fp-contract=fast -denormal-fp-math-f32=preserve-sign").out.contains("fma.rn.ftz.f32"));
    assert!(run("llc --version").out.contains("LLVM version"));
    for wrong in ["-mcpu=sm_80 -frobnicate", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=sm_80 callee.ll"] {
        assert_eq!(llc(wrong).status, 2, "{wrong}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_named_llc_is_llc() {
    let folder = project();
    let link = folder.path().join("llc-22");
    std::os::unix::fs::symlink(crate::support::PROGRAM, &link).unwrap();
    let mut llc = std::process::Command::new(link);
    assert!(llc.args(["-mcpu=gfx1100", "-filetype=obj", "callee.ll"]).current_dir(&folder).status().unwrap().success());
    assert!(std::fs::read(folder.path().join("callee.o")).unwrap().starts_with(b"\x7fELF"));
}
