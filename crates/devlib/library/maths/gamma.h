// The gamma function and its logarithm.

// Above the first it overflows, and below the second, which is even, it vanishes.
#define GAMMA_MOST PICK(36.0f, 172.0)
#define GAMMA_LEAST PICK(-46.0f, -190.0)

// The recurrence brings the argument near one. Its factors are exact, and their product is kept wide.
ROUTINE REAL FN(tgamma)(REAL x) {
  if (x > GAMMA_MOST) return INFINITE;
  if (x < 0 && x == FN(trunc)(x)) return NOT_A_NUMBER;
  if (x < GAMMA_LEAST) x = FMA(-2, FN(floor)(x * R(0.5)), x) + GAMMA_LEAST;

  // The product may overflow where the result does not.
  int headroom = ABS(x) > 16 ? PICK(80, 200) : 0;
  REAL scale = POWER_OF_TWO(-headroom), unscale = POWER_OF_TWO(headroom);
  bool is_above = x >= R(0.5);
  WIDE product = {is_above ? scale : x * scale, 0};
  REAL t = is_above ? SUB(x, 1) : x;
#pragma unroll 1
  while (ABS(t) > R(0.5)) {
    REAL next = t + (is_above ? R(-1.0) : R(1.0));
    product = FN(__ws_wide_times)(product, is_above ? t : next);
    t = next;
  }
  REAL excess = t * K(RGAMMA)(t);
  REAL factors = product.high + product.low;
  REAL quotient = (is_above ? factors : scale) / (is_above ? 1 + excess : FMA(factors, excess, factors));
  return x == 0 ? COPYSIGN(INFINITE, x) : is_above ? MUL(quotient, unscale) : quotient;
}

// For an argument above -1/2.
ROUTINE REAL FN(__ws_right_lgamma)(REAL x) {
  if (x >= 8) {
    WIDE logarithm = FN(__ws_wide_log)(FN(__ws_reduce_log)(x), false);
    REAL inverse = 1 / x, z = inverse * inverse;
    REAL rest = FMA(inverse, K(STIRLING)(z), K(STIRLING_OFFSET));
    return x == INFINITE ? x : FMA(x - R(0.5), logarithm.high - 1 + logarithm.low, rest);
  }
  // Each zero, at one and at two, has an expansion of its own.
  REAL product = 1, near_zero;
  if (x < R(1.5)) {
    REAL t = x < R(0.5) ? x : SUB(x, 1);
    near_zero = 0 - FN(__ws_log1p)(t * K(RGAMMA)(t), 0);
    if (x < R(0.5)) product = ABS(x);
  } else {
    REAL t = SUB(x, 2);
#pragma unroll 1
    for (; t > R(0.5); t -= 1) product *= t + 1;
    near_zero = t * K(LGAMMA)(t);
  }
  REAL logarithm = FN(__ws_log)(product);
  return x < R(0.5) ? near_zero - logarithm : near_zero + logarithm;
}

ROUTINE REAL FN(lgamma)(REAL x) {
  bool is_reflected = x <= R(-0.5);
  REAL right = FN(__ws_right_lgamma)(is_reflected ? -x : x);
  if (!is_reflected) return right;
  if (x == FN(trunc)(x)) return INFINITE;
  return -FN(__ws_log)(ABS(x * FN(sinpi)(x)) * (K(TWO_OVER_PI) / 2)) - right;
}
