// The maths functions. Most are written once, in the files that `generic.h` lists, and read once for each precision
// under these macros:
//
//   REAL, INTEGER, R(0.5)   the type, the signed integer of its size, and a literal
//   FN(exp)                 the function's name in this precision: `expf` or `exp`
//   K(PI), K(SIN)(x)        a constant or a polynomial of `coefficients.h`
//   TOP(x)                  the 32 bits that hold the sign and exponent; TOP_FRACTION bits of it are fraction
//
// The optimiser may fuse any `a * b + c`, also with a product in the caller. Where a rounding matters the code uses
// ADD, SUB and MUL, which are never fused.

#include "coefficients.h"

#define FN(name) JOIN(name, SUFFIX)
#define R(literal) JOIN(literal, SUFFIX)
#define K(name) JOIN(name, TAG)
#define FMA FN(fma)
#define ABS FN(fabs)
#define COPYSIGN FN(copysign)
#define INFINITE FN(__builtin_huge_val)()
#define NOT_A_NUMBER FN(__builtin_nan)("")
#define PRECISION (FRACTION + 1)
#define POWER_OF_TWO(n) WITH_TOP(R(0.0), ((n) + BIAS) << TOP_FRACTION)

#define REAL float
#define INTEGER int
#define SUFFIX f
#define TAG _F32
#define PICK(single, double) single
#define FRACTION 23
#define TOP_FRACTION 23
#define BIAS 127
#define ADD __fadd_rn
#define SUB __fsub_rn
#define MUL __fmul_rn
#define BITS __float_as_int
#define REAL_FROM_BITS __int_as_float
#define TOP __float_as_int
#define WITH_TOP(x, top) __int_as_float(top)
#include "generic.h"
#include "single.h"
#undef REAL
#undef INTEGER
#undef SUFFIX
#undef TAG
#undef PICK
#undef FRACTION
#undef TOP_FRACTION
#undef BIAS
#undef ADD
#undef SUB
#undef MUL
#undef BITS
#undef REAL_FROM_BITS
#undef TOP
#undef WITH_TOP

#define REAL double
#define INTEGER long long
#define SUFFIX
#define TAG _F64
#define PICK(single, double) double
#define FRACTION 52
#define TOP_FRACTION 20
#define BIAS 1023
#define ADD __dadd_rn
#define SUB __dsub_rn
#define MUL __dmul_rn
#define BITS __double_as_longlong
#define REAL_FROM_BITS __longlong_as_double
#define TOP __double2hiint
#define WITH_TOP(x, top) __hiloint2double(top, __double2loint(x))
#include "generic.h"
#include "double.h"

#include "overloads.h"

// Each calls `each(name, prefix)` for some functions of a real number, or of two, that both precisions have.
// Those that have a formula of their own in f16 give that in place of a prefix.
#define FOR_C_UNARY(each) FOR_F16_FORMULAS(each) FOR_OTHER_C_UNARY(each)
#define FOR_OTHER_C_UNARY(each) \
  each(acos, ) each(acosh, ) each(asin, ) each(asinh, ) each(atan, ) each(atanh, ) each(cbrt, ) each(ceil, ) \
  each(cosh, ) each(cospi, ) each(erf, ) each(erfc, ) each(expm1, ) each(fabs, ) each(floor, ) each(lgamma, ) \
  each(log1p, ) each(logb, ) each(rint, ) each(round, ) each(sinh, ) each(sinpi, ) each(tan, ) each(tanh, ) \
  each(tgamma, ) each(trunc, )
#define FOR_C_BINARY(each) \
  each(atan2, ) each(copysign, ) each(fdim, ) each(fmax, ) each(fmin, ) each(fmod, ) each(hypot, ) each(pow, ) \
  each(remainder, )
#define FOR_CUDA_UNARY(each) \
  each(erfcinv, ) each(erfcx, ) each(erfinv, ) each(j0, ) each(j1, ) each(nearbyint, ) each(rcbrt, ) each(y0, ) \
  each(y1, )
#define FOR_OPENCL_UNARY(each) each(acospi, __ws_) each(asinpi, __ws_) each(atanpi, __ws_) each(tanpi, __ws_)
#define FOR_OPENCL_BINARY(each) each(atan2pi, __ws_) each(maxmag, __ws_) each(minmag, __ws_) each(powr, __ws_)

// `FORWARD_2(Result, name, target, A, B)` is a routine of two parameters that only calls `target`.
#define FORWARD_1(Result, name, target, A) ROUTINE Result name(A a) { return target(a); }
#define FORWARD_2(Result, name, target, A, B) ROUTINE Result name(A a, B b) { return target(a, b); }
#define FORWARD_3(Result, name, target, A, B, C) ROUTINE Result name(A a, B b, C c) { return target(a, b, c); }
#define FORWARD_4(Result, name, target, A) ROUTINE Result name(A a, A b, A c, A d) { return target(a, b, c, d); }
