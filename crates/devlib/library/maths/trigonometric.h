// Sines, cosines and tangents.

// An angle of `quadrant * pi/2 + rest`, where `rest` is within about pi/4. Only the quadrant's low bits are right.
struct FN(__ws_angle) { WIDE rest; int quadrant; };

#define ANGLE FN(__ws_angle)
// Three parts of pi/2 reduce anything up to this.
#define SMALL_ANGLE PICK(1e5f, 1e9)

ANGLE FN(__ws_reduce_small_angle)(REAL x) {
  REAL rounded = FMA(x, K(TWO_OVER_PI), ROUNDER);
  REAL n = SUB(rounded, ROUNDER);
  REAL first = FMA(n, -K(HALF_PI_PART_1), x);
  REAL second = FMA(n, -K(HALF_PI_PART_2), first);
  REAL third = FMA(n, -K(HALF_PI_PART_3), second);
  REAL lost = FMA(n, -K(HALF_PI_PART_2), first - second) + FMA(n, -K(HALF_PI_PART_3), second - third);
  return {{third, lost}, (int)BITS(rounded)};
}

const unsigned INTEGER FN(__ws_two_over_pi)[] = {K(TWO_OVER_PI_BITS)};

// Payne and Hanek's reduction. Earlier bits of 2/pi add only whole turns, and later ones are too small to matter, so
// the significand is multiplied by a window of three words. Its registers count against every kernel that calls it.
ANGLE FN(__ws_reduce_large_angle)(REAL x) {
  typedef unsigned INTEGER Word;
  const int width = PICK(32, 64), last = width - 1;
  const Word one = 1;
  Word significand = (BITS(x) & ((one << FRACTION) - 1)) | one << FRACTION;
  unsigned start = ((TOP(x) & 0x7fffffff) >> TOP_FRACTION) - BIAS - FRACTION + width - 2;
  const Word* words = FN(__ws_two_over_pi) + start / width;
  unsigned shift = start % width;
#define FUNNEL(high, low, count) PICK(__funnelshift_l(low, high, count), high << count | low >> 1 >> (last - count))
#define WINDOW(index) FUNNEL(words[index], words[index + 1], shift)
#define PRODUCT_HIGH PICK(__umulhi, __umul64hi)
  Word first = WINDOW(0), second = WINDOW(1), third = WINDOW(2);

  // Quadrants, with two bits before the point.
  Word carried = PRODUCT_HIGH(significand, third);
  Word low = significand * second + carried;
  Word high = significand * first + PRODUCT_HIGH(significand, second) + (low < carried);
  int quadrant = (high + (one << (width - 3))) >> (width - 2);

  // The distance to that quadrant. No number comes so near one that its high word is zero.
  high = high << 2 | low >> (width - 2);
  Word sign = (INTEGER)high >> last;
  high ^= sign;
  low = low << 2 ^ sign;
  int zeros = PICK(__clz, __clzll)(high);
  Word radians = PRODUCT_HIGH(FUNNEL(high, low, zeros), HALF_PI_TIMES_2_TO_63 >> (64 - width));
  Word small_part = radians & ~(Word)0 >> PRECISION;
  REAL unit = COPYSIGN(POWER_OF_TWO(-last - zeros), sign ? -x : x);
  WIDE rest = FN(__ws_exact_sum)((REAL)(radians - small_part) * unit, (REAL)small_part * unit);
  return {rest, x < 0 ? -quadrant : quadrant};
}

// Of the sine and cosine of the rest, the sine of the whole.
REAL FN(__ws_in_quadrant)(REAL sine, REAL cosine, int quadrant) {
  REAL value = quadrant & 1 ? cosine : sine;
  return quadrant & 2 ? -value : value;
}

REAL FN(__ws_sine)(ANGLE angle, int quarter_turns) {
  REAL r = angle.rest.high, z = r * r;
  // The zero that is added keeps the sign of a zero `r`.
  REAL sine = FMA(FMA(z, K(SIN)(z), 0), r, r);
  return FN(__ws_in_quadrant)(sine, FMA(z, K(COS)(z), 1), angle.quadrant + quarter_turns);
}

REAL FN(__ws_tangent)(ANGLE angle) {
  REAL r = angle.rest.high, z = r * r;
  REAL tail = MUL(r * z, K(TAN)(z));
  // The low part of the angle counts through the slope, which is about 1 + z. f32 has the ulps to do without it.
  WIDE tangent = FN(__ws_exact_sum)(r, PICK(tail, tail + FMA(angle.rest.low, z, angle.rest.low)));
  REAL inverse = -RECIPROCAL(tangent.high);
  inverse = FMA(FMA(inverse, tangent.low, FMA(inverse, tangent.high, 1)), inverse, inverse);
  return angle.quadrant & 1 ? inverse : r == 0 ? r : tangent.high;
}

SLOW_PATH REAL FN(__ws_large_sine)(REAL x, int quarter_turns) {
  return ABS(x) < INFINITE ? FN(__ws_sine)(FN(__ws_reduce_large_angle)(x), quarter_turns) : NOT_A_NUMBER;
}

SLOW_PATH REAL FN(__ws_large_tangent)(REAL x) {
  return ABS(x) < INFINITE ? FN(__ws_tangent)(FN(__ws_reduce_large_angle)(x)) : NOT_A_NUMBER;
}

// `sin(x + quarter_turns * pi/2)`, which stays accurate under fast maths.
ROUTINE REAL FN(__ws_sin)(REAL x, int quarter_turns) {
  REAL result = FN(__ws_sine)(FN(__ws_reduce_small_angle)(x), quarter_turns);
  if (ABS(x) > SMALL_ANGLE) result = FN(__ws_large_sine)(x, quarter_turns);
  return result;
}

#define UNLESS_FAST(fast, accurate) PICK(__ws_fast_math ? fast : accurate, accurate)

ROUTINE REAL FN(sin)(REAL x) { return UNLESS_FAST(__sinf(x), FN(__ws_sin)(x, 0)); }
ROUTINE REAL FN(cos)(REAL x) { return UNLESS_FAST(__cosf(x), FN(__ws_sin)(x, 1)); }

void FN(sincos)(REAL x, REAL* sine, REAL* cosine) {
  *sine = FN(sin)(x);
  *cosine = FN(cos)(x);
}

ROUTINE REAL FN(tan)(REAL x) {
#if PRECISION == 24
  if (__ws_fast_math) return __tanf(x);
#endif
  REAL result = FN(__ws_tangent)(FN(__ws_reduce_small_angle)(x));
  if (ABS(x) > SMALL_ANGLE) result = FN(__ws_large_tangent)(x);
  return result;
}

// `sin(pi * x + quarter_turns * pi/2)`, with either sign for a zero.
REAL FN(__ws_sinpi)(REAL x, int quarter_turns) {
  // A large number is even, so zero stands for it.
  x = ABS(x) < DENORMAL_SCALE ? x : x * 0;
  REAL n = FN(rint)(2 * x);
  REAL r = FMA(n, R(-0.5), x), z = r * r;
  REAL sine = FMA(r, K(PI), r * K(SINPI)(z));
  return FN(__ws_in_quadrant)(sine, FMA(z, K(COSPI)(z), 1), (int)(INTEGER)n + quarter_turns);
}

ROUTINE REAL FN(sinpi)(REAL x) {
  REAL result = FN(__ws_sinpi)(x, 0);
  return result == 0 ? COPYSIGN(0, x) : result;
}

ROUTINE REAL FN(cospi)(REAL x) { return ADD(FN(__ws_sinpi)(x, 1), 0); }

void FN(sincospi)(REAL x, REAL* sine, REAL* cosine) {
  *sine = FN(sinpi)(x);
  *cosine = FN(cospi)(x);
}
