// The maths, common and relational functions. OCML has most of them, under the same names.

#define CL_1(T, suffix, Wide, f, name) FORWARD_1(T, __cl_##name##suffix, __ocml_##name##suffix, T)
#define CL_2(T, suffix, Wide, f, name, Second) FORWARD_2(T, __cl_##name##suffix, __ocml_##name##suffix, T, Second)
#define CL_ALIKE(T, suffix, Wide, f, name) CL_2(T, suffix, Wide, f, name, T)
#define CL_UNARY(name, prefix) FOR_PRECISIONS(CL_1, name)
#define CL_BINARY(name, prefix) FOR_PRECISIONS(CL_ALIKE, name)
FOR_C_UNARY(CL_UNARY) FOR_OPENCL_UNARY(CL_UNARY)
FOR_C_BINARY(CL_BINARY) FOR_OPENCL_BINARY(CL_BINARY) CL_BINARY(nextafter, )
FOR_PRECISIONS(CL_2, ldexp, int)
FOR_PRECISIONS(CL_2, pown, int)
FOR_PRECISIONS(CL_2, rootn, int)
FOR_PRECISIONS(CL_2, frexp, int*)
FOR_PRECISIONS(CL_2, lgamma_r, int*)

#define CL_CLASSIFIER(T, suffix, name) FORWARD_1(bool, __cl_##name##suffix, __ocml_##name##suffix, T)
#define CL_RELATION(T, suffix, name, test) ROUTINE bool __cl_##name##suffix(T a, T b) { return test; }

#define REAL_FUNCTIONS(T, suffix, Wide, f, ...) \
  CL_2(T, suffix, Wide, f, sincos, T*) CL_2(T, suffix, Wide, f, modf, T*) CL_2(T, suffix, Wide, f, fract, T*) \
  FORWARD_1(int, __cl_ilogb##suffix, __ocml_ilogb##suffix, T) \
  FORWARD_3(T, __cl_fma##suffix, __ocml_fma##suffix, T, T, T) \
  FORWARD_3(T, __cl_mad##suffix, __ocml_mad##suffix, T, T, T) \
  FORWARD_3(T, __cl_remquo##suffix, __ocml_remquo##suffix, T, T, int*) \
  \
  FORWARD_2(T, __cl_min##suffix, fmin##f, T, T) \
  FORWARD_2(T, __cl_max##suffix, fmax##f, T, T) \
  ROUTINE T __cl_clamp##suffix(T x, T least, T most) { return fmin##f(fmax##f(x, least), most); } \
  ROUTINE T __cl_degrees##suffix(T x) { return x * (Wide)(180 / PI_F64); } \
  ROUTINE T __cl_radians##suffix(T x) { return x * (Wide)(PI_F64 / 180); } \
  ROUTINE T __cl_mix##suffix(T x, T y, T share) { return x + ((Wide)y - x) * share; } \
  ROUTINE T __cl_step##suffix(T edge, T x) { return x < edge ? 0 : 1; } \
  ROUTINE T __cl_sign##suffix(T x) { return x > 0 ? (T)1 : x < 0 ? (T)-1 : x == 0 ? x : (T)0; } \
  ROUTINE T __cl_smoothstep##suffix(T low, T high, T x) { \
    Wide t = fmin##f(fmax##f(((Wide)x - low) / ((Wide)high - low), (Wide)0), (Wide)1); \
    return t * t * (3 - 2 * t); \
  } \
  \
  CL_CLASSIFIER(T, suffix, isfinite) CL_CLASSIFIER(T, suffix, isinf) CL_CLASSIFIER(T, suffix, isnan) \
  CL_CLASSIFIER(T, suffix, isnormal) CL_CLASSIFIER(T, suffix, signbit) \
  CL_RELATION(T, suffix, isequal, a == b) CL_RELATION(T, suffix, isnotequal, a != b) \
  CL_RELATION(T, suffix, isgreater, a > b) CL_RELATION(T, suffix, isgreaterequal, a >= b) \
  CL_RELATION(T, suffix, isless, a < b) CL_RELATION(T, suffix, islessequal, a <= b) \
  CL_RELATION(T, suffix, islessgreater, a < b || a > b) \
  CL_RELATION(T, suffix, isordered, a == a && b == b) CL_RELATION(T, suffix, isunordered, a != a || b != b) \
  ROUTINE T __cl_bitselect##suffix(T a, T b, T mask) { \
    typedef __ws_bits_of<T> Bits; \
    Bits first = __builtin_bit_cast(Bits, a), differing = first ^ __builtin_bit_cast(Bits, b); \
    return __builtin_bit_cast(T, (Bits)(first ^ (differing & __builtin_bit_cast(Bits, mask)))); \
  }
FOR_PRECISIONS(REAL_FUNCTIONS)

FORWARD_1(_Float16, __cl_nan_u16, __ocml_nan_f16, unsigned short)
FORWARD_1(float, __cl_nan_u32, __ocml_nan_f32, unsigned)
FORWARD_1(float, __cl_nan_i32, __ocml_nan_f32, int)
FORWARD_1(double, __cl_nan_u64, __ocml_nan_f64, unsigned long)

// The `half_` forms need 10 bits everywhere, which the hardware's trigonometry and logarithms lack.
#define INEXACT(name, native, half) \
  FORWARD_1(float, __cl_native_##name##_f32, native, float) FORWARD_1(float, __cl_half_##name##_f32, half, float)
INEXACT(sin, __sinf, sinf) INEXACT(cos, __cosf, cosf) INEXACT(tan, __tanf, tanf)
INEXACT(exp, __expf, __expf) INEXACT(exp2, exp2f, exp2f) INEXACT(exp10, __exp10f, __exp10f)
INEXACT(log, __logf, logf) INEXACT(log2, __log2f, log2f) INEXACT(log10, __log10f, log10f)
INEXACT(sqrt, __ws_approx_sqrt, __ws_approx_sqrt) INEXACT(rsqrt, rsqrtf, rsqrtf)
INEXACT(recip, __ws_approx_rcp, __ws_approx_rcp)
FORWARD_2(float, __cl_native_divide_f32, __fdividef, float, float)
FORWARD_2(float, __cl_half_divide_f32, __ws_divide_full_range, float, float)
FORWARD_2(float, __cl_native_powr_f32, __powf, float, float)
FORWARD_2(float, __cl_half_powr_f32, __ws_powrf, float, float)
