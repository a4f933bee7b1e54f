// run: check<<<1, 1>>>(u32 0)
// The zero keeps the arguments from being constants.
extern "C" __global__ void check(unsigned zero) {
  int none = zero;
  assert(__ffs(none) == 0 && __ffs(none + 40) == 4 && __ffsll(zero + (1ll << 63)) == 64);
  assert(__fns(zero + 0b101100, 0, 2) == 3 && __fns(zero + 0b101100, 4, -2) == 2 && __fns(zero + 1, 1, 1) == ~0u);
  assert(__byte_perm(zero + 0x83828180, 0x87868584, 0xf048) == 0x87808480);
  assert(__funnelshift_lc(1, 2, zero + 40) == 1 && __funnelshift_rc(1, 2, zero + 32) == 2);
  assert(__mul24(none + 0x1ffffff, 3) == -3 && __umul24(zero + 0x1000002, 3) == 6);
  assert(__hadd(none + 0x7fffffff, 0x7ffffffe) == 0x7ffffffe && __urhadd(zero - 1, 0) == 0x80000000);
  assert(__sad(none - 3, 4, 10) == 17 && __usad(zero - 1, 0, 2) == 1);
  assert(__dp4a(none + 0x01ff02fe, 0x01020304, 1) == -2 && __dp2a_hi(none + 0x0002ffff, 0x03040000, 0) == 2);
  assert(min(none - 1, 1u) == 1 && min(none - 1, 1) == -1 && max(zero + 1.5f, 2.5) == 2.5 && abs(none - 5ll) == 5);

  assert(__vadd2(zero + 0x0001ffff, 0x00010001) == 0x00020000);
  assert(__vaddss4(zero + 0x7f80017f, 0x01ff0100) == 0x7f80027f);
  assert(__vsubus4(zero + 0x01020304, 0x02020202) == 0x00000102);
  assert(__vcmplts2(zero + 0xffff0001, 0) == 0xffff0000 && __vsetgtu4(zero + 0xff000100, 0) == 0x01000100);
  assert(__vavgs2(zero + 0xffff0001, 0xfffe0002) == 0xfffe0002 && __vsadu4(zero + 0x01ff0000, 0x02000003) == 259);
  assert(__viaddmax_s32_relu(none - 5, 2, -9) == 0 && __vimin3_u16x2(zero + 0x00050001, 0x00020007, ~0u) == 0x00020001);
}
