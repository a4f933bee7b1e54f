//! Barriers in memory, bulk and tensor copies, and products across a group of warps.

use crate::{Kernel, kernel};

const DECLARATIONS: &str = ".shared .align 1024 .b8 tile[8192]; .shared .align 8 .b8 ready[8];";
const START: &str = "setp.eq.u32 %p0, %t, 0; mov.u32 %r0, tile; mad.lo.u32 %r1, %t, 4, %r0;";
const AWAIT: &str = "again: mbarrier.try_wait.parity.shared.b64 %p1, [ready], 0; @!%p1 bra again;";

fn run(threads: u32, body: &str) -> Result<Vec<u32>, String> {
    let body = format!("{START}\n{body}");
    let kernel = Kernel { declarations: DECLARATIONS, ..kernel(threads, &body) };
    kernel
        .launch_on(warpsmith_isa_ptx::Processor::Sm90a, &kernel.text().replace("sm_90", "sm_90a"))
        .map(|outcome| outcome.0)
}

#[test]
fn a_barrier_in_memory_orders_accesses() {
    let exchange = |wait: &str| {
        run(
            64,
            &format!(
                "@%p0 mbarrier.init.shared.b64 [ready], 64; bar.sync 0; st.shared.u32 [%r1], %t;
            mbarrier.arrive.shared.b64 %d0, [ready]; {wait}
            xor.b32 %r1, %r1, 128; ld.shared.u32 %r2, [%r1]; st.global.u32 [%own], %r2;"
            ),
        )
    };
    for wait in [AWAIT, "again: mbarrier.test_wait.shared.b64 %p1, [ready], %d0; @!%p1 bra again;"] {
        assert_eq!(exchange(wait).unwrap()[..64], (0..64).map(|t| t ^ 32).collect::<Vec<_>>());
    }
    assert!(exchange("").unwrap_err().contains("shared-memory race"));
}

#[test]
fn misuse_of_a_barrier_is_found() {
    assert!(run(1, "mbarrier.arrive.shared.b64 _, [ready];").unwrap_err().contains("not initialised"));
    let start = "mbarrier.init.shared.b64 [ready], 1;";
    assert!(
        run(1, &format!("{start} mbarrier.arrive.shared.b64 _, [ready], 2;")).unwrap_err().contains("out of its range")
    );
    let bytes_never_come = format!("{start} mbarrier.arrive.expect_tx.shared.b64 _, [ready], 16; {AWAIT}");
    assert!(run(1, &bytes_never_come).unwrap_err().contains("budget"));
}

#[test]
fn bulk_copies_and_reductions() {
    let words = run(
        8,
        &format!(
            "st.global.u32 [%own], %t; @%p0 mbarrier.init.shared.b64 [ready], 1; bar.sync 0;
        @%p0 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%out], 32, [ready];
        @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [ready], 32; {AWAIT}
        @%p0 cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%out+16], [tile], 32;
        cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
        ),
    );
    assert_eq!(words.unwrap()[..13], [0, 1, 2, 3, 4, 6, 8, 10, 4, 5, 6, 7, 0]);
}

/// A tile of 8 by 8 words, from row -1 and column 4 of a tensor of 6 rows with 10 of their 16 words in use.
#[test]
fn a_tile_is_clipped_and_swizzled() {
    let fields =
        [("rank", "1"), ("box_dim", "0, 8"), ("box_dim", "1, 8"), ("global_dim", "0, 10"), ("global_dim", "1, 6")];
    let others = [("element_stride", "0, 1"), ("element_stride", "1, 1"), ("elemtype", "2"), ("swizzle_mode", "1")];
    let set =
        |(field, value): &(&str, &str)| format!("@%p0 tensormap.replace.tile.{field}.global.b1024.b32 [%d1], {value};");
    let words = run(
        128,
        &format!(
            "st.global.u32 [%own], %t; add.u64 %d1, %out, 896; {}
        @%p0 tensormap.replace.tile.global_address.global.b1024.b64 [%d1], %out;
        @%p0 tensormap.replace.tile.global_stride.global.b1024.b64 [%d1], 0, 64;
        @%p0 mbarrier.init.shared.b64 [ready], 1; bar.sync 0; @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [ready], 256;
        @%p0 cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes
            [tile], [%d1, {{4, -1}}], [ready];
        {AWAIT} ld.shared.u32 %r2, [%r1]; st.global.u32 [%own], %r2;",
            fields.iter().chain(&others).map(set).collect::<String>()
        ),
    );
    let expected = |word: u32| {
        let (row, column) = (word / 8, ((word % 8) ^ (word / 32 % 2 * 4)) + 4);
        if (1..7).contains(&row) && column < 10 { (row - 1) * 16 + column } else { 0 }
    };
    assert_eq!(words.unwrap()[..64], (0..64).map(expected).collect::<Vec<_>>());
}

/// With no swizzle, a core matrix is 8 rows of 16 bytes.
/// Each byte holds its own offset's low seven bits plus its core's number.
#[test]
fn a_warp_group_multiplies_from_shared_memory() {
    let (along_k, along_rows) = (128, 256);
    let descriptor = (along_rows as u64 / 16) << 32 | (along_k as u64 / 16) << 16;
    let words = run(
        128,
        &format!(
            "mov.u32 %r3, 0; fill: mad.lo.u32 %r4, %r3, 128, %t; add.u32 %r4, %r4, %r0; add.u32 %r5, %t, %r3;
        st.shared.u8 [%r4], %r5;
        add.u32 %r3, %r3, 1; setp.lt.u32 %p1, %r3, 16; @%p1 bra fill; bar.sync 0;
        shr.u32 %r2, %r0, 4; cvt.u64.u32 %d0, %r2; or.b64 %d0, %d0, {descriptor}; add.u64 %d1, %d0, 16;
        wgmma.fence.sync.aligned;
        wgmma.mma_async.sync.aligned.m64n8k32.s32.u8.u8 {{%r10, %r11, %r12, %r13}}, %d0, %d1, 0;
        wgmma.mma_async.sync.aligned.m64n8k32.s32.u8.u8 {{%r10, %r11, %r12, %r13}}, %d0, %d1, 1;
        wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;
        mad.wide.u32 %own, %t, 8, %out; st.global.v2.u32 [%own], {{%r10, %r13}};"
        ),
    );
    let element = |start: u32, row: u32, k: u32| {
        let offset = start + row / 8 * along_rows + k / 16 * along_k + row % 8 * 16 + k % 16;
        offset % 128 + offset / 128
    };
    let expected = |word: u32| {
        let (t, last) = (word / 2, word % 2);
        let (row, column) = (t / 32 * 16 + t % 32 / 4 + 8 * last, t % 4 * 2 + last);
        2 * (0..32).map(|k| element(0, row, k) * element(256, column, k)).sum::<u32>()
    };
    assert_eq!(words.unwrap(), (0..256).map(expected).collect::<Vec<_>>());
}
