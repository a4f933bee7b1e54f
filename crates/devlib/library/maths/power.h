// Powers.

ROUTINE REAL FN(pow)(REAL x, REAL y) {
#if PRECISION == 24
  if (__ws_fast_math) return __powf(x, y);
#endif
  LOG_ARGUMENT base = FN(__ws_reduce_log)(ABS(x));
  WIDE logarithm = FN(__ws_wide_log)(base, true);
  WIDE product = FN(__ws_wide_times)(logarithm, y);
  REAL result = FN(__ws_wide_exp)(product, 0);
  if (!base.is_special && x > 0 && ABS(product.high) <= EXP_LIMIT) return result;
  return FN(__ws_unusual_pow)(x, y, result, product.high);
}

// `magnitude` is `|x|^y` and `exponent` its logarithm, if both are in range.
REAL FN(__ws_unusual_pow)(REAL x, REAL y, REAL magnitude, REAL exponent) {
  bool is_ordinary = IS_FINITE_AND_NOT_ZERO(x);
  if (!(is_ordinary && ABS(exponent) <= EXP_LIMIT)) magnitude = (ABS(x) > 1) == (y > 0) ? INFINITE : 0;
  if (x != x || y != y) magnitude = NOT_A_NUMBER;
  if (y == 0 || x == 1 || (x == -1 && y == y)) magnitude = 1;
  bool is_whole = FN(trunc)(y) == y;
  bool is_odd = is_whole && FN(trunc)(y * R(0.5)) * 2 != y;
  if (x < 0 && is_ordinary && !is_whole) return NOT_A_NUMBER;
  return is_odd ? COPYSIGN(magnitude, x) : magnitude;
}

// By squaring, as NVRTC does for an `int` exponent. The low bits need no loop, so a small constant folds at once.
REAL FN(__ws_powi)(REAL x, int n) {
  unsigned bits = __ws_abs_i32(n);
  REAL square = x * x, power = square * square;
  REAL result = (bits & 1 ? x : 1) * (bits & 2 ? square : 1);
  for (bits >>= 2; bits; bits >>= 1) {
    if (bits & 1) result *= power;
    power *= power;
  }
  return n < 0 ? 1 / result : result;
}
