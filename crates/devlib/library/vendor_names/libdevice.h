// The names of NVIDIA's libdevice, which LLVM IR calls.

#define NV_UNARY(name, prefix) \
  FORWARD_1(float, __nv_##name##f, name##f, float) FORWARD_1(double, __nv_##name, name, double)
#define NV_BINARY(name, prefix) \
  FORWARD_2(float, __nv_##name##f, name##f, float, float) FORWARD_2(double, __nv_##name, name, double, double)
FOR_C_UNARY(NV_UNARY) FOR_CUDA_UNARY(NV_UNARY) FOR_C_BINARY(NV_BINARY)
NV_UNARY(normcdf, ) NV_UNARY(normcdfinv, ) NV_UNARY(cyl_bessel_i0, ) NV_UNARY(cyl_bessel_i1, )
NV_BINARY(nextafter, ) NV_BINARY(rhypot, )

#define NV_LENGTHS(T, f, name) \
  FORWARD_2(T, __nv_##name##f, name##f, int, const T*) \
  FORWARD_3(T, __nv_##name##3d##f, name##3d##f, T, T, T) \
  FORWARD_4(T, __nv_##name##4d##f, name##4d##f, T)

#define NV_ROUNDED(rounding, T, letter) \
  FORWARD_2(T, __nv_##letter##add_##rounding, __##letter##add_##rounding, T, T) \
  FORWARD_2(T, __nv_##letter##sub_##rounding, __##letter##sub_##rounding, T, T) \
  FORWARD_2(T, __nv_##letter##mul_##rounding, __##letter##mul_##rounding, T, T) \
  FORWARD_2(T, __nv_##letter##div_##rounding, __##letter##div_##rounding, T, T) \
  FORWARD_1(T, __nv_##letter##rcp_##rounding, __##letter##rcp_##rounding, T) \
  FORWARD_1(T, __nv_##letter##sqrt_##rounding, __##letter##sqrt_##rounding, T)
#define NV_INTRINSIC_1(Result, name, A) FORWARD_1(Result, JOIN(__nv_, name), JOIN(__, name), A)
#define NV_INTRINSIC_2(Result, name, A) FORWARD_2(Result, __nv_##name, __##name, A, A)
#define NV_CONVERSIONS(rounding, T, Integer, word) \
  NV_INTRINSIC_1(Integer, T##2##word##_##rounding, T) NV_INTRINSIC_1(T, word##2##T##_##rounding, Integer)

#define NV_PRECISION(T, f, letter) \
  FORWARD_3(T, __nv_fma##f, fma##f, T, T, T) \
  FORWARD_2(T, __nv_frexp##f, frexp##f, T, int*) \
  FORWARD_2(T, __nv_ldexp##f, ldexp##f, T, int) \
  FORWARD_2(T, __nv_scalbn##f, scalbn##f, T, int) \
  FORWARD_2(T, __nv_modf##f, modf##f, T, T*) \
  FORWARD_2(T, __nv_powi##f, __ws_powi##f, T, int) \
  FORWARD_2(T, __nv_jn##f, jn##f, int, T) \
  FORWARD_2(T, __nv_yn##f, yn##f, int, T) \
  FORWARD_3(T, __nv_remquo##f, remquo##f, T, T, int*) \
  FORWARD_3(void, __nv_sincos##f, sincos##f, T, T*, T*) \
  FORWARD_3(void, __nv_sincospi##f, sincospi##f, T, T*, T*) \
  FORWARD_1(T, __nv_nan##f, nan##f, const char*) \
  FORWARD_1(int, __nv_ilogb##f, ilogb##f, T) \
  FORWARD_1(long long, __nv_llrint##f, llrint##f, T) \
  FORWARD_1(long long, __nv_llround##f, llround##f, T) \
  FORWARD_1(int, __nv_isinf##letter, isinf, T) \
  FORWARD_1(int, __nv_isnan##letter, isnan, T) \
  FORWARD_1(int, __nv_signbit##letter, signbit, T) \
  NV_LENGTHS(T, f, norm) \
  NV_LENGTHS(T, f, rnorm) \
  FOR_ROUNDINGS(NV_ROUNDED, T, letter) \
  FOR_ROUNDINGS(NV_CONVERSIONS, T, int, int) \
  FOR_ROUNDINGS(NV_CONVERSIONS, T, unsigned, uint) \
  FOR_ROUNDINGS(NV_CONVERSIONS, T, long long, ll) \
  FOR_ROUNDINGS(NV_CONVERSIONS, T, unsigned long long, ull)
NV_PRECISION(float, f, f)
NV_PRECISION(double, , d)

#define NV_FUSED(rounding, T, name) FORWARD_3(T, __nv_##name##_##rounding, __##name##_##rounding, T, T, T)
#define NV_NARROWED(rounding, T) NV_INTRINSIC_1(T, double2float_##rounding, double)
FOR_ROUNDINGS(NV_FUSED, float, fmaf)
FOR_ROUNDINGS(NV_FUSED, float, fmaf_ieee)
FOR_ROUNDINGS(NV_FUSED, double, fma)
FOR_ROUNDINGS(NV_NARROWED, float)

#define NV_FAST(name) FORWARD_1(float, __nv_fast_##name, __##name, float)
NV_FAST(sinf) NV_FAST(cosf) NV_FAST(tanf) NV_FAST(tanhf) NV_FAST(expf) NV_FAST(exp10f)
NV_FAST(logf) NV_FAST(log2f) NV_FAST(log10f)
FORWARD_2(float, __nv_fast_powf, __powf, float, float)
FORWARD_2(float, __nv_fast_fdividef, __fdividef, float, float)
FORWARD_3(void, __nv_fast_sincosf, __sincosf, float, float*, float*)

FORWARD_1(int, __nv_finitef, isfinite, float)
FORWARD_1(int, __nv_isfinited, isfinite, double)
FORWARD_1(double, __nv_rcp64h, __ws_approx_rcp_f64, double)
FORWARD_1(float, __nv_half2float, __ws_f16_to_f32, unsigned short)
FORWARD_1(unsigned short, __nv_float2half_rn, __ws_f32_to_f16_rn, float)
NV_INTRINSIC_1(float, frsqrt_rn, float)
NV_INTRINSIC_1(float, saturatef, float)
NV_INTRINSIC_1(int, float_as_int, float)
NV_INTRINSIC_1(unsigned, float_as_uint, float)
NV_INTRINSIC_1(float, int_as_float, int)
NV_INTRINSIC_1(float, uint_as_float, unsigned)
NV_INTRINSIC_1(long long, double_as_longlong, double)
NV_INTRINSIC_1(double, longlong_as_double, long long)
NV_INTRINSIC_1(int, double2hiint, double)
NV_INTRINSIC_1(int, double2loint, double)
NV_INTRINSIC_2(double, hiloint2double, int)

#define NV_EXTREMA(T, prefix) FORWARD_2(T, __nv_##prefix##min, min, T, T) FORWARD_2(T, __nv_##prefix##max, max, T, T)
NV_EXTREMA(int, ) NV_EXTREMA(unsigned, u) NV_EXTREMA(long long, ll) NV_EXTREMA(unsigned long long, ull)
FORWARD_1(int, __nv_abs, abs, int)
FORWARD_1(long long, __nv_llabs, llabs, long long)

#define NV_BIT_COUNT(name) NV_INTRINSIC_1(int, name, int) NV_INTRINSIC_1(int, name##ll, long long)
NV_BIT_COUNT(clz) NV_BIT_COUNT(popc) NV_BIT_COUNT(ffs)
NV_INTRINSIC_1(unsigned, brev, unsigned)
NV_INTRINSIC_1(unsigned long long, brevll, unsigned long long)

#define NV_SIGNED_AND_NOT(T, name) NV_INTRINSIC_2(T, name, T) NV_INTRINSIC_2(unsigned T, u##name, unsigned T)
NV_SIGNED_AND_NOT(int, mulhi) NV_SIGNED_AND_NOT(int, mul24) NV_SIGNED_AND_NOT(long long, mul64hi)
NV_SIGNED_AND_NOT(int, hadd) NV_SIGNED_AND_NOT(int, rhadd)
FORWARD_3(unsigned, __nv_sad, __sad, int, int, unsigned)
FORWARD_3(unsigned, __nv_usad, __usad, unsigned, unsigned, unsigned)
FORWARD_3(unsigned, __nv_byte_perm, __byte_perm, unsigned, unsigned, unsigned)
