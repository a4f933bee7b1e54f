//! The command in a process with little memory, a small stack, or a disk that fills up.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Outcome, PROGRAM, folder_with, launch_with, outcome_of};

/// Runs the command after the shell commands in `limits`.
fn limited(limits: &str, folder: &Path, arguments: &str) -> Outcome {
    let script = format!("{limits}; exec \"$0\" {arguments}");
    outcome_of(Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(folder))
}

const SMALL: &str = "ulimit -v 2000000; ulimit -s 512";
const KERNEL: &[u8] = b"__global__ void k(int *p) { *p = 1; }";
const TARGETS: [&str; 4] = ["sm_90", "gfx1100", "cypress", "amdil"];

#[test]
fn a_buffer_that_the_host_has_no_room_for_is_an_error() {
    // The last fits once, but not again in the simulator.
    for (bytes, fill) in [(3_u64 << 30, "zero"), (3 << 30, "random"), (1 << 30, "zero")] {
        let launch = launch_with(&format!(r#""dtype": "u8", "len": {bytes}, "fill": "{fill}""#));
        let folder = folder_with(&[("k.cu", KERNEL), ("l.json", launch.as_bytes())]);
        for target in TARGETS {
            let ran = limited(SMALL, folder.path(), &format!("run k.cu --target {target} --launch l.json"));
            let cause = format!("the host has no memory for {bytes} bytes");
            assert!(ran.status == 1 && ran.log.contains(&cause), "{target}: {}", ran.log);
        }
    }
}

#[test]
fn local_memory_that_the_host_has_no_room_for_is_an_error() {
    let source = b"__global__ void k(int *p) { volatile int own[WORDS]; own[*p] = 1; __syncthreads(); *p = own[0]; }";
    let launch = launch_with(r#""dtype": "i32", "len": 1"#).replace(r#""block": [1]"#, r#""block": [1024]"#);
    let folder = folder_with(&[("k.cu", source), ("l.json", launch.as_bytes())]);
    for (target, words) in [("sm_90", 120_000), ("gfx1100", 60_000)] {
        let command = format!("run k.cu --target {target} -DWORDS={words} --launch l.json");
        let ran = limited("ulimit -v 200000", folder.path(), &command);
        assert!(ran.status == 1 && ran.log.contains("the host has no memory for"), "{target}: {}", ran.log);
    }
}

#[test]
fn inlining_and_unrolling_are_limited_over_the_whole_module() {
    // Each function stays within the limit for one, but together they would have tens of millions of instructions.
    for (attribute, body) in [
        ("__forceinline__", "fill<depth - 1>(p);"),
        ("__noinline__", "_Pragma(\"unroll\") for (int i = 0; i < 10000; i++) *p = 1, *p = 2, *p = 3;"),
    ] {
        let source = format!(
            "template <int depth> __device__ {attribute} void fill(volatile int *p) {{ fill<depth - 1>(p); {body} }}
            template <> __device__ void fill<0>(volatile int *p) {{ *p = 1; }}
            __global__ void k(int *p) {{ fill<900>(p); }}"
        );
        let folder = folder_with(&[("k.cu", source.as_bytes())]);
        let ran = limited(SMALL, folder.path(), "compile k.cu --target sm_90 -o k.ptx");
        assert_eq!(ran.status, 0, "{attribute}: {}", ran.log);
        let lines = fs::read_to_string(folder.path().join("k.ptx")).unwrap().lines().count();
        assert!(lines < 1 << 23, "{attribute}: {lines}");
    }
}

#[test]
fn a_variable_of_zeros_costs_only_address_space() {
    let launch = launch_with(r#""dtype": "i32", "len": 1"#);
    for (target, megabytes, status) in [("sm_90", 1000, 0), ("sm_90", 3000, 1), ("gfx1100", 1000, 0)] {
        let source = format!(
            "__device__ char big[{megabytes}L << 20];
            __global__ void k(int *p) {{ big[sizeof big - 1 - *p] = 7; *p = big[*p] + big[sizeof big - 1]; }}"
        );
        let folder = folder_with(&[("k.cu", source.as_bytes()), ("l.json", launch.as_bytes())]);
        let ran = limited(SMALL, folder.path(), &format!("run k.cu --target {target} --launch l.json"));
        assert_eq!((ran.status, ran.log.contains("the host has no memory")), (status, status == 1), "{}", ran.log);
    }
}

#[test]
fn an_output_that_cannot_be_finished_leaves_the_old_one() {
    let launch = launch_with(r#""dtype": "i32", "len": 9"#);
    let files = [
        ("k.cu", KERNEL),
        ("l.json", launch.as_bytes()),
        ("a.td", b"def a;"),
        ("s.ll", b"define amdgpu_ps void @main() {\n  ret void\n}"),
        ("p.npy", b"old"),
    ];
    for arguments in [
        "compile k.cu --target gfx1100 -o p.npy",
        "run k.cu --target sm_90 --launch l.json --out .",
        "tablegen a.td -o p.npy",
        "shade s.ll --target cypress -o p.npy",
    ] {
        let folder = folder_with(&files);
        let ran = limited("trap '' XFSZ; ulimit -f 0", folder.path(), arguments);
        assert!(ran.status == 1 && ran.log.contains("cannot write"), "{arguments}: {}", ran.log);
        assert_eq!(fs::read(folder.path().join("p.npy")).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files.len(), "{arguments}");
    }
}
