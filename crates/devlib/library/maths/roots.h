// Cube roots, and the lengths of vectors.

// The number is `reduced * 8^exponent`, and `estimate` is `reduced^(-1/3)` to well over half the precision.
struct FN(__ws_cube) { REAL reduced, estimate; int exponent; };

REAL FN(__ws_refine_rcbrt)(REAL x, REAL root) {
  WIDE square = FN(__ws_exact_product)(root, root), rest = FN(__ws_exact_product)(x, root);
  REAL error = FMA(-square.high, rest.low, FMA(-square.low, rest.high, FMA(-square.high, rest.high, 1)));
  return FMA(root * (R(1.0) / 3), error, root);
}

FN(__ws_cube) FN(__ws_reduce_cube)(REAL x) {
  FN(__ws_split) split = FN(__ws_normalise)(ABS(x));
  int exponent = split.exponent / 3;
  REAL reduced = split.fraction * POWER_OF_TWO(split.exponent - 3 * exponent);
  REAL estimate = __ws_approx_exp2_ftz(__ws_approx_log2_ftz(reduced) * (-1.0f / 3));
  return {reduced, PICK(estimate, __ws_refine_rcbrt(reduced, estimate)), exponent};
}

ROUTINE REAL FN(cbrt)(REAL x) {
  FN(__ws_cube) cube = FN(__ws_reduce_cube)(x);
  REAL slope = cube.estimate * cube.estimate;
  REAL root = cube.reduced * slope;
  WIDE square = FN(__ws_exact_product)(root, root);
  REAL error = FMA(-square.low, root, FMA(-square.high, root, cube.reduced));
  root = FMA(error, slope * (R(1.0) / 3), root);
  return IS_FINITE_AND_NOT_ZERO(x) ? COPYSIGN(root * POWER_OF_TWO(cube.exponent), x) : x;
}

ROUTINE REAL FN(rcbrt)(REAL x) {
  FN(__ws_cube) cube = FN(__ws_reduce_cube)(x);
  REAL root = FN(__ws_refine_rcbrt)(cube.reduced, cube.estimate) * POWER_OF_TWO(-cube.exponent);
  REAL special = x == 0 ? INFINITE : x != x ? x : 0;
  return COPYSIGN(IS_FINITE_AND_NOT_ZERO(x) ? root : special, x);
}

// A sum of squares, of numbers that are scaled by 2^-exponent so that it can neither overflow nor vanish.
struct FN(__ws_squares) {
  REAL largest;
  int exponent;
  WIDE sum;

  FN(__ws_squares)(REAL largest)
      : largest(largest), exponent(CLAMPED((TOP(largest) >> TOP_FRACTION) - BIAS, 1 - BIAS, BIAS - 1)), sum{0, 0} {}

  void add(REAL x) {
    REAL scaled = x * POWER_OF_TWO(-exponent);
    WIDE square = FN(__ws_exact_product)(scaled, scaled);
    REAL total = FMA(scaled, scaled, sum.high);
    REAL lost = SUB(FN(fmin)(sum.high, square.high), SUB(total, FN(fmax)(sum.high, square.high)));
    sum = {total, sum.low + lost + square.low};
  }

  // An infinite element decides the result even beside a NaN.
  REAL length() const { return largest == INFINITE ? largest : FN(sqrt)(sum.high) * POWER_OF_TWO(exponent); }

  REAL inverse_length() const {
    REAL root = FN(rsqrt)(sum.high);
    WIDE square = FN(__ws_exact_product)(root, root);
    REAL error = FMA(-square.high, sum.low, FMA(-square.low, sum.high, FMA(-square.high, sum.high, 1)));
    REAL result = FMA(root * R(0.5), error, root) * POWER_OF_TWO(-exponent);
    return largest == INFINITE ? 0 : sum.high == 0 ? INFINITE : result;
  }
};

#define LENGTHS(prefix, result) \
  ROUTINE REAL FN(prefix##hypot)(REAL x, REAL y) { \
    FN(__ws_squares) squares(FN(fmax)(ABS(x), ABS(y))); \
    squares.add(x), squares.add(y); \
    return squares.result(); \
  } \
  ROUTINE REAL FN(prefix##norm3d)(REAL x, REAL y, REAL z) { \
    FN(__ws_squares) squares(FN(fmax)(FN(fmax)(ABS(x), ABS(y)), ABS(z))); \
    squares.add(x), squares.add(y), squares.add(z); \
    return squares.result(); \
  } \
  ROUTINE REAL FN(prefix##norm4d)(REAL x, REAL y, REAL z, REAL w) { \
    FN(__ws_squares) squares(FN(fmax)(FN(fmax)(ABS(x), ABS(y)), FN(fmax)(ABS(z), ABS(w)))); \
    squares.add(x), squares.add(y), squares.add(z), squares.add(w); \
    return squares.result(); \
  } \
  /* No routine, so that a constant count unrolls and the array can live in registers. */ \
  REAL FN(prefix##norm)(int count, const REAL* elements) { \
    REAL largest = 0; \
    for (int index = 0; index < count; ++index) largest = FN(fmax)(largest, ABS(elements[index])); \
    FN(__ws_squares) squares(largest); \
    for (int index = 0; index < count; ++index) squares.add(elements[index]); \
    return squares.result(); \
  }
LENGTHS(, length)
LENGTHS(r, inverse_length)
