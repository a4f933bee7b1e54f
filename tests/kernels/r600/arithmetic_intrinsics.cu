// The graphics intrinsics that work in a kernel on every target.
#define AMD(name) __builtin_amdgpu_##name
typedef float f4 __attribute__((ext_vector_type(4)));

// run: scalars<<<1, 1>>>(f32[0, -2.5, 4, inf, 0.25], f32[0; 18] -> [-3, -2, 0.25, 0.5, -1, 0, -0.625, 0, 2, 1, 1, 0, 1, 0, 4, 2.375, 0.7071068, 0] ~ 1e-6)
extern "C" __global__ void scalars(const float *in, float *out) {
  float zero = in[0], a = in[1], b = in[2], huge = in[3], quarter = in[4];
  float results[] = {
      AMD(floor)(a), AMD(trunc)(a), AMD(rcp)(b), AMD(rsq)(-b), AMD(ssg)(a), AMD(ssg)(zero), AMD(div)(a, b),
      AMD(mul)(zero, huge), AMD(pow)(b, 0.5f), AMD(seq)(a, a), AMD(sne)(a, b), AMD(sgt)(a, a), AMD(sge)(a, a),
      AMD(sle)(b, a), AMD(cndlt)(a, b, zero), AMD(lrp)(quarter, a, b), __builtin_tgsi_lit_z(b, quarter, quarter),
      __builtin_tgsi_lit_z(a, b, b)};
  for (int i = 0; i < 18; i++) out[i] = results[i];
}

// run: integers<<<1, 1>>>(i32[-7, 3, 0, 0, 0] -> [3, -7, -7, 3, -4])
extern "C" __global__ void integers(int *p) {
  int a = p[0], b = p[1];
  p[0] = AMD(imax)(a, b), p[1] = AMD(imin)(a, b), p[2] = AMD(umax)(a, b), p[3] = AMD(umin)(a, b);
  p[4] = AMD(arl)(a / 2.0f);
}

// run: vectors<<<1, 1>>>(f32[1, -5, 3, 2, 0; 12] -> [39; 4, -3, 1, -10, 3, 2, 3, -5, 1, -5; 4])
extern "C" __global__ void vectors(f4 *p) {
  f4 v = p[0];
  p[0] = AMD(dp4)(v, v), p[1] = AMD(cube)(v), p[2] = AMD(swizzle)(v, 0b00'01'10'11), p[3] = AMD(mullit)(v.x, v.y, v.z);
}
