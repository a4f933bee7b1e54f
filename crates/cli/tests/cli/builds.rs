//! What build systems and shells use: dependency files, modules, timings, colour and completions.

use std::fs;
use std::process::Command;

use crate::compile::{folder_with, warpsmith};

#[test]
fn a_dependency_file_names_what_was_read_from_disk() {
    let source = b"#include <cuda_fp16.h>\n#include \"my scale.h\"\n#if 0\n#include \"unused.h\"\n#endif\n";
    let folder =
        folder_with(&[("k.cu", source), ("my scale.h", b"#include <inner$.h>"), ("inner$.h", b""), ("unused.h", b"")]);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(warpsmith(folder.path(), "compile --target sm_90 -I. -MD k.cu").status, 0);
    assert_eq!(read("k.d"), "k.ptx: k.cu \\\n  my\\ scale.h \\\n  inner$$.h\n");
    assert_eq!(
        warpsmith(folder.path(), "compile --target sm_90 -I. -c k.cu -MMD -MP -MF deps -MT all -o out").status,
        0
    );
    assert!(read("deps").starts_with("all: k.cu") && read("deps").contains("\nmy\\ scale.h:\n"));
    assert_eq!(warpsmith(folder.path(), "compile --target sm_90 -I. -MD -MF k.cu k.cu").status, 2);
}

#[test]
fn modules_link_and_keep_their_own_statics() {
    let first = b"static __device__ int own = 1; extern __device__ int both; __device__ int other();
        extern \"C\" __global__ void k() { own++; printf(\"%d %d %d\\n\", own, other(), both); }";
    let second = b"static __device__ int own = 20; __device__ int both = 300; __device__ int other() { return own++; }";
    let launch = br#"{"grid": [1], "block": [1], "buffers": {}, "args": []}"#;
    let folder = folder_with(&[("a.cu", first), ("b.cu", second), ("launch.json", launch)]);
    for (target, file) in [("sm_90", "k.ptx"), ("gfx1100", "k.hsaco")] {
        let run = |command: &str| warpsmith(folder.path(), &format!("{command} --target {target}"));
        assert_eq!(run("compile --emit module a.cu b.cu").log, "");
        assert_eq!(run(&format!("compile a.wsm b.wsm -o {file}")).log, "");
        let ran = run(&format!("run {file} --launch launch.json"));
        assert_eq!(ran.out, "2 20 300\n", "{}", ran.log);
        assert!(run("compile a.wsm").log.contains("no module defines `both`"));
    }
    assert!(warpsmith(folder.path(), "compile a.wsm --target sm_90").log.contains("this module is for gfx1100"));
}

#[test]
fn time_passes_lists_each_step() {
    let folder = folder_with(&[("k.cu", b"__global__ void k(int *p) { *p = 1; }")]);
    let log = warpsmith(folder.path(), "compile --target sm_90 --time-passes k.cu").log;
    assert!(
        log.contains("%  front end\n") && log.contains("%  back end\n") && log.ends_with("100.0%  total\n"),
        "{log}"
    );
}

#[test]
fn colour_marks_labels_and_not_quoted_source() {
    let folder = folder_with(&[("k.cu", b"int x = ; // a: error: b")]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_warpsmith"));
    command.current_dir(folder.path()).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
    let log = String::from_utf8(command.args(["compile", "--target=sm_90", "k.cu"]).output().unwrap().stderr).unwrap();
    assert_eq!(log.matches("\x1b[31merror:").count(), 1, "{log}");
    assert!(log.contains("// a: error: b"));
}

#[test]
fn completions_know_the_compilers_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = warpsmith(".".as_ref(), &format!("completions {shell}")).out;
        assert!(["gfx1100", "time-passes", "launch"].iter().all(|word| script.contains(word)), "{shell}");
    }
}
