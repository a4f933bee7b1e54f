//! What build systems and shells use: dependency files, modules, timings, colour and completions.

use std::fs;

use crate::support::{command, folder_with, launch_with, outcome_of, warpsmith};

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
fn what_a_header_defines_is_one_object_or_one_for_each_module() {
    let header = b"namespace { __device__ int hidden; struct Own {}; }
        const __device__ int fixed[] = {1, 2}; inline __device__ int common;
        template <class T> __device__ int of_type;
        template <class T> struct Tally { static __device__ int next() { static int n; return ++n; } };
        inline __device__ int twice() { { static int n; ++n; } static int n; return ++n; }
        inline __device__ int inner() { [] { static int n; ++n; }(); return [] { static int n; return ++n; }(); }
        template <class F> __device__ int once(F) { static int n; return ++n; }
        static __device__ int own() { static int n; return ++n; }
        inline __device__ int &staged() { __shared__ int n; return n; }
        static __device__ void step() {
          int counts[] = {++hidden, own(), once([] {}), inner(), Tally<Own>::next(),
                          ++common, ++of_type<int>, Tally<int>::next(), twice(), ++staged()};
          for (int count : counts) printf(\"%d\", count * fixed[0]);
          printf(\"\\n\");
        }";
    let first = b"#include \"h.h\"\n__device__ void other(); __global__ void k() { staged() = 0; step(); other(); }";
    let second = b"#include \"h.h\"\n__device__ void other() { step(); }";
    let launch = br#"{"grid": [1], "block": [1], "buffers": {}, "args": []}"#;
    let folder = folder_with(&[("h.h", header), ("a.cu", first), ("b.cu", second), ("launch.json", launch)]);
    for (target, file) in [("sm_90", "k.ptx"), ("gfx1100", "k.hsaco")] {
        let run = |command: &str| warpsmith(folder.path(), &format!("{command} --target {target}"));
        assert_eq!(run("compile --emit module a.cu b.cu").log, "");
        assert_eq!(run(&format!("compile a.wsm b.wsm -o {file}")).log, "");
        let ran = run(&format!("run {file} --launch launch.json"));
        assert_eq!(ran.out, "1111111111\n1112122222\n", "{}", ran.log);
    }
}

#[test]
fn different_kernels_with_one_symbol_are_not_merged() {
    let source =
        b"namespace { struct Own {}; } template <class T> __global__ void k() {} template __global__ void k<Own>();";
    let folder = folder_with(&[("a.cu", source), ("b.cu", source)]);
    assert_eq!(warpsmith(folder.path(), "compile --emit module a.cu b.cu --target sm_90").log, "");
    let log = warpsmith(folder.path(), "compile a.wsm b.wsm -o k.ptx --target sm_90").log;
    assert!(log.contains("is defined in an earlier module too"), "{log}");
}

#[test]
fn a_module_of_opencl_keeps_its_runtimes_printf() {
    let folder = folder_with(&[("k.cl", b"kernel void k(int n) { printf(\"%d\", n); }")]);
    let run = |command: &str| warpsmith(folder.path(), &format!("compile --target gfx1100 {command}"));
    assert_eq!(run("--emit module k.cl").log, "");
    for file in ["k.cl", "k.wsm"] {
        assert!(run(&format!("--emit asm {file} -o -")).out.contains("1:1:4:%d"), "{file}");
    }
}

#[test]
fn no_output_replaces_a_file_that_was_read_or_another_output() {
    let (header, library) = (b"// kept", b"; kept");
    let folder = folder_with(&[("k.cu", b"#include \"h.h\""), ("h.h", header), ("a.ll", b""), ("b.ll", library)]);
    for command in [
        "compile k.cu -o h.h",
        "compile k.cu -MD -MF ./h.h",
        "compile k.cu -MD -MF ./k.ptx",
        "compile a.ll --link b.ll -o b.ll",
        "llc a.ll --link b.ll -o b.ll",
    ] {
        let ran = warpsmith(folder.path(), &format!("{command} --target=sm_90"));
        assert!(ran.status == 2 && ran.log.contains("would overwrite"), "{command}: {}", ran.log);
    }
    assert_eq!(fs::read(folder.path().join("h.h")).unwrap(), header);
    assert_eq!(fs::read(folder.path().join("b.ll")).unwrap(), library);
}

#[test]
fn no_other_command_replaces_a_file_that_it_read() {
    let launches =
        [r#""dtype": "i32", "len": 1"#, r#""file": "p.npy""#, r#""dtype": "i32", "len": 1, "expect": "p.npy""#];
    let [plain, with_file, with_expectation] = launches.map(launch_with);
    let folder = folder_with(&[
        ("k.cu", b"__global__ void k(int *p) { *p += STEP; }"),
        ("plain.json", plain.as_bytes()),
        ("file.json", with_file.as_bytes()),
        ("expect.json", with_expectation.as_bytes()),
        ("shader.cu", b"#include \"h.h\""),
        ("h.h", b"__attribute__((amdgpu_ps)) float red() { return 1; }"),
        ("a.td", b"include \"b.td\""),
        ("b.td", b"def b;"),
    ]);
    assert_eq!(warpsmith(folder.path(), "run k.cu -DSTEP=1 --target sm_90 --launch plain.json --out .").status, 0);
    for (command, file) in [
        ("run k.cu -DSTEP=2 --target sm_90 --launch file.json --out .", "p.npy"),
        ("run k.cu -DSTEP=2 --target sm_90 --launch expect.json --out .", "p.npy"),
        ("shade shader.cu --target cypress -o h.h", "h.h"),
        ("tablegen a.td -o a.td", "a.td"),
        ("tablegen a.td -o out -d b.td", "b.td"),
    ] {
        let before = fs::read(folder.path().join(file)).unwrap();
        let ran = warpsmith(folder.path(), command);
        assert!(ran.status == 2 && ran.log.contains("would overwrite"), "{command}: {}", ran.log);
        assert_eq!(fs::read(folder.path().join(file)).unwrap(), before, "{command}");
    }
}

#[cfg(unix)]
#[test]
fn a_device_may_be_both_read_and_written() {
    let ran = warpsmith(".".as_ref(), "compile -x cuda /dev/null --target sm_90 -o /dev/null -MD -MF /dev/null");
    assert_eq!((ran.status, &*ran.log), (0, ""));
}

#[test]
fn standard_input_includes_from_the_current_folder() {
    let folder = folder_with(&[("k.cu", b"#include \"h.h\""), ("h.h", b"")]);
    let source = fs::File::open(folder.path().join("k.cu")).unwrap();
    let ran = outcome_of(command(folder.path(), "compile - -xcuda --target=sm_90 -MD -o k.ptx").stdin(source));
    assert_eq!(ran.status, 0, "{}", ran.log);
    assert_eq!(fs::read_to_string(folder.path().join("k.d")).unwrap(), "k.ptx: h.h\n");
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
    let mut compile = command(folder.path(), "compile --target=sm_90 k.cu");
    let log = outcome_of(compile.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR")).log;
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
