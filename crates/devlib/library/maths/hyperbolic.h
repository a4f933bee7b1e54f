// Hyperbolic functions and their inverses.

// `(exp(|x|) + sign * exp(-|x|)) / 2`.
REAL FN(__ws_mean_exp)(REAL x, REAL sign) {
  REAL half = FN(__ws_wide_exp)({FN(__ws_limit)(ABS(x), EXP_LIMIT), 0}, -1);
  return FMA(sign * R(0.25), RECIPROCAL(FN(fmin)(half, R(0x1p100))), half);
}

ROUTINE REAL FN(cosh)(REAL x) { return FN(__ws_mean_exp)(x, 1); }

ROUTINE REAL FN(sinh)(REAL x) {
  REAL z = x * x;
  return ABS(x) < 1 ? FMA(x * z, K(SINH)(z), x) : COPYSIGN(FN(__ws_mean_exp)(x, -1), x);
}

ROUTINE REAL FN(tanh)(REAL x) {
#if PRECISION == 24
  if (__ws_fast_math && __ws_arch >= 750) return __ws_approx_tanh(x);
  REAL growth = __ws_approx_exp2_ftz(ABS(x) * (2 * K(LOG2_E)));
#else
  REAL growth = __ws_wide_exp({__ws_limit(2 * ABS(x), 50), 0}, 0);
#endif
  REAL large = COPYSIGN(FMA(-2, RECIPROCAL(growth + 1), 1), x);
  REAL z = x * x;
  REAL small = FMA(FMA(z, K(TANH)(z), 0), x, x);
  return ABS(x) < R(0.9) ? small : large;
}

// Past this the inverses are `log(2x)`.
#define HUGE_HYPERBOLIC DENORMAL_SCALE

ROUTINE REAL FN(asinh)(REAL x) {
  REAL a = ABS(x);
  bool is_huge = a > HUGE_HYPERBOLIC;
  REAL excess = FMA(a, a * RECIPROCAL(1 + FN(sqrt)(FMA(a, a, 1))), a);
  return COPYSIGN(FN(__ws_log1p)(is_huge ? a : excess, is_huge), x);
}

ROUTINE REAL FN(acosh)(REAL x) {
  REAL t = SUB(x, 1);
  bool is_huge = x > HUGE_HYPERBOLIC;
  REAL result = FN(__ws_log1p)(is_huge ? t : t + FN(sqrt)(FMA(t, t, 2 * t)), is_huge);
  return x < 1 ? NOT_A_NUMBER : result;
}

ROUTINE REAL FN(atanh)(REAL x) {
  REAL a = ABS(x);
  REAL result = COPYSIGN(R(0.5), x) * FN(__ws_log1p)(2 * a / SUB(1, a), 0);
  return a > 1 ? NOT_A_NUMBER : result;
}
