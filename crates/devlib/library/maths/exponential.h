// Exponentials by polynomial. `single.h` has quicker forms for f32, on the hardware's power of two.

// Past this every exponential is zero or infinite.
#define EXP_LIMIT PICK(110.0f, 760.0)

// The value is `2^exponent * (1 + head + tail)`.
struct FN(__ws_exponential) { REAL head, tail; int exponent; };

// Keeps a NaN.
REAL FN(__ws_limit)(REAL x, REAL limit) { return ABS(x) > limit ? COPYSIGN(limit, x) : x; }

// For `x` within `EXP_LIMIT`.
FN(__ws_exponential) FN(__ws_exp_parts)(WIDE x) {
  REAL rounded = FMA(x.high, K(LOG2_E), ROUNDER);
  REAL n = SUB(rounded, ROUNDER);
  REAL head = FMA(n, -K(LN_2), x.high);
  REAL correction = FMA(n, -K(LN_2_LOW), x.low);
  REAL r = head + correction;
  return {head, FMA(r * r, K(EXP)(r), correction), ROUNDED_INTEGER(rounded)};
}

// `exp(x) * 2^shift`, with little more than its last rounding for error.
REAL FN(__ws_wide_exp)(WIDE x, int shift) {
  FN(__ws_exponential) parts = FN(__ws_exp_parts)(x);
  WIDE sum = FN(__ws_exact_sum)(1, parts.head);
  return FN(__ws_scale)(sum.high + (sum.low + parts.tail), parts.exponent + shift);
}

ROUTINE REAL FN(expm1)(REAL x) {
  // Far enough below zero the result is -1.
  REAL limited = x < -PRECISION ? -PRECISION : FN(__ws_limit)(x, EXP_LIMIT);
  FN(__ws_exponential) parts = FN(__ws_exp_parts)({limited, 0});
  REAL one = POWER_OF_TWO(-__ws_min_i32(parts.exponent, 2 * PRECISION));
  REAL difference = SUB(1, one);
  REAL lost = one > 1 ? SUB(1, ADD(difference, one)) : SUB(SUB(1, difference), one);
  WIDE sum = FN(__ws_exact_sum)(difference, parts.head);
  REAL result = FN(__ws_scale)(sum.high + (sum.low + lost + parts.tail), parts.exponent);
  return x == 0 ? x : result;
}
