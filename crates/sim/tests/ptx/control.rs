//! Divergence, calls, and threads that wait for one another.

use crate::{Kernel, kernel};

#[test]
fn lanes_meet_again_whatever_the_layout() {
    let body = "setp.eq.u32 %p2, %t, 31; setp.lt.u32 %p1, %t, 8; @%p1 bra side; @%p2 bra done;
        meet: activemask.b32 %r1; st.global.b32 [%own], %r1;
        done: ret;
        side: add.s32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, %t; @%p1 bra side; bra meet;";
    kernel(32, body).gives(|t| if t == 31 { 0 } else { u32::MAX >> 1 });
}

#[test]
fn instructions_are_counted_once_for_a_warp() {
    let body = "setp.lt.u32 %p1, %t, 8; @!%p1 bra end; mov.b32 %r1, 1; end: mov.b32 %r2, 1; ret;";
    assert_eq!(kernel(64, body).run().1.instructions, 8 + 7);
}

#[test]
fn sync_instructions_meet_across_branches() {
    let body = "setp.lt.u32 %p1, %t, 16; @%p1 bra low;
        add.s32 %r2, %t, 100; shfl.sync.bfly.b32 %r1, %r2, 16, 31, -1; bra end;
        low: shfl.sync.bfly.b32 %r1, %t, 16, 31, -1;
        end: st.global.b32 [%own], %r1;";
    kernel(32, body).gives(|t| if t < 16 { t + 116 } else { t - 16 });
}

#[test]
fn a_spin_lock_works_within_a_warp() {
    let body = ".shared .b32 lock, count; st.shared.b32 [lock], 0; st.shared.b32 [count], 0; bar.sync 0;
        spin: atom.shared.cas.b32 %r1, [lock], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra spin;
        membar.cta; ld.shared.b32 %r1, [count]; add.s32 %r1, %r1, 1; st.shared.b32 [count], %r1; membar.cta;
        atom.shared.exch.b32 %r1, [lock], 0;
        bar.sync 0; ld.shared.b32 %r1, [count]; st.global.b32 [%own], %r1;";
    kernel(70, body).gives(|_| 70);
}

#[test]
fn blocks_can_wait_for_later_ones() {
    let body = "red.global.add.u32 [%out], 1;
        wait: ld.volatile.global.b32 %r1, [%out]; setp.lt.u32 %p1, %r1, 5; @%p1 bra wait;
        red.global.add.u32 [%out+4], %r1;";
    assert_eq!(Kernel { blocks: 5, ..kernel(1, body) }.words()[..2], [5, 25]);
}

#[test]
fn a_named_barrier_pairs_a_producer_with_a_consumer() {
    let body = ".shared .b32 box; setp.ge.u32 %p1, %t, 64; @%p1 ret; setp.lt.u32 %p1, %t, 32; @%p1 bra take;
        st.shared.b32 [box], 7; bar.arrive 3, 64; ret;
        take: bar.sync 3, 64; ld.shared.b32 %r1, [box]; st.global.b32 [%own], %r1;";
    kernel(96, body).gives(|t| if t < 32 { 7 } else { 0 });
}

#[test]
fn recursion_and_function_pointers_diverge() {
    let declarations = ".func (.reg .b32 sum) triangle(.reg .b32 n) {
            .local .b32 saved; .reg .pred p; .reg .b32 m;
            mov.b32 sum, 0; setp.eq.u32 p, n, 0; @p ret;
            st.local.b32 [saved], n; sub.s32 m, n, 1; call (sum), triangle, (m);
            ld.local.b32 m, [saved]; add.s32 sum, sum, m; ret; }
        .func (.param .b32 r) twice(.param .b32 a) {
            .reg .b32 x; ld.param.b32 x, [a]; add.s32 x, x, x; st.param.b32 [r], x; ret; }
        .const .u64 table[2] = {triangle, twice};";
    let body = "and.b32 %r1, %t, 1; mov.u64 %d1, table; mad.wide.u32 %d1, %r1, 8, %d1; ld.const.u64 %d1, [%d1];
        shape: .callprototype (.param .b32 _) _ (.param .b32 _);
        call (%r1), %d1, (%t), shape; activemask.b32 %r2; and.b32 %r1, %r1, %r2; st.global.b32 [%own], %r1;";
    Kernel { declarations, ..kernel(32, body) }.gives(|t| if t % 2 == 0 { t * (t + 1) / 2 } else { 2 * t });
}

#[test]
fn scopes_have_their_own_labels_and_registers() {
    let count = "{ .reg .b32 %r1; mov.b32 %r1, 0; again: add.s32 %r1, %r1, 1; add.s32 %r2, %r2, 1;
        setp.lt.u32 %p1, %r1, 3; @%p1 bra again; }";
    let body = format!(
        "mov.b32 %r1, 10; {count} {count} and.b32 %r3, %t, 1; ways: .branchtargets even, odd; brx.idx %r3, ways;
        even: add.s32 %r2, %r2, %r1; odd: st.global.b32 [%own], %r2;"
    );
    kernel(4, &body).gives(|t| if t % 2 == 0 { 16 } else { 6 });
}

#[test]
fn blocks_print_in_order() {
    let format = b"%d|%-4s|%5.2f|%#llx|%c|%*hhd|%%|%y\n\0".map(|byte| byte.to_string()).join(",");
    let declarations = &format!(
        ".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a);
        .global .b8 format[] = {{{format}}}; .global .b8 word[3] = {{104, 105}};"
    );
    let body = ".local .align 8 .b8 list[48]; mov.u32 %r1, %ctaid.x; st.local.b32 [list], %r1;
        cvta.global.u64 %d1, word; st.local.b64 [list+8], %d1; st.local.f64 [list+16], 2.345;
        st.local.b64 [list+24], 0x100000000; st.local.v2.b32 [list+32], {65, 3}; st.local.b32 [list+40], 255;
        cvta.global.u64 %d1, format; cvta.local.u64 %d2, list; call (%r1), vprintf, (%d1, %d2);";
    let printed = Kernel { declarations, blocks: 9, ..kernel(1, body) }.run().1.printed;
    let line = |block| format!("{block}|hi  | 2.35|0x100000000|A| -1|%|%y");
    assert!(printed.lines().eq((0..9).map(line)), "{printed}");
}

#[test]
fn the_heap_is_reused_and_checked() {
    let declarations = ".extern .func (.param .b64 r) malloc(.param .b64 n); .extern .func free(.param .b64 p);";
    let body = "call (%d1), malloc, (5000000); st.b32 [%d1], 1; call (%d2), malloc, (5000000); call free, (%d1);
        call (%d3), malloc, (5000000); sub.s64 %d3, %d3, %d1; st.global.v2.b64 [%out], {%d2, %d3};
        st.global.b32 [%out+16], 1;";
    assert_eq!(Kernel { declarations, ..kernel(1, body) }.words()[..5], [0, 0, 0, 0, 1]);
    Kernel { declarations, ..kernel(1, "call free, (%out);") }.fails_with(&["not a live allocation"]);
}
