// The inverse sine, cosine and tangent.

// `quarter_turns * pi/2 + factor * (angle.high + angle.low)`, where the factor is a power of two.
REAL FN(__ws_turned)(REAL quarter_turns, REAL factor, WIDE angle) {
  return FMA(quarter_turns, K(PI) / 2, factor * angle.high) + FMA(quarter_turns, K(PI_LOW) / 2, factor * angle.low);
}

// Up to one half, `asin(|x|)`. Beyond it, half of `acos(|x|)`.
WIDE FN(__ws_reduced_asin)(REAL x) {
  bool is_large = ABS(x) > R(0.5);
  REAL z = is_large ? FMA(ABS(x), R(-0.5), R(0.5)) : x * x;
  REAL root = FN(sqrt)(z);
  REAL sine = is_large ? root : ABS(x);
  return {sine, sine * z * K(ASIN)(z)};
}

ROUTINE REAL FN(asin)(REAL x) {
  WIDE angle = FN(__ws_reduced_asin)(x);
  return COPYSIGN(ABS(x) > R(0.5) ? FN(__ws_turned)(1, -2, angle) : angle.high + angle.low, x);
}

ROUTINE REAL FN(acos)(REAL x) {
  bool is_large = ABS(x) > R(0.5);
  REAL quarter_turns = !is_large ? R(1.0) : x < 0 ? R(2.0) : R(0.0);
  return FN(__ws_turned)(quarter_turns, is_large ? COPYSIGN(2, x) : -COPYSIGN(1, x), FN(__ws_reduced_asin)(x));
}

// For a slope from zero to one.
WIDE FN(__ws_reduced_atan)(REAL slope) {
  REAL z = slope * slope;
  return {slope, slope * z * K(ATAN)(z)};
}

ROUTINE REAL FN(atan)(REAL x) {
  bool is_steep = ABS(x) > 1;
  REAL inverse = RECIPROCAL(FN(fmin)(ABS(x), R(0x1p100)));
  WIDE angle = FN(__ws_reduced_atan)(is_steep ? inverse : ABS(x));
  return COPYSIGN(is_steep ? FN(__ws_turned)(1, -1, angle) : angle.high + angle.low, x);
}

ROUTINE REAL FN(atan2)(REAL y, REAL x) {
  bool is_steep = ABS(y) > ABS(x), is_left = TOP(x) < 0;
  REAL rise = is_steep ? ABS(x) : ABS(y), run = is_steep ? ABS(y) : ABS(x);
  // The fastest division gives zero for a divisor above 2^126.
  REAL slope = PICK(__ws_fast_math ? __ws_divide_full_range(rise, run) : rise / run, rise / run);
  // Two zeros lie along the axis, and two infinities along the diagonal.
  if (ABS(y) == ABS(x)) slope = y == 0 ? R(0.0) : R(1.0);
  REAL quarter_turns = is_steep ? R(1.0) : is_left ? R(2.0) : R(0.0);
  REAL factor = is_steep == is_left ? R(1.0) : R(-1.0);
  return COPYSIGN(FN(__ws_turned)(quarter_turns, factor, FN(__ws_reduced_atan)(slope)), y);
}
