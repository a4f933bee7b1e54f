//! LLVM IR through the whole compiler. The files in `tests/kernels/llvm` at the repository's root run more of it.

mod bitcode;
mod faults;
mod integers;
mod mutations;

use std::path::{Path, PathBuf};

use warpsmith::{Error, Options, Program};

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/llvm/samples")
}

/// The assembly, for `sm_90` unless the options say otherwise.
fn compile(program: &Program, options: &str) -> Result<String, Error> {
    let options =
        ["-x=ir", "--verify-ir", "--emit=asm", "--target=sm_90"].into_iter().chain(options.split_whitespace());
    program.compile(&Options::parse(options).unwrap()).map(|compiled| compiled.text)
}

/// Runs a test on a stack as small as a host program's thread may have.
fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(512 << 10).spawn(test).unwrap().join().unwrap();
}

/// How many random cases to try: `WARPSMITH_CASES`, or else the usual number.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("WARPSMITH_CASES").map_or(usual, |count| count.parse().expect("WARPSMITH_CASES is a count"))
}

#[test]
fn a_name_with_a_nul_is_refused() {
    let options = warpsmith::Options::parse(["--target=gfx1100"]).unwrap();
    let text = r#"define amdgpu_kernel void @"a\00b"() { ret void }"#;
    let error = warpsmith::Program::new("case.ll", text).compile(&options).unwrap_err();
    assert!(error.log.contains("has a NUL character"), "{error}");
}
