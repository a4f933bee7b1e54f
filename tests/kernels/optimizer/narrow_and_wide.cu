// Bytes are sorted with no comparison, and products of words stay 32 bits by 32 inside a sum.

template <class T> __device__ void order(T &a, T &b) {
  if (b < a) { T first = b; b = a; a = first; }
}

template <class T> __device__ void sort(T *p) {
  T a = p[0], b = p[1], c = p[2];
  order(a, b), order(b, c), order(a, b);
  p[0] = a, p[1] = b, p[2] = c;
}

// run: bytes<<<1, 1>>>(u8[200, 130, 7] -> [7, 130, 200], i8[100, -128, -1] -> [-128, -1, 100])
// no-ptx: selp
extern "C" __global__ void bytes(unsigned char *natural, signed char *whole) { sort(natural), sort(whole); }

// run: long_product<<<1, 1>>>(u32[0xffffffff, 0xffffffff, 5] -> [0x1, 0xffffffff, 0x5], u32[0xffffffff; 3], u32 0xfffffffe)
// no-ptx: mad.lo.s64
extern "C" __global__ void long_product(unsigned *sum, const unsigned *words, unsigned factor) {
  unsigned long long carry = 0;
  for (int i = 0; i < 3; i++) {
    carry += (unsigned long long)words[i] * factor + sum[i];
    sum[i] = carry;
    carry >>= 32;
  }
}
