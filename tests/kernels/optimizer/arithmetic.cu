// run: by_constants<<<1, 4>>>(i32[-2147483648, -7, 13, 2147483647] -> [-306783378, -8, 6, 306783385])
// run: fused<<<1, 1>>>(f32[3, 4, 5] -> [-7, 4, 5])
// no-ptx: div.
// no-ptx: rem.
// ptx: 1x fma.rn.f32
extern "C" __global__ void by_constants(int *p) { p[threadIdx.x] = p[threadIdx.x] / 7 + p[threadIdx.x] % 8; }

extern "C" __global__ void fused(float *p) { p[0] = p[2] - p[0] * p[1]; }
