// Two shifts that make a rotation are one funnel shift for each word.

template <class T> __device__ T left(T x, int count) { return x << count | x >> (8 * sizeof(T) - count); }

// run: wide<<<1, 1>>>(u64[0x0123456789abcdef, 0, 0, 0] -> [0x123456789abcdef0, 0x89abcdef01234567, 0xabcdef0123456789, 0x8091a2b3c4d5e6f7])
// ptx: 6x shf.l.wrap.b32
// no-ptx: shr.u64
extern "C" __global__ void wide(unsigned long long *p) {
  const unsigned long long x = p[0];
  p[0] = left(x, 4), p[1] = left(x, 32), p[2] = left(x, 40), p[3] = x >> 1 ^ x << 63;
}

// run: by_any_count<<<1, 3>>>(u32[0, 4, 31] -> [0x80000013, 0x38000001, 0x27])
// ptx: 1x shf.r.wrap.b32
extern "C" __global__ void by_any_count(unsigned *p) {
  const unsigned x = 0x80000013, count = p[threadIdx.x];
  p[threadIdx.x] = x >> count | x << (-count & 31);
}
