// Each result is given as its distance, in last places, from the one that is rounded toward zero.

#define DISTANCES(name, bits, ...) \
  *out++ = bits(name##_rd(__VA_ARGS__)) - bits(name##_rz(__VA_ARGS__)); \
  *out++ = bits(name##_ru(__VA_ARGS__)) - bits(name##_rz(__VA_ARGS__));

// run: singles<<<1, 1>>>(f32[1, 3, 1e-30], i32[9; 12] -> [0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0])
extern "C" __global__ void singles(const float *in, int *out) {
  float one = in[0], three = in[1], tiny = in[2];
  DISTANCES(__fadd, __float_as_int, one, tiny)
  DISTANCES(__fmul, __float_as_int, -tiny, tiny)
  DISTANCES(__fmaf, __float_as_int, three, three, tiny)
  DISTANCES(__fdiv, __float_as_int, one, -three)
  DISTANCES(__fsqrt, __float_as_int, three)
  DISTANCES(__frcp, __float_as_int, one)
}

// run: doubles<<<1, 1>>>(f64[1, 3, 1e-300], i32[9; 16] -> [0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0, 0, 0])
extern "C" __global__ void doubles(const double *in, int *out) {
  double one = in[0], three = in[1], tiny = in[2];
  DISTANCES(__dsub, __double_as_longlong, one, tiny)
  DISTANCES(__dmul, __double_as_longlong, -tiny, tiny)
  DISTANCES(__fma, __double_as_longlong, three, three, tiny)
  DISTANCES(__ddiv, __double_as_longlong, one, -three)
  DISTANCES(__dsqrt, __double_as_longlong, three)
  // These underflow and overflow.
  DISTANCES(__ddiv, __double_as_longlong, tiny, 1 / tiny)
  DISTANCES(__ddiv, __double_as_longlong, 1 / tiny, -tiny)
  DISTANCES(__drcp, __double_as_longlong, one - one)
}

// The mode is back at nearest afterwards.
// run: after<<<1, 1>>>(f32[1, 1e-30, 1, 1e-30] -> [1.0000001, 1e-30, 1, 1e-30])
extern "C" __global__ void after(float *p) {
  p[0] = __fadd_ru(p[0], p[1]);
  p[2] += p[3];
}
