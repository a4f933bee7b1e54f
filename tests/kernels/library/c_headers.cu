// run: check<<<1, 1>>>(u8[104, 105, 0, 0])
#include <cassert>
#include <cfloat>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <cuComplex.h>
#include <cuda_runtime.h>
#include <math_constants.h>

struct Padded { char first; std::int64_t second; };
static_assert(offsetof(Padded, second) == 8 && sizeof(uintptr_t) == 8 && sizeof(std::uint16_t) == 2, "");
static_assert(INT64_MIN == LLONG_MIN && UINT32_C(1) - 2 == UINT_MAX && SIZE_MAX == size_t(-1), "");
static_assert(1 + FLT_EPSILON > 1 && 1 + FLT_EPSILON / 2 == 1 && CUDART_INF_F > DBL_MAX, "");

extern "C" __global__ void check(char *text) {
  assert(std::strlen(text) == 2 && strcmp(text, "hi") == 0 && memcmp(text, "ho", 2) < 0);
  memmove(text + 1, text, 2);
  assert(strcmp(text, "hhi") == 0);

  int sum = 0;
  for (int value : {1, 2, 3}) sum += std::move(value);
  assert(sum == 6 && *new (&sum) int(text[0]) == 'h');

  cuFloatComplex quotient = cuCdivf(make_cuComplex(0, 0x1p101f), make_cuComplex(0x1p100f, 0x1p100f));
  assert(cuCrealf(quotient) == 1 && cuCimagf(quotient) == 1 && cuCabs(make_cuDoubleComplex(3, 4)) == 5);
}
