// The names of AMD's device libraries, OCML and OCKL, which HIP source and LLVM IR call.

// Calls `each(T, suffix, Wide, f, ...)` for each precision. `Wide` is what it is worked out in, whose names end in `f`.
#define FOR_PRECISIONS(each, ...) \
  each(_Float16, _f16, float, f, __VA_ARGS__) each(float, _f32, float, f, __VA_ARGS__) \
  each(double, _f64, double, , __VA_ARGS__)

#define OCML_1(T, suffix, Wide, f, name, target) FORWARD_1(T, __ocml_##name##suffix, target##f, T)
#define OCML_2(T, suffix, Wide, f, name, target) FORWARD_2(T, __ocml_##name##suffix, target##f, T, T)
#define OCML_UNARY(name, prefix) FOR_PRECISIONS(OCML_1, name, prefix##name)
#define OCML_BINARY(name, prefix) FOR_PRECISIONS(OCML_2, name, prefix##name)
#define OCML_WITH_INT(T, suffix, Wide, f, name, target) FORWARD_2(T, __ocml_##name##suffix, target##f, T, int)
#define OCML_INT_OUT(T, suffix, Wide, f, name, target) FORWARD_2(T, __ocml_##name##suffix, target##f, T, int*)
#define OCML_TO_INT(T, suffix, Wide, f, name) ROUTINE int __ocml_##name##suffix(T x) { return name((Wide)x); }

#define OCML_WITH_FORMULA(name, formula) \
  ROUTINE _Float16 __ocml_##name##_f16(_Float16 a) { \
    float x = a; \
    return formula; \
  } \
  OCML_1(float, _f32, float, f, name, name) \
  OCML_1(double, _f64, double, , name, name)

FOR_F16_FORMULAS(OCML_WITH_FORMULA)
FOR_OTHER_C_UNARY(OCML_UNARY) FOR_CUDA_UNARY(OCML_UNARY) FOR_OPENCL_UNARY(OCML_UNARY)
FOR_C_BINARY(OCML_BINARY) FOR_OPENCL_BINARY(OCML_BINARY) OCML_BINARY(rhypot, )
FOR_PRECISIONS(OCML_1, ncdf, normcdf)
FOR_PRECISIONS(OCML_1, ncdfinv, normcdfinv)
FOR_PRECISIONS(OCML_1, i0, cyl_bessel_i0)
FOR_PRECISIONS(OCML_1, i1, cyl_bessel_i1)
FOR_PRECISIONS(OCML_2, max, fmax)
FOR_PRECISIONS(OCML_2, min, fmin)
FOR_PRECISIONS(OCML_WITH_INT, ldexp, ldexp)
FOR_PRECISIONS(OCML_WITH_INT, scalbn, ldexp)
FOR_PRECISIONS(OCML_WITH_INT, pown, __ws_pown)
FOR_PRECISIONS(OCML_WITH_INT, rootn, __ws_rootn)
FOR_PRECISIONS(OCML_INT_OUT, frexp, frexp)
FOR_PRECISIONS(OCML_INT_OUT, lgamma_r, __ws_lgamma_r)
FOR_PRECISIONS(OCML_TO_INT, isfinite)
FOR_PRECISIONS(OCML_TO_INT, isinf)
FOR_PRECISIONS(OCML_TO_INT, isnan)
FOR_PRECISIONS(OCML_TO_INT, signbit)

#define OCML_SECOND_RESULT(T, suffix, Wide, name, call) \
  ROUTINE T __ocml_##name##suffix(T x, T* second) { \
    Wide first, other; \
    call; \
    *second = other; \
    return first; \
  }

#define OCML_OTHERS(T, suffix, Wide, f, ...) \
  ROUTINE int __ocml_ilogb##suffix(T x) { return x != x ? 0x7fffffff : ilogb##f(x); } \
  ROUTINE T __ocml_mad##suffix(T a, T b, T c) { return a * b + c; } \
  ROUTINE T __ocml_fmuladd##suffix(T a, T b, T c) { return a * b + c; } \
  FORWARD_3(T, __ocml_remquo##suffix, remquo##f, T, T, int*) \
  FORWARD_3(T, __ocml_len3##suffix, norm3d##f, T, T, T) \
  FORWARD_3(T, __ocml_rlen3##suffix, rnorm3d##f, T, T, T) \
  FORWARD_4(T, __ocml_len4##suffix, norm4d##f, T) \
  FORWARD_4(T, __ocml_rlen4##suffix, rnorm4d##f, T) \
  OCML_SECOND_RESULT(T, suffix, Wide, sincos, sincos##f(x, &first, &other)) \
  OCML_SECOND_RESULT(T, suffix, Wide, sincospi, sincospi##f(x, &first, &other)) \
  OCML_SECOND_RESULT(T, suffix, Wide, modf, first = modf##f(x, &other))
FOR_PRECISIONS(OCML_OTHERS)

// These would go wrong by way of a wider type.
#define OCML_EXACT(T, suffix, f, Bits, quiet_nan, least_normal) \
  FORWARD_3(T, __ocml_fma##suffix, fma##f, T, T, T) \
  FORWARD_2(T, __ocml_nextafter##suffix, nextafter##f, T, T) \
  FORWARD_2(T, __ocml_fract##suffix, __ws_fract##f, T, T*) \
  OCML_BY_FORMAT(T, suffix, Bits, quiet_nan, least_normal)
#define OCML_BY_FORMAT(T, suffix, Bits, quiet_nan, least_normal) \
  ROUTINE T __ocml_nan##suffix(Bits code) { return __builtin_bit_cast(T, (Bits)(code | quiet_nan)); } \
  ROUTINE int __ocml_isnormal##suffix(T x) { \
    return __ocml_isfinite##suffix(x) && (x >= least_normal || x <= -least_normal); \
  }
OCML_EXACT(float, _f32, f, unsigned, 0x7fc00000, 0x1p-126f)
OCML_EXACT(double, _f64, , unsigned long, 0x7ff8000000000000, 0x1p-1022)
OCML_BY_FORMAT(_Float16, _f16, unsigned short, 0x7e00, 0x1p-14f)

#define HALF_BITS(x) __builtin_bit_cast(unsigned short, x)
#define HALF_OF_BITS(bits) __builtin_bit_cast(_Float16, (unsigned short)(bits))

ROUTINE _Float16 __ocml_fma_f16(_Float16 a, _Float16 b, _Float16 c) {
  return HALF_OF_BITS(__ws_fma_f16(HALF_BITS(a), HALF_BITS(b), HALF_BITS(c)));
}

ROUTINE _Float16 __ocml_nextafter_f16(_Float16 x, _Float16 toward) {
  if (x != x || toward != toward) return x + toward;
  if (x == toward) return toward;
  return HALF_OF_BITS(x == 0 ? (toward < 0 ? 0x8001 : 1) : HALF_BITS(x) + ((x < toward) == (x > 0) ? 1 : -1));
}

ROUTINE _Float16 __ocml_fract_f16(_Float16 x, _Float16* whole) {
  float below, fraction = __ws_fractf(x, &below);
  *whole = below;
  return fraction > 0x1.ffcp-1f ? 0x1.ffcp-1f : fraction;
}

#define OCML_NATIVE(name, target) \
  FORWARD_1(_Float16, __ocml_native_##name##_f16, target, _Float16) \
  FORWARD_1(float, __ocml_native_##name##_f32, target, float) \
  FORWARD_1(double, __ocml_native_##name##_f64, name, double)
OCML_NATIVE(sin, __sinf) OCML_NATIVE(cos, __cosf) OCML_NATIVE(exp, __expf) OCML_NATIVE(exp2, exp2f)
OCML_NATIVE(exp10, __exp10f) OCML_NATIVE(log, __logf) OCML_NATIVE(log2, __log2f) OCML_NATIVE(log10, __log10f)
OCML_NATIVE(sqrt, __ws_approx_sqrt) OCML_NATIVE(rsqrt, rsqrtf)
FORWARD_1(_Float16, __ocml_native_rcp_f16, __ws_approx_rcp, _Float16)
FORWARD_1(float, __ocml_native_recip_f32, __ws_approx_rcp, float)
FORWARD_1(double, __ocml_native_recip_f64, __drcp_rn, double)

// Pairs of halves. Only source can call these, since a routine's signature has no vectors.
#define HALVES __ws_vector<_Float16, 2>
#define OCML_UNARY_PAIR(name, prefix) \
  HALVES __ocml_##name##_2f16(HALVES a) { return {__ocml_##name##_f16(a.x), __ocml_##name##_f16(a.y)}; }
#define OCML_BINARY_PAIR(name, prefix) \
  HALVES __ocml_##name##_2f16(HALVES a, HALVES b) { \
    return {__ocml_##name##_f16(a.x, b.x), __ocml_##name##_f16(a.y, b.y)}; \
  }
__ws_header("clang") {
  FOR_C_UNARY(OCML_UNARY_PAIR)
  FOR_C_BINARY(OCML_BINARY_PAIR)
  HALVES __ocml_fma_2f16(HALVES a, HALVES b, HALVES c) {
    return {__ocml_fma_f16(a.x, b.x, c.x), __ocml_fma_f16(a.y, b.y, c.y)};
  }
}

#define OCML_ROUNDED(word, rounding, T, suffix, letter, f) \
  FORWARD_2(T, __ocml_add_##word##suffix, __##letter##add_##rounding, T, T) \
  FORWARD_2(T, __ocml_sub_##word##suffix, __##letter##sub_##rounding, T, T) \
  FORWARD_2(T, __ocml_mul_##word##suffix, __##letter##mul_##rounding, T, T) \
  FORWARD_2(T, __ocml_div_##word##suffix, __##letter##div_##rounding, T, T) \
  FORWARD_1(T, __ocml_sqrt_##word##suffix, __##letter##sqrt_##rounding, T) \
  FORWARD_3(T, __ocml_fma_##word##suffix, __fma##f##_##rounding, T, T, T)
#define OCML_ROUNDING(word, rounding) \
  OCML_ROUNDED(word, rounding, float, _f32, f, f) \
  OCML_ROUNDED(word, rounding, double, _f64, d, ) \
  ROUTINE _Float16 __ocml_cvt##word##_f16_f32(float x) { return HALF_OF_BITS(__ws_f32_to_f16_##rounding(x)); }
OCML_ROUNDING(rte, rn) OCML_ROUNDING(rtz, rz) OCML_ROUNDING(rtn, rd) OCML_ROUNDING(rtp, ru)

// The launch. An axis beyond the third has one thread, in one block.

#define BY_AXIS(axis, x, y, z, beyond) (axis == 0 ? x : axis == 1 ? y : axis == 2 ? z : beyond)
#define ALONG_AXIS(name, vector, beyond) \
  ROUTINE unsigned long name(unsigned axis) { return BY_AXIS(axis, vector.x, vector.y, vector.z, beyond); }
ALONG_AXIS(__ockl_get_local_id, threadIdx, 0)
ALONG_AXIS(__ockl_get_group_id, blockIdx, 0)
ALONG_AXIS(__ockl_get_local_size, blockDim, 1)
ALONG_AXIS(__ockl_get_enqueued_local_size, blockDim, 1)
ALONG_AXIS(__ockl_get_num_groups, gridDim, 1)

// A CUDA launch has no offset, and does not say how many dimensions it has.
ROUTINE unsigned long __ockl_get_global_offset(unsigned axis) {
  if constexpr (__ws_is_ptx) return 0;
  else return BY_AXIS(axis, __ws_global_offset_x(), __ws_global_offset_y(), __ws_global_offset_z(), 0);
}

ROUTINE unsigned __ockl_get_work_dim() {
  if constexpr (__ws_is_ptx) return gridDim.z * blockDim.z > 1 ? 3 : gridDim.y * blockDim.y > 1 ? 2 : 1;
  else return __ws_work_dimensions();
}

ROUTINE unsigned long __ockl_get_global_size(unsigned axis) {
  return __ockl_get_num_groups(axis) * __ockl_get_local_size(axis);
}

unsigned long __ws_index_in_grid(unsigned axis) {
  return __ockl_get_group_id(axis) * __ockl_get_local_size(axis) + __ockl_get_local_id(axis);
}

ROUTINE unsigned long __ockl_get_global_id(unsigned axis) {
  return __ws_index_in_grid(axis) + __ockl_get_global_offset(axis);
}

ROUTINE unsigned long __ockl_get_global_linear_id() {
  unsigned long row = __ws_index_in_grid(2) * __ockl_get_global_size(1) + __ws_index_in_grid(1);
  return row * __ockl_get_global_size(0) + __ws_index_in_grid(0);
}

ROUTINE unsigned long __ockl_get_local_linear_id() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Waves.

ROUTINE unsigned __ockl_lane_u32() {
  if constexpr (__ws_wave_lanes == 64) return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
  else return __builtin_ptx_read_laneid();
}

unsigned long __ws_wave_ballot(bool condition) {
  if constexpr (__ws_wave_lanes == 64) return __builtin_amdgcn_ballot_w64(condition);
  else if constexpr (!__ws_is_ptx) return __builtin_amdgcn_ballot_w32(condition);
  else return __ws_ballot(__ws_active_mask(), condition);
}

ROUTINE unsigned __ockl_activelane_u32() { return __popcll(__ws_wave_ballot(true) & ((1ul << __ockl_lane_u32()) - 1)); }
ROUTINE bool __ockl_wfany_i32(int condition) { return __ws_wave_ballot(condition) != 0; }
ROUTINE bool __ockl_wfall_i32(int condition) { return __ws_wave_ballot(!condition) == 0; }

// Integers.

#define OCKL_BITS(T, suffix, ll) \
  FORWARD_1(T, __ockl_popcount_##suffix, __popc##ll, T) \
  FORWARD_1(T, __ockl_clz_##suffix, __clz##ll, T) \
  ROUTINE T __ockl_ctz_##suffix(T a) { return __clz##ll(__brev##ll(a)); }
OCKL_BITS(unsigned, u32, )
OCKL_BITS(unsigned long, u64, ll)
FORWARD_2(int, __ockl_mul_hi_i32, __mulhi, int, int)
FORWARD_2(unsigned, __ockl_mul_hi_u32, __umulhi, unsigned, unsigned)
FORWARD_2(long, __ockl_mul_hi_i64, __mul64hi, long, long)
FORWARD_2(unsigned long, __ockl_mul_hi_u64, __umul64hi, unsigned long, unsigned long)
FORWARD_2(int, __ockl_mul24_i32, __mul24, int, int)
FORWARD_2(unsigned, __ockl_mul24_u32, __umul24, unsigned, unsigned)

// The builtins of clang that mean ordinary operations, and so serve every target.

void __builtin_amdgcn_s_barrier() { __syncthreads(); }
unsigned __builtin_amdgcn_alignbit(unsigned high, unsigned low, unsigned shift) {
  return __funnelshift_r(low, high, shift);
}
float __builtin_amdgcn_ldexpf(float x, int n) { return ldexpf(x, n); }
double __builtin_amdgcn_ldexp(double x, int n) { return ldexp(x, n); }
unsigned long __builtin_amdgcn_read_exec() { return __ws_wave_ballot(true); }
unsigned __builtin_amdgcn_read_exec_lo() { return __ws_wave_ballot(true); }
unsigned __builtin_amdgcn_read_exec_hi() { return __ws_wave_ballot(true) >> 32; }

#define AMD_AXIS(axis) \
  unsigned __builtin_amdgcn_workitem_id_##axis() { return threadIdx.axis; } \
  unsigned __builtin_amdgcn_workgroup_id_##axis() { return blockIdx.axis; } \
  unsigned short __builtin_amdgcn_workgroup_size_##axis() { return blockDim.axis; } \
  unsigned __builtin_amdgcn_grid_size_##axis() { return gridDim.axis * blockDim.axis; }
AMD_AXIS(x) AMD_AXIS(y) AMD_AXIS(z)
