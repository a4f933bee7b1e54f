// Clang's builtins on each lane of a vector, its older atomics and its hints.

typedef float Floats __attribute__((ext_vector_type(3)));
typedef _Float16 Halves __attribute__((ext_vector_type(2)));
typedef short Shorts __attribute__((vector_size(4)));

// run: lanes<<<1, 1>>>(f32[0; 8] -> [2, 5, 1, 7, 3, -1, 4, 2.5], f32 1)
extern "C" __global__ void lanes(float *out, float one) {
  Floats a = {__builtin_nanf(""), 5, one}, b = {2, -5, 3};
  out[0] = __builtin_elementwise_max(a, b).x;
  out[1] = __builtin_elementwise_abs(b).y;
  out[2] = __builtin_elementwise_min(a, b).z;
  Halves h = {2, _Float16(one + 1)};
  out[3] = __builtin_elementwise_fma(h, h, h + 1).y;
  Shorts s = {-3, short(-one)};
  out[4] = __builtin_elementwise_abs(s)[0];
  out[5] = __builtin_elementwise_min(s, -s)[1];
  out[6] = __builtin_elementwise_max(4u, unsigned(one));
  out[7] = __builtin_fmaf16(one, 2, __builtin_fabsf16(-0.5f));
}

// run: older<<<1, 1>>>(i32[5, 0, 0] -> [3, 5, 3])
extern "C" __global__ void older(int *p) {
  __builtin_prefetch(p);
  p[1] = __sync_fetch_and_add(p, 2);
  if (__builtin_unpredictable(__builtin_expect_with_probability(p[1], 5, 0.9))) p[2] = __sync_xor_and_fetch(p, 4);
}
