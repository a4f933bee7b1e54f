// Processors from sm_89 on convert 8-bit floats themselves, with the same results.
// targets: sm_80 sm_90
// run: round_trip<<<1, 5>>>(f32[1.1, -500, 0.001, 1e6, 0.3] -> [1.125, -448, 0.001953125, 448, 0.3125])
// ptx: cvt.rn.satfinite.e4m3x2.f32
// ptx: cvt.rn.f16x2.e4m3x2
#include <cuda_fp8.h>

extern "C" __global__ void round_trip(float *p) { p[threadIdx.x] = float(__nv_fp8_e4m3(p[threadIdx.x])); }
