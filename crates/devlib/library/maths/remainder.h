// Exact remainders.

// In units of 2^exponent, the dividend is `quotient * divisor + remainder`. Only the quotient's low bits are kept.
struct FN(__ws_division) { REAL remainder, divisor; int exponent; unsigned quotient; };

// Long division of positive, finite numbers, where the dividend is at least half the divisor. A digit is a few bits
// short of the precision, so the one that a reciprocal estimates leaves a remainder that is small and exact.
FN(__ws_division) FN(__ws_long_divide)(REAL x, REAL y) {
  FN(__ws_split) dividend = FN(__ws_normalise)(x), divisor = FN(__ws_normalise)(y);
  REAL reciprocal = RECIPROCAL(divisor.fraction);
  REAL remainder = dividend.fraction;
  unsigned long long quotient = 0;
  int places = dividend.exponent - divisor.exponent;
#pragma unroll 1
  do {
    int step = __ws_min_i32(places, PRECISION - 5);
    REAL shifted = MUL(remainder, POWER_OF_TWO(step));
    REAL digit = FN(rint)(shifted * reciprocal);
    remainder = FMA(-digit, divisor.fraction, shifted);
    quotient = (quotient << __ws_max_i32(step, 0)) + (INTEGER)digit;
    places -= step;
  } while (places > 0);
  bool overshot = remainder < 0;
  if (overshot) remainder += divisor.fraction;
  return {remainder, divisor.fraction, divisor.exponent, (unsigned)quotient - overshot};
}

#define HAS_NO_REMAINDER(x, y) !(ABS(x) < INFINITE && ABS(y) > 0)

ROUTINE REAL FN(fmod)(REAL x, REAL y) {
  if (HAS_NO_REMAINDER(x, y)) return NOT_A_NUMBER;
  if (ABS(x) < ABS(y)) return x;
  FN(__ws_division) division = FN(__ws_long_divide)(ABS(x), ABS(y));
  return COPYSIGN(FN(__ws_scale)(division.remainder, division.exponent), x);
}

ROUTINE REAL FN(remquo)(REAL x, REAL y, int* quotient) {
  *quotient = 0;
  if (HAS_NO_REMAINDER(x, y)) return NOT_A_NUMBER;
  if (2 * ABS(x) <= ABS(y) && (2 * ABS(x) < INFINITE || ABS(y) == INFINITE)) return x;
  FN(__ws_division) division = FN(__ws_long_divide)(ABS(x), ABS(y));
  REAL twice = 2 * division.remainder;
  bool rounds_up = twice > division.divisor || (twice == division.divisor && (division.quotient & 1));
  // OpenCL asks for seven bits of the quotient, and CUDA for three.
  int low_bits = (division.quotient + rounds_up) & 0x7f;
  *quotient = (TOP(x) ^ TOP(y)) < 0 ? -low_bits : low_bits;
  REAL remainder = rounds_up ? division.remainder - division.divisor : division.remainder;
  return FN(__ws_scale)(remainder, division.exponent) * COPYSIGN(1, x);
}

ROUTINE REAL FN(remainder)(REAL x, REAL y) {
  int quotient;
  return FN(remquo)(x, y, &quotient);
}
