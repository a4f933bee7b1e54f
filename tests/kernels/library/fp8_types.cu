// run: check<<<1, 1>>>(f32 500)
#include <cuda_fp8.h>

extern "C" __global__ void check(float large) {
  assert(__nv_fp8_e4m3(large).__x == 0x7e && (int)__nv_fp8_e5m2(large) == 512 && (char)__nv_fp8_e5m2(-large) == -128);
  assert(__nv_cvt_float_to_fp8(large, __NV_NOSAT, __NV_E4M3) == 0x7f);
  assert(__nv_cvt_double_to_fp8(-large * large, __NV_NOSAT, __NV_E5M2) == 0xfc);
  assert(__nv_cvt_fp8_to_halfraw(0x38, __NV_E4M3).x == 0x3c00);
  assert((float)__nv_fp8_e8m0(large) == 512 && __nv_cvt_float_to_e8m0(large, __NV_SATFINITE, cudaRoundZero) == 135);

  float4 quad = float4(__nv_fp8x4_e4m3(make_float4(large, 1, -2, 0.3f)));
  assert(quad.x == 448 && quad.y == 1 && quad.z == -2 && quad.w == 0.3125f);
  assert(half2(__nv_fp8x2_e5m2(half2(3, -7))) == half2(3, -7));
}
