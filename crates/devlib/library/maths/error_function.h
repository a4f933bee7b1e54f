// The error function, its relatives and their inverses.

// Past this `erfc` is zero.
#define ERFC_LIMIT PICK(10.25f, 27.5)
#define ERFCX_PIVOT PICK(2, 4)

// `erfcx` from zero to 2^100. Times 1 + 2x it is nearly flat, and (x - pivot) / (x + pivot) makes its domain finite.
REAL FN(__ws_positive_erfcx)(REAL x) {
  REAL twice = 2 * x;
  REAL q = FMA(twice, RECIPROCAL(x + ERFCX_PIVOT), -1);
  REAL excess = K(ERFCX)(q);
  REAL reciprocal = RECIPROCAL(twice + 1);
  REAL quotient = FMA(excess, reciprocal, reciprocal);
  REAL remainder = FMA(-quotient, twice, 1 - quotient) + excess;
  return FMA(remainder, reciprocal, quotient);
}

ROUTINE REAL FN(erfc)(REAL x) {
  REAL a = ABS(x) > ERFC_LIMIT ? ERFC_LIMIT : ABS(x);
  REAL upper = FN(__ws_times_exp)(FN(__ws_positive_erfcx)(a), FN(__ws_exact_product)(-a, a));
  return x < 0 ? 2 - upper : upper;
}

ROUTINE REAL FN(erf)(REAL x) {
  REAL z = x * x;
  REAL small = FMA(K(ERF)(z), x, x);
#if PRECISION == 24
  REAL beyond_one = fminf(ABS(x), 4) - 1;
  REAL large = COPYSIGN(1 - __ws_approx_exp2_ftz(ERFC_LOG_F32(beyond_one)), x);
  return ABS(x) >= 1 ? large : small;
#else
  return ABS(x) >= 1 ? COPYSIGN(1 - erfc(ABS(x)), x) : small;
#endif
}

ROUTINE REAL FN(erfcx)(REAL x) {
  if (x > R(0x1p100)) return K(RSQRT_PI) / x;
  REAL a = x < -ERFC_LIMIT ? ERFC_LIMIT : ABS(x);
  REAL result = FN(__ws_positive_erfcx)(a);
  return x < 0 ? FN(__ws_wide_exp)(FN(__ws_exact_product)(a, a), 1) - result : result;
}

// The exponent is taken from `x` itself, since rounding `x / sqrt(2)` first would cost many ulps.
ROUTINE REAL FN(normcdf)(REAL x) {
  REAL a = FN(__ws_limit)(ABS(x), ERFC_LIMIT * K(SQRT_2));
  REAL factor = R(0.5) * FN(__ws_positive_erfcx)(a * (K(SQRT_2) / 2));
  REAL lower = FN(__ws_times_exp)(factor, FN(__ws_exact_product)(a * R(-0.5), a));
  return x > 0 ? 1 - lower : lower;
}

// `erfinv(x)`, given `1 - x^2` as well. It is nearly linear in the logarithm of that, and then in the root of it.
ROUTINE REAL FN(__ws_erfinv)(REAL x, REAL complement) {
  REAL w = -FN(__ws_log)(complement);
  if (w < 4) {
    REAL offset = w - 2;
    return FMA(K(ERFINV)(offset), x, x);
  }
  REAL root = FN(sqrt)(w), offset = FN(__ws_log)(w) - (w < 17 ? 2 : PICK(4, 5));
  REAL excess = w < 17 ? K(ERFINV_OUTER)(offset) : K(ERFINV_OUTERMOST)(offset);
  return COPYSIGN(w == INFINITE ? w : FMA(excess, root, root), x);
}

REAL FN(erfinv)(REAL x) { return x == 0 ? x : FN(__ws_erfinv)(x, FMA(-x, x, 1)); }
REAL FN(erfcinv)(REAL y) { return FN(__ws_erfinv)(SUB(1, y), FMA(y, SUB(1, y), y)); }
REAL FN(normcdfinv)(REAL p) { return FMA(-K(SQRT_2), FN(erfcinv)(2 * p), 0); }
