// targets: sm_70 sm_80 sm_90
// run: check<<<1, 1>>>(f32 1.5)
// run: accumulate<<<1, 8>>>(f16[0, 0, 0, 0] -> [8, -4, 0, 2])
#include <cuda_bf16.h>

static_assert(sizeof(half) == 2 && alignof(half2) == 4 && alignof(nv_bfloat162) == 4, "");
static_assert(__is_trivially_copyable(half2), "");

template <class Half, class Pair, class Raw> __device__ void check_type(float x) {
  Half a = x, b = 2;
  assert(a + b == Half(3.5) && a - b < Half(0) && a * b >= Half(3u) && a / b == Half(0.75f) && -a != a);
  assert((int)a == 1 && (long long)-a == -1 && (unsigned)-a == 0 && (double)a == 1.5 && (bool)a && (Half) true == b / b);
  assert((signed char)(a * Half(200)) == 127 && (unsigned char)(a * Half(200)) == 255);
  assert(a++ == Half(1.5f) && --a == Half(1.5f) && (a *= b) == Half(3));
  a = 0.0;
  assert(__hisnan(a / a) && __hisinf(-b / a) == -1 && __hmax(a / a, b) == b && __hisnan(__hmax_nan(a / a, b)));
  assert(__hadd_sat(b, b) == Half(1) && __hfma_relu(b, -b, b) == a && hfloor(Half(-x)) == -b);
  assert(Raw(-a).x == 0x8000 && Half(Raw{0}) == a);

  Pair pair(x, -4);
  pair += pair;
  assert(pair.x == Half(3) && __high2float(pair) == -8 && __habs2(pair) > pair - Pair(1, 0));
  assert(__hgt2_mask(pair, Pair(0, 0)) == 0xffff && __hlt2(pair, Pair(0, 0)) == Pair(0, 1));
  assert(__hcmadd(pair, Pair(0, 1), Pair(1, 1)) == Pair(9, 4) && h2exp2(pair) == Pair(8, 1.0f / 256));
}

extern "C" __global__ void check(float x) {
  check_type<half, half2, __half_raw>(x);
  check_type<nv_bfloat16, nv_bfloat162, __nv_bfloat16_raw>(x);
  assert((half)(nv_bfloat16)(half)x == (half)x);
  assert(__half_as_ushort(__float2half_ru(x + 1e-6f)) == 0x3e01 && __half2int_rd(-x) == -2);
  // Through f32 this would be a tie, and round down.
  assert(__half_as_ushort(__double2half(x + 0x1p-11 + 0x1p-40)) == 0x3e01);
}

extern "C" __global__ void accumulate(half2 *sums) {
  atomicAdd(&sums[0], __floats2half2_rn(1, -0.5f));
  atomicAdd(&sums[1].y, half(0.25f));
}
