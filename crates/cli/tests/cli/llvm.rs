//! LLVM IR on the command line: linking, and standing in for `llc`.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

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

fn run_in(folder: &Path, program: impl AsRef<Path>, arguments: &str) -> Output {
    fs::write(folder.join("caller.ll"), CALLER).unwrap();
    fs::write(folder.join("callee.ll"), CALLEE).unwrap();
    Command::new(program.as_ref()).args(arguments.split(' ')).current_dir(folder).output().unwrap()
}

fn run(arguments: &str) -> (Option<i32>, String) {
    let output = run_in(tempfile::tempdir().unwrap().path(), env!("CARGO_BIN_EXE_warpsmith"), arguments);
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn inputs_link_and_libraries_export_nothing() {
    let compile = |inputs: &str| run(&format!("compile {inputs} --target sm_90 -o -")).1;
    assert!(compile("caller.ll").contains(".extern .func (.param .b32 %v) scale("));
    let linked = compile("caller.ll callee.ll");
    assert!(linked.contains(".visible .func (.param .b32 %v) scale(") && !linked.contains("call "), "{linked}");
    assert!(!compile("caller.ll --link-library callee.ll").contains("scale"));
    assert!(compile("callee.ll --link callee.ll").contains("error: `@scale` is defined twice"));
}

#[test]
fn llc_takes_its_own_spellings() {
    let llc = |options: &str| run(&format!("llc caller.ll --link-library callee.ll -o - {options}"));
    let (status, plain) = llc("-march=nvptx64 --mcpu sm_80 -mattr=+ptx83 -O=2 -relocation-model=pic");
    assert!(status == Some(0) && plain.contains(".version 8.3\n.target sm_80") && !plain.contains("fma"), "{plain}");
    assert!(llc("-mcpu=sm_80 -fp-contract=fast -denormal-fp-math-f32=preserve-sign").1.contains("fma.rn.ftz.f32"));
    assert!(run("llc --version").1.contains("LLVM version"));
    for wrong in ["-mcpu=sm_80 -frobnicate", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=sm_80 callee.ll"] {
        assert_eq!(llc(wrong).0, Some(2), "{wrong}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_named_llc_is_llc() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("llc-22");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_warpsmith"), &link).unwrap();
    assert!(run_in(folder.path(), &link, "-mcpu=gfx1100 -filetype=obj callee.ll").status.success());
    assert!(fs::read(folder.path().join("callee.o")).unwrap().starts_with(b"\x7fELF"));
}
