// The operations that AMD targets expand, at their edges.
// targets: sm_90

// run: divide_32<<<1, 4>>>(u32[4294967295, 4294967295, 7, 2147483648] -> [4294967295, 1, 0, 715827882], u32[1, 4294967295, 8, 3] -> [0, 0, 7, 2])
extern "C" __global__ void divide_32(unsigned *a, unsigned *b) {
  unsigned x = a[threadIdx.x], y = b[threadIdx.x];
  a[threadIdx.x] = x / y;
  b[threadIdx.x] = x % y;
}

// run: divide_64<<<1, 3>>>(i64[9223372036854775807, -9223372036854775807, 9223372036854775806] -> [9223372036854775807, -3074457345618258602, 0], i64[1, 3, -9223372036854775807] -> [0, -1, 9223372036854775806])
extern "C" __global__ void divide_64(long long *a, long long *b) {
  long long x = a[threadIdx.x], y = b[threadIdx.x];
  a[threadIdx.x] = x / y;
  b[threadIdx.x] = x % y;
}

// The first is just above a tie, by a bit that a double would lose.
// run: to_float<<<1, 3>>>(i64[0x4000004000000001, -3, 16777217], f32[0; 3] -> [0x5e800001, -3, 16777216], f32[0; 3] -> [0x5e800001, -3, 16777218])
extern "C" __global__ void to_float(long long *in, float *nearest, float *up) {
  nearest[threadIdx.x] = in[threadIdx.x];
  up[threadIdx.x] = __ll2float_ru(in[threadIdx.x]);
}

// run: to_long<<<1, 4>>>(f64[-1.5, 1e30, -1e30, 4294967296.5], i64[0; 4] -> [-2, 9223372036854775807, -9223372036854775808, 4294967296])
extern "C" __global__ void to_long(double *in, long long *out) { out[threadIdx.x] = __double2ll_rd(in[threadIdx.x]); }

// run: roots<<<1, 4>>>(f32[2, 0x00000002, 0x7f800000, 0x80000000] -> [0x3fb504f3, 0x1a800000, 0x7f800000, 0x80000000], f64[2, 0x0000000000000001, 0, 9] -> [0x3ff6a09e667f3bcd, 0x1e60000000000000, 0, 3])
extern "C" __global__ void roots(float *singles, double *doubles) {
  singles[threadIdx.x] = sqrtf(singles[threadIdx.x]);
  doubles[threadIdx.x] = sqrt(doubles[threadIdx.x]);
}

// run: quotients<<<1, 3>>>(f32[1, 0x00000006, 0x7f000000] -> [0x3eaaaaab, 0x00000002, 0x7e2aaaab], f32 3)
extern "C" __global__ void quotients(float *values, float divisor) { values[threadIdx.x] /= divisor; }

// run: neutral_ptx<<<1, 2>>>(f32[1.00390625, 3.01171875] -> [1, 3.015625], u32[9; 2] -> [0, 1])
extern "C" __global__ void neutral_ptx(float *values, unsigned *lanes) {
  unsigned short narrow;
  asm("{ cvt.rn.bf16.f32 %0, %1; }" : "=h"(narrow) : "f"(values[threadIdx.x]));
  asm("{ mov.b32 %0, {0,%1}; }" : "=f"(values[threadIdx.x]) : "h"(narrow));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes[threadIdx.x]));
}

// The address is aligned, though neither its base nor its offset is.
// run: odd_parts<<<1, 1>>>(u32[10, 11, 12], u32[0] -> [12], u32 1)
extern "C" __global__ void odd_parts(const char *__restrict__ bytes, unsigned *out, unsigned skip) {
  *out = *(const unsigned *)(bytes + skip + 7);
}
