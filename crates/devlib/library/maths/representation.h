// Functions on the sign, exponent and fraction of a number. All are exact.

#define LEAST_NORMAL PICK(0x1p-126f, 0x1p-1022)
#define DENORMAL_SCALE PICK(0x1p24f, 0x1p53)
#define IS_FINITE_AND_NOT_ZERO(x) (ABS(x) < INFINITE && (x) != 0)

int FN(__isnan)(REAL x) { return x != x; }
int FN(__isinf)(REAL x) { return ABS(x) == INFINITE; }
int FN(__finite)(REAL x) { return ABS(x) < INFINITE; }
int FN(__signbit)(REAL x) { return TOP(x) < 0; }
int isnan(REAL x) { return x != x; }
int isinf(REAL x) { return ABS(x) == INFINITE; }
int isfinite(REAL x) { return ABS(x) < INFINITE; }
int signbit(REAL x) { return TOP(x) < 0; }
REAL FN(nan)(const char*) { return NOT_A_NUMBER; }

// The number is `fraction * 2^exponent`.
struct FN(__ws_split) { REAL fraction; int exponent; };

// With the fraction's size in [1, 2), for a finite number other than zero.
FN(__ws_split) FN(__ws_normalise)(REAL x) {
  bool is_denormal = ABS(x) < LEAST_NORMAL;
  REAL normal = is_denormal ? MUL(x, DENORMAL_SCALE) : x;
  int exponent = ((TOP(normal) & 0x7fffffff) >> TOP_FRACTION) - BIAS;
  return {WITH_TOP(normal, TOP(normal) - (exponent << TOP_FRACTION)), is_denormal ? exponent - PRECISION : exponent};
}

ROUTINE REAL FN(frexp)(REAL x, int* exponent) {
  FN(__ws_split) split = FN(__ws_normalise)(x);
  bool is_ordinary = IS_FINITE_AND_NOT_ZERO(x);
  *exponent = is_ordinary ? split.exponent + 1 : 0;
  return is_ordinary ? split.fraction * R(0.5) : x;
}

ROUTINE int FN(ilogb)(REAL x) {
  int special = ABS(x) == INFINITE ? 0x7fffffff : -0x7fffffff - 1;
  return IS_FINITE_AND_NOT_ZERO(x) ? FN(__ws_normalise)(x).exponent : special;
}

ROUTINE REAL FN(logb)(REAL x) {
  REAL special = x == 0 ? -INFINITE : ABS(x);
  return IS_FINITE_AND_NOT_ZERO(x) ? (REAL)FN(__ws_normalise)(x).exponent : special;
}

// The largest step comes last, so a result that is rounded twice is zero either way.
ROUTINE REAL FN(ldexp)(REAL x, int n) {
  int last = CLAMPED(n, 1 - BIAS, BIAS);
  int middle = CLAMPED(n - last, 1 - BIAS, BIAS);
  int first = CLAMPED(n - last - middle, 1 - BIAS, BIAS);
  return MUL(x * POWER_OF_TWO(first) * POWER_OF_TWO(middle), POWER_OF_TWO(last));
}
REAL FN(scalbn)(REAL x, int n) { return FN(ldexp)(x, n); }
REAL FN(scalbln)(REAL x, long n) { return FN(ldexp)(x, __ws_min_i64(__ws_max_i64(n, -4 * BIAS), 4 * BIAS)); }

// For `x` near one, and `n` within twice the range of exponents.
REAL FN(__ws_scale)(REAL x, int n) { return x * POWER_OF_TWO(n >> 1) * POWER_OF_TWO(n - (n >> 1)); }

ROUTINE REAL FN(modf)(REAL x, REAL* whole) {
  REAL truncated = FN(trunc)(x);
  *whole = truncated;
  return COPYSIGN(ABS(x) == INFINITE ? 0 : SUB(x, truncated), x);
}

ROUTINE REAL FN(nextafter)(REAL x, REAL toward) {
  if (x != x || toward != toward) return x + toward;
  if (x == toward) return toward;
  if (x == 0) return COPYSIGN(PICK(__ws_ftz, false) ? LEAST_NORMAL : REAL_FROM_BITS(1), toward);
  return REAL_FROM_BITS(BITS(x) + ((x < toward) == (x > 0) ? 1 : -1));
}

REAL FN(fdim)(REAL x, REAL y) { return x <= y ? 0 : SUB(x, y); }

// Adding a whole half would carry the number just below one half up to one.
ROUTINE REAL FN(round)(REAL x) { return FN(trunc)(ADD(x, COPYSIGN(PICK(0x1.fffffep-2f, 0x1.fffffffffffffp-2), x))); }

#define TO_LONG_LONG PICK(__float2ll_rn, __double2ll_rn)
long FN(lrint)(REAL x) { return TO_LONG_LONG(x); }
long long FN(llrint)(REAL x) { return TO_LONG_LONG(x); }
long FN(lround)(REAL x) { return TO_LONG_LONG(FN(round)(x)); }
long long FN(llround)(REAL x) { return TO_LONG_LONG(FN(round)(x)); }
