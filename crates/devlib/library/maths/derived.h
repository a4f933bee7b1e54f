// The functions that OpenCL adds to C's. Each builds on one of those.

// Dividing, unlike multiplying by the reciprocal, keeps the quarter turns exact.
ROUTINE REAL FN(__ws_asinpi)(REAL x) { return FN(asin)(x) / K(PI); }
ROUTINE REAL FN(__ws_acospi)(REAL x) { return FN(acos)(x) / K(PI); }
ROUTINE REAL FN(__ws_atanpi)(REAL x) { return FN(atan)(x) / K(PI); }
ROUTINE REAL FN(__ws_atan2pi)(REAL y, REAL x) { return FN(atan2)(y, x) / K(PI); }
ROUTINE REAL FN(__ws_tanpi)(REAL x) { return FN(sinpi)(x) / FN(cospi)(x); }

ROUTINE REAL FN(__ws_powr)(REAL x, REAL y) {
  bool is_indeterminate = y == 0 ? !IS_FINITE_AND_NOT_ZERO(x) : x == 1 && !(ABS(y) < INFINITE);
  return x < 0 || is_indeterminate ? NOT_A_NUMBER : FN(pow)(ABS(x), y);
}

// An exponent that has too many digits for f32 is taken in two parts, which have one sign.
ROUTINE REAL FN(__ws_pown)(REAL x, int n) {
  int rest = PICK((unsigned)__ws_abs_i32(n) > 1u << PRECISION ? n % 256 : 0, 0);
  REAL power = FN(pow)(ABS(x), (REAL)(n - rest));
  if (rest != 0) power *= FN(__ws_powi)(ABS(x), rest);
  return n & 1 ? COPYSIGN(power, x) : power;
}

ROUTINE REAL FN(__ws_rootn)(REAL x, int n) {
  WIDE logarithm = FN(__ws_wide_log)(FN(__ws_reduce_log)(ABS(x)), true);
  REAL degree = n, high = logarithm.high / degree;
  REAL root = FN(__ws_wide_exp)({high, (FMA(-high, degree, logarithm.high) + logarithm.low) / degree}, 0);
  if (!IS_FINITE_AND_NOT_ZERO(x)) root = (x == 0) == (n > 0) ? 0 : INFINITE;
  if (n == 0 || x != x || (x < 0 && !(n & 1))) return NOT_A_NUMBER;
  return n & 1 ? COPYSIGN(root, x) : root;
}

ROUTINE REAL FN(__ws_fract)(REAL x, REAL* whole) {
  REAL below = FN(floor)(x);
  *whole = below;
  REAL fraction = FN(fmin)(SUB(x, below), PICK(0x1.fffffep-1f, 0x1.fffffffffffffp-1));
  return IS_FINITE_AND_NOT_ZERO(x) ? fraction : x != x ? x : COPYSIGN(0, x);
}

// The sign is zero at the poles.
ROUTINE REAL FN(__ws_lgamma_r)(REAL x, int* sign) {
  REAL below = FN(floor)(x);
  *sign = x > 0 ? 1 : x == below || x != x ? 0 : FN(floor)(below * R(0.5)) * 2 == below ? 1 : -1;
  return FN(lgamma)(x);
}

REAL FN(__ws_maxmag)(REAL x, REAL y) { return ABS(x) > ABS(y) ? x : ABS(y) > ABS(x) ? y : FN(fmax)(x, y); }
REAL FN(__ws_minmag)(REAL x, REAL y) { return ABS(x) < ABS(y) ? x : ABS(y) < ABS(x) ? y : FN(fmin)(x, y); }
