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
