//! Matrix instructions, with each fragment's layout written out as the PTX manual gives it.

use crate::kernel;

fn a(row: u32, k: u32) -> u32 {
    (row * 3 + k) % 4
}

fn b(k: u32, column: u32) -> u32 {
    (k + 2 * column + k / 5) % 3
}

/// Statements that give `register` a constant in each lane.
fn fill(register: u32, value: impl Fn(u32, u32) -> u32) -> String {
    let lane = |t: u32| format!("setp.eq.u32 %p1, %t, {t}; @%p1 mov.b32 %r{register}, {};", value(t / 4, t % 4));
    (0..32).map(lane).collect()
}

/// Checks an m16n8 product whose registers hold `run` elements. `codes` are 0 to 3, and `sum` reads a result.
fn check(name: &str, run: u32, codes: [u32; 4], sum: fn(u32) -> u32) {
    let pack = |element: &dyn Fn(u32) -> u32| (0..run).map(|i| codes[element(i) as usize] << (32 / run * i)).sum();
    let mut body = String::new();
    for (register, [down, across]) in (1..).zip([[0, 0], [8, 0], [0, 4], [8, 4]]) {
        body += &fill(register, |group, place| pack(&|i| a(group + down, (place + across) * run + i)));
    }
    for (register, down) in [(5, 0), (6, 4)] {
        body += &fill(register, |group, place| pack(&|i| b((place + down) * run + i, group)));
    }
    body += &format!(
        "mma.sync.aligned.m16n8k{}.row.col.{name} {{%r10, %r11, %r12, %r13}}, {{%r1, %r2, %r3, %r4}}, {{%r5, %r6}},
        {{%r0, %r0, %r0, %r0}}; mad.wide.u32 %own, %t, 16, %out; st.global.v4.b32 [%own], {{%r10, %r11, %r12, %r13}};",
        8 * run
    );
    for (index, word) in (0..128).zip(kernel(32, &body).words()) {
        let (lane, element) = (index / 4, index % 4);
        let (row, column) = (lane / 4 + element / 2 * 8, lane % 4 * 2 + element % 2);
        assert_eq!(sum(word), (0..8 * run).map(|k| a(row, k) * b(k, column)).sum::<u32>(), "{name} at {row}, {column}");
    }
}

#[test]
fn products_of_every_input_type() {
    let float = |bits| f32::from_bits(bits) as u32;
    check("f32.f16.f16.f32", 2, [0, 0x3c00, 0x4000, 0x4200], float);
    check("f32.bf16.bf16.f32", 2, [0, 0x3f80, 0x4000, 0x4040], float);
    check("f32.tf32.tf32.f32", 1, [0, 0x3f80_0fff, 0x4000_0000, 0x4040_0000], float);
    check("f32.e4m3.e4m3.f32", 4, [0, 0x38, 0x40, 0x44], float);
    check("f32.e5m2.e5m2.f32", 4, [0, 0x3c, 0x40, 0x42], float);
    check("s32.s8.s8.s32", 4, [0, 0xff, 0xfe, 0xfd], |bits| bits);
}

#[test]
fn a_product_of_doubles() {
    // A holds its row and B its column, so each sum is four times their product.
    let body = "shr.u32 %r1, %t, 2; cvt.rn.f64.u32 %d1, %r1;
        mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%d2, %d3}, {%d1}, {%d1}, {%d0, %d0};
        cvt.rzi.u32.f64 %r1, %d3; st.global.b32 [%own], %r1;";
    kernel(32, body).gives(|t| 4 * (t / 4) * (t % 4 * 2 + 1));
}

#[test]
fn tiles_are_transposed() {
    let body = ".shared .align 16 .b16 tile[64]; mov.u32 %r9, tile; mad.lo.s32 %r9, %t, 16, %r9;
        mad.lo.s32 %r1, %t, 0x20002, 0x10000; stmatrix.sync.aligned.m8n8.x1.shared.b16 [%r9], {%r1};
        ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%r1}, [%r9]; st.global.b32 [%own], %r1;";
    kernel(32, body).gives(|t| (t % 4 * 16 + t / 4) * 0x10001 + (8 << 16));
}
