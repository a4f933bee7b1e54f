//! What stops a launch, and what looks similar but must not.

use crate::{Kernel, kernel};

const TILE: &str = ".shared .align 4 .b32 tile[64], next[4]; mov.u32 %r9, tile; mad.lo.s32 %r8, %t, 4, %r9;";

fn with_tile(body: &str) -> String {
    format!("{TILE}\n{body}")
}

#[test]
fn bad_accesses_name_thread_block_and_instruction() {
    let body = "mov.u32 %r1, %ctaid.x; mad.wide.u32 %own, %r1, 400, %own;\n  st.global.b32 [%own], 1;";
    Kernel { blocks: 50, ..kernel(100, body) }.fails_with(&[
        "test.ptx:11:3: error: thread (56, 0, 0) of block (2, 0, 0) goes out of bounds",
        "writes 4 bytes at offset 1024 of buffer 'out', which has 1024 bytes",
        "st.global.b32 [%own], 1;",
    ]);
    kernel(1, "ld.global.b32 %r1, [%out+-4];").fails_with(&["offset -4 of buffer 'out'"]);
    kernel(1, "ld.global.v2.b32 {%r1, %r2}, [%out+4];").fails_with(&["misaligned", "8 bytes"]);
    kernel(1, "ld.b8 %r1, [%d1];").fails_with(&["a null pointer"]);
    kernel(1, "mov.b64 %d1, -8; st.b64 [%d1], 0;").fails_with(&["in no buffer"]);
    kernel(65, &with_tile("st.shared.b32 [%r8], 0;")).fails_with(&["offset 256 of shared variable 'tile'"]);
    kernel(1, ".local .b32 l[2]; st.local.b32 [l+8], 0;").fails_with(&["offset 8 of its stack"]);
    kernel(1, ".const .b32 c = 1; cvta.const.u64 %d1, c; st.b32 [%d1], 0;").fails_with(&["read-only"]);
    kernel(1, "ld.param.b32 %r1, [buffer+64];").fails_with(&["parameter space"]);
}

#[test]
fn harmless_reads_past_the_end_pass() {
    kernel(1, "ld.param.b32 %r1, [buffer+60]; st.global.b32 [%own], %r1;").gives(|_| 0);
    let body = ".global .align 16 .b32 three[3] = {1, 2, 3}; .pragma \"used_bytes_mask 0xfff\";
        ld.global.v4.b32 {%r1, %r2, %r3, %r4}, [three]; st.global.b32 [%own], %r3;";
    kernel(1, body).gives(|_| 3);
}

#[test]
fn races_are_found() {
    let neighbour = "st.shared.b32 [%r8], %t;\nxor.b32 %r1, %r8, 4; ld.shared.b32 %r1, [%r1];";
    kernel(2, &with_tile(neighbour)).fails_with(&["12:22: error", "race", "11:1: note: thread (1, 0, 0) writes"]);
    kernel(2, &with_tile("st.shared.b32 [tile], %t;")).fails_with(&["race"]);
    let overwrite = "ld.shared.b32 %r1, [tile+252]; bar.warp.sync -1; st.shared.b32 [%r8], %t;";
    kernel(64, &with_tile(overwrite)).fails_with(&["race", "reads there too"]);
    kernel(2, &with_tile("st.shared.b32 [%r8], 0; red.shared.add.u32 [tile], 1;")).fails_with(&["race"]);
}

#[test]
fn ordered_or_equal_accesses_are_not_races() {
    let exchange = |between: &str, distance: u32| {
        let body = format!(
            "st.shared.b32 [%r8], %t; {between} xor.b32 %r1, %r8, {distance}; ld.shared.b32 %r1, [%r1];
            st.global.b32 [%own], %r1;"
        );
        kernel(64, &with_tile(&body).replace(".align 4", ".align 256")).gives(|t| t ^ (distance / 4));
    };
    exchange("bar.sync 0;", 128);
    exchange("bar.warp.sync -1;", 4);
    let same = "st.shared.b32 [tile], 5; ld.shared.b32 %r1, [tile]; st.global.b32 [%own], %r1;";
    kernel(64, &with_tile(same)).gives(|_| 5);
    let bytes = "add.s32 %r1, %r9, %t; st.shared.b8 [%r1], %t; ld.shared.u8 %r1, [%r1]; st.global.b32 [%own], %r1;";
    kernel(64, &with_tile(bytes)).gives(|t| t);
}

#[test]
fn barriers_must_be_reached_by_all_that_remain() {
    for count in [5, 32] {
        let body = format!("setp.lt.u32 %p1, %t, {count};\n@%p1 bar.sync 0;\nbar.sync 0;");
        kernel(64, &body).fails_with(&["a barrier that not all threads reach", "test.ptx:11:", "test.ptx:12:"]);
    }
    let apart = "setp.lt.u32 %p1, %t, 5; @%p1 bar.warp.sync -1; bar.sync 0;";
    kernel(32, apart).fails_with(&["waits for lanes that never come"]);
    kernel(2, "vote.sync.any.pred %p1, 1, 1;").fails_with(&["thread (1, 0, 0)", "not in its own member mask"]);
    let leaving = "setp.ge.u32 %p1, %t, 5; @%p1 ret; bar.sync 0; st.global.b32 [%own], 1;";
    kernel(64, leaving).gives(|t| (t < 5).into());
}

#[test]
fn runaway_kernels_stop() {
    kernel(1, "again: bra again;").fails_with(&["instruction budget"]);
    let spin = "again: ld.volatile.global.b32 %r1, [%out]; bra again;";
    Kernel { blocks: 9999, ..kernel(1, spin) }.fails_with(&["instruction budget"]);
    Kernel { declarations: ".func f() { call f; }", ..kernel(1, "call f;") }.fails_with(&["overflows its stack"]);
    kernel(1, "call %out, ();").fails_with(&["not a function"]);
    let declarations = ".file 1 \"user.cu\"";
    Kernel { declarations, ..kernel(1, ".loc 1 7 2\ntrap;") }.fails_with(&["traps", "comes from user.cu:7"]);
    kernel(1, "barrier.cluster.arrive;").fails_with(&["'barrier.cluster.arrive', which is not simulated"]);
}

#[test]
fn bad_text_is_a_located_error() {
    for (body, cause) in [
        ("add.s33 %r1, 1, 2;", "10:1: error: 'add.s33' is not a known instruction"),
        ("add.s32 %r1, 1;", "cannot take 2 operands"),
        ("add.s32 %r24, 1, 2;", "'%r24' is not declared"),
        ("add.s64 %d1, %r1, 2;", "a register of 32 bits cannot be a .s64"),
        ("add.f32 %r1, %r1, 2;", "cannot be a .f32"),
        ("bra nowhere;", "10:5: error: there is no label 'nowhere'"),
        ("wgmma.fence.sync.aligned;", "needs sm90a"),
        ("/* é", "this comment never ends"),
        (".shared .b8 huge[999999];", "sm_90 has 227 KiB"),
        (&format!("mov.b32 %r1, {}1;", "-".repeat(999)), "may nest only"),
    ] {
        kernel(1, body).fails_with(&[cause]);
    }
    kernel(2048, "").fails_with(&["at most 1024 threads"]);
}

#[test]
fn no_truncation_or_deletion_panics() {
    let declarations = ".const .u64 c[2][1] = {{1}, {2}}; .func (.param .b32 r) f(.reg .b32 a) { ret; }";
    let body = "{ .param .b32 r; call (r), f, (%t); } l: @!%p1 ld.const.v2.u32 {%r1, _}, [c+8]; bar.sync 0;
        shfl.sync.up.b32 %r1|%p1, %t, 1, 0, -1; mov.b64 {%r1, %r2}, %d1; atom.cas.b32 %r1, [%own], 1, 2;";
    let kernel = Kernel { declarations, ..kernel(3, body) };
    let text = kernel.text();
    assert!(kernel.launch_text(&format!("\u{feff}// é\r\n{}", text.replace('\n', "\r\n"))).is_ok());
    for at in 0..text.len() {
        assert!(kernel.launch_text(&text[..at]).is_err());
        for length in [1, 4, 9] {
            let _ = kernel.launch_text(&[&text[..at], text.get(at + length..).unwrap_or("")].concat());
        }
    }
}
