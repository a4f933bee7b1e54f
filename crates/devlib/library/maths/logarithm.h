// What the logarithms share. `single.h` and `double.h` finish them.

// The number is `(1 + offset) * 2^exponent`, with `1 + offset` between the roots of one half and of two.
struct FN(__ws_log_argument) { REAL offset, exponent; bool is_special; };

#define LOG_ARGUMENT FN(__ws_log_argument)
#define TOP_OF_SQRT_HALF TOP(K(SQRT_2) / 2)
#define IS_POSITIVE_NORMAL(x) ((unsigned)TOP(x) - (1 << TOP_FRACTION) < (2u * BIAS << TOP_FRACTION))

// The exponent of the nearest power of two, in its place in the top word.
int FN(__ws_nearest_exponent)(REAL x) { return ((unsigned)TOP(x) - TOP_OF_SQRT_HALF) & ~0u << TOP_FRACTION; }

// Zero, infinity, NaN and negative numbers are special.
LOG_ARGUMENT FN(__ws_reduce_log)(REAL x) {
  bool is_denormal = !PICK(__ws_ftz, false) && x < LEAST_NORMAL;
  REAL normal = is_denormal ? MUL(x, DENORMAL_SCALE) : x;
  int exponent = FN(__ws_nearest_exponent)(normal);
  REAL offset = WITH_TOP(normal, (unsigned)TOP(normal) - exponent) - 1;
  REAL bias = is_denormal ? -PRECISION : R(0.0);
  return {offset, FMA((REAL)exponent, R(1.0) / (1 << TOP_FRACTION), bias), !IS_POSITIVE_NORMAL(normal)};
}

// The logarithm of a special argument, to any base.
REAL FN(__ws_special_log)(REAL x) {
  return PICK(__ws_approx_log2(x), x == 0 ? -INFINITE : x > 0 ? x : NOT_A_NUMBER);
}

// With u = 2 offset / (2 + offset), the logarithm is an odd series in u. `pow` needs its second term wide in f64.
WIDE FN(__ws_wide_log)(LOG_ARGUMENT x, bool is_for_pow) {
  REAL reciprocal = RECIPROCAL(FMA(x.offset, R(0.5), 1));
  REAL u = MUL(x.offset, reciprocal);
  REAL u_low = FMA(u * R(-0.5), x.offset, SUB(x.offset, u)) * reciprocal;
  WIDE square = FN(__ws_exact_product)(u, u);
  REAL z = square.high;
  WIDE series = {MUL(u * z, K(LOG_RATIO)(z)), FMA(u_low * R(0.25), z, u_low)};
#if PRECISION > 24
  if (is_for_pow) {
    WIDE factor = __ws_exact_sum(K(TWELFTH), FMA(z, K(LOG_RATIO_REST)(z), K(TWELFTH_LOW)));
    series = __ws_wide_product(__ws_wide_times(square, u), factor);
    series.low += FMA(u_low * z, FMA(z, 0.0625, 0.25), u_low);
  }
#endif
  WIDE head = FN(__ws_exact_sum)(MUL(x.exponent, K(LN_2_SHORT)), u);
  REAL low = FMA(x.exponent, K(LN_2_REST), series.low) + head.low;
  if (!is_for_pow) return {head.high, low + series.high};
  WIDE sum = FN(__ws_exact_sum)(head.high, series.high);
  return {sum.high, sum.low + low};
}

// `log(1 + x) + doublings * log(2)`.
ROUTINE REAL FN(__ws_log1p)(REAL x, REAL doublings) {
  REAL sum = ADD(x, 1);
  int exponent = FN(__ws_nearest_exponent)(sum);
  // Scaling `x` and the one apart keeps the bits that their sum lost.
  REAL four = WITH_TOP(R(0.0), TOP(R(4.0)) - (unsigned)exponent);
  REAL offset = WITH_TOP(x, (unsigned)TOP(x) - exponent) + FMA(four, R(0.25), -1);
  REAL result = FN(__ws_reduced_log)({offset, FMA((REAL)exponent, R(1.0) / (1 << TOP_FRACTION), doublings), false});
  return IS_POSITIVE_NORMAL(sum) ? result : FN(__ws_special_log)(sum);
}

ROUTINE REAL FN(log1p)(REAL x) { return x == 0 ? x : FN(__ws_log1p)(x, 0); }

// These stay accurate under fast maths, for other functions to build on.
ROUTINE REAL FN(__ws_log)(REAL x) {
  LOG_ARGUMENT reduced = FN(__ws_reduce_log)(x);
  REAL result = FN(__ws_reduced_log)(reduced), special = FN(__ws_special_log)(x);
  return reduced.is_special ? special : result;
}
