//! Single instructions, against values worked out from the definitions in the PTX manual.

use crate::kernel;

/// Each line is some statements, and then what they leave in `%r1`.
const CASES: &str = "
add.sat.s32 %r1, 0x7ffffffe, 5; => 7fffffff
add.s32 %r1, (1 << 4) + 010, -0b11; => 15
add.u16x2 %r1, 0x0001ffff, 0x00010002; => 00020001
max.relu.s16x2 %r1, 0xfffe0003, 0xffff0001; => 00000003
mul.hi.u32 %r1, -1, -1; => fffffffe
mul.hi.s64 %d1, -1, 5; cvt.u32.u64 %r1, %d1; => ffffffff
mul24.hi.s32 %r1, 0xffffff, 0x10000; => ffffffff
mad.wide.s16 %r1, -2, 3, 1; => fffffffb
sad.s32 %r1, -3, 4, 1; => 8
rem.s32 %r1, -7, 2; => ffffffff
div.s32 %r1, 0x80000000, -1; => 80000000
add.cc.u32 %r2, -1, 1; addc.u32 %r1, 5, 0; => 6
sub.cc.u32 %r2, 0, 1; subc.cc.u32 %r2, 0, 0; subc.u32 %r1, 5, 1; => 3
mad.lo.cc.u32 %r2, -1, -1, -1; madc.hi.u32 %r1, -1, -1, 0; => ffffffff
dp4a.s32.u32 %r1, 0xff000102, 0xff000304, 1; => ffffff0d
dp2a.hi.u32.u32 %r1, 0x00020001, 0x04030000, 0; => b
shl.b32 %r1, 1, 32; => 0
shr.s32 %r1, -8, 200; => ffffffff
shf.l.clamp.b32 %r1, 0x12345678, 0, 40; => 12345678
shf.r.wrap.b32 %r1, 0x12345678, 0x9, 36; => 91234567
bfe.s32 %r1, 0x00000f00, 8, 4; => ffffffff
bfe.s32 %r1, 0x80000000, 28, 8; => fffffff8
bfe.u32 %r1, 0x80000000, 28, 8; => 8
bfi.b32 %r1, 0xab, 0x11111111, 28, 8; => b1111111
bfind.s32 %r1, -2; => 0
bfind.shiftamt.u32 %r1, 0; => ffffffff
lop3.b32 %r1, 0xf0, 0xcc, 0xaa, 0x96; => 96
prmt.b32 %r1, 0x33221180, 0x77665544, 0x7481; => 7744ff11
prmt.b32.b4e %r1, 0x33221100, 0x77665544, 1; => 66770011
fns.b32 %r1, 0xaaaaaaaa, 2, -1; => 1
szext.clamp.s32 %r1, 0x1f, 5; => ffffffff
bmsk.wrap.b32 %r1, 30, 4; => c0000000
setp.lt.and.s32 %p1|%p2, 1, 2, !%p0; selp.b32 %r2, 1, 0, %p1; selp.b32 %r1, 7, %r2, %p2; => 1
setp.hi.u32 %p1, -1, 1; selp.b32 %r1, 1, 0, %p1; => 1
set.ltu.f32.f32 %r1, 0f7fc00000, 1.0; => 3f800000
mov.b32 %r2, 0x3c004000; mov.b32 %r3, 0x40003c00; set.lt.u32.f16x2 %r1, %r2, %r3; => ffff0000
slct.b32.f32 %r1, 1, 2, 0f80000000; => 1
add.rp.f32 %r1, 1.0, 0f00000001; => 3f800001
add.rp.ftz.f32 %r1, 1.0, 0f00000001; => 3f800000
sub.rm.f32 %r1, 1.0, 1.0; => 80000000
mul.rz.f32 %r1, 0f7f7fffff, 2.0; => 7f7fffff
fma.rn.sat.f32 %r1, 2.0, 2.0, 0f7fc00000; => 0
div.rz.f32 %r1, 1.0, 3.0; => 3eaaaaaa
div.approx.f32 %r1, 0f7f000000, 0f7f000000; => 0
sqrt.rp.f32 %r1, 2.0; => 3fb504f4
sqrt.rn.f32 %r1, -1.0; => 7fffffff
min.f32 %r1, 0f7fc00000, -0.0; => 80000000
max.NaN.f32 %r1, 0f7fc00000, 1.0; => 7fffffff
min.xorsign.abs.f32 %r1, -1.0, 2.0; => bf800000
copysign.f32 %r1, -1.0, 2.0; => c0000000
ex2.approx.ftz.f32 %r1, -130.0; => 0
testp.subnormal.f32 %p1, 0f00000001; selp.b32 %r1, 1, 0, %p1; => 1
mov.b32 %r2, 0xbc004000; fma.rn.relu.f16x2 %r1, %r2, %r2, %r2; => 00004600
cvt.sat.u8.s32 %r1, -5; => 0
cvt.s32.s8 %r1, 0x180; => ffffff80
cvt.rni.s32.f32 %r1, 2.5; => 2
cvt.rzi.u32.f32 %r1, 0f7fc00000; => 0
cvt.rzi.s32.f64 %r1, 0d7ff8000000000000; => 80000000
cvt.rz.f32.u32 %r1, -1; => 4f7fffff
cvt.rn.f16x2.f32 %r1, 65520.0, 0f33000001; => 7c000001
cvt.rn.satfinite.bf16x2.f32 %r1, 0f7f800000, 0f3f818000; => 7f7f3f82
cvt.rna.tf32.f32 %r1, 0f3f801000; => 3f802000
cvt.rn.satfinite.e4m3x2.f32 %h1, 1000.0, -0.001953125; cvt.u32.u16 %r1, %h1; => 7e81
cvt.rn.satfinite.e5m2x2.f32 %h1, 0f7f800000, 0f7fc00000; cvt.u32.u16 %r1, %h1; => 7b7f
mov.b16 %h1, 0x7e38; cvt.rn.f16x2.e4m3x2 %r1, %h1; => 5f003c00
cvt.pack.sat.s8.s32.b32 %r1, 300, -300, 0x1234; => 12347f80
mov.b64 {_, %r1}, 0x1122334455667788; => 11223344
{ .reg .v2 .b32 v; mov.b32 v.y, 9; st.global.v2.b32 [%out], v; ld.global.b32 %r1, [%out+4]; } => 9
st.global.b32 [%out], 3; atom.global.inc.u32 %r2, [%out], 3; atom.dec.u32 %r2, [%out], 8; ld.b32 %r1, [%out]; => 8
st.global.b32 [%out], 1; red.global.add.f32 [%out], 0f00000001; ld.b32 %r1, [%out]; => 0
{ .local .b32 l; cvta.local.u64 %d1, l; isspacep.local %p1, %d1; st.b32 [%d1], 4; @%p1 ld.local.b32 %r1, [l]; } => 4
";

#[test]
fn single_instructions() {
    for (statements, expected) in CASES.lines().filter_map(|line| line.split_once(" => ")) {
        let got = kernel(1, &format!("{statements} st.global.b32 [%out], %r1;")).words()[0];
        assert_eq!(got, u32::from_str_radix(expected, 16).unwrap(), "{statements} gave {got:#x}");
    }
}

#[test]
fn across_a_warp() {
    let check = |statements: &str, expected: fn(u32) -> u32| {
        kernel(32, &format!("{statements} st.global.b32 [%own], %r1;")).gives(expected);
    };
    check("shfl.sync.up.b32 %r1, %t, 3, 0x1800, -1;", |t| if t % 8 < 3 { t } else { t - 3 });
    check(
        "shfl.sync.down.b32 %r2|%p1, %t, 30, 31, -1; selp.b32 %r1, %r2, 99, %p1;",
        |t| if t < 2 { t + 30 } else { 99 },
    );
    check("shfl.sync.idx.b32 %r1, %t, 17, 0x101f, -1;", |t| t / 16 * 16 + 1);
    check("mov.b32 %r1, %t; shfl.sync.bfly.b32 %r1, %r1, 5, 31, -1;", |t| t ^ 5);
    check("shr.u32 %r2, %t, 3; match.any.sync.b32 %r1, %r2, -1;", |t| 0xff << (t / 8 * 8));
    check("sub.s32 %r2, %t, 9; redux.sync.min.s32 %r1, %r2, -1;", |_| -9i32 as u32);
    check("and.b32 %r2, %t, 16; shl.b32 %r2, 0xffff, %r2; vote.sync.ballot.b32 %r1, 1, %r2;", |t| 0xffff << (t & 16));
    check("setp.lt.u32 %p1, %t, 5; bar.red.popc.u32 %r1, 0, !%p1;", |_| 27);
    check("mov.u32 %r1, %lanemask_gt;", |t| (u64::MAX << (t + 1)) as u32);
}
