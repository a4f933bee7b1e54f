// Bessel functions.

// From here on the functions are waves, or exponentials, with a slowly changing factor.
#define BESSEL_FAR 8

// Each piece is a multiple of the distance to a zero, which keeps the error relative there.
#define RETURN_IF_IN_PIECE(piece, x) \
  if (x >= K(piece##_START)) { \
    REAL distance = SUB(x, K(piece##_ZERO)) - K(piece##_ZERO_LOW); \
    return distance * K(piece)(distance); \
  }
#define RETURN_IF_IN_PIECES(name, x) \
  RETURN_IF_IN_PIECE(name##_PIECE_3, x) \
  RETURN_IF_IN_PIECE(name##_PIECE_2, x) \
  RETURN_IF_IN_PIECE(name##_PIECE_1, x)

// `sqrt(2 / pi x) (in_phase cos(angle) - quadrature sin(angle))`, where the angle is `x - pi/4 - quarter_turns pi/2`.
REAL FN(__ws_bessel_wave)(REAL x, REAL in_phase, REAL quadrature, int quarter_turns) {
  REAL sine = FN(__ws_sin)(x, -quarter_turns), cosine = FN(__ws_sin)(x, 1 - quarter_turns);
  REAL wave = FMA(in_phase, cosine + sine, quadrature * (cosine - sine));
  return x == INFINITE ? 0 : wave * K(RSQRT_PI) * FN(rsqrt)(x);
}

// Y is J a quarter of a turn later.
#define FAR_BESSEL(order) \
  ROUTINE REAL FN(__ws_far_bessel##order)(REAL x, bool is_y) { \
    REAL inverse = 1 / x, z = inverse * inverse; \
    return FN(__ws_bessel_wave)(x, K(IN_PHASE_##order)(z), inverse * K(QUADRATURE_##order)(z), order + is_y); \
  }
FAR_BESSEL(0)
FAR_BESSEL(1)

#define NEAR_ORIGIN_0(name, x, z) FMA(z, K(name##_ORIGIN)(z), 1)
#define NEAR_ORIGIN_1(name, x, z) (NEAR_ORIGIN_0(name, x, z) * R(0.5) * x)

ROUTINE REAL FN(j0)(REAL x) {
  REAL a = ABS(x), z = x * x;
  if (a >= BESSEL_FAR) return FN(__ws_far_bessel0)(a, false);
  RETURN_IF_IN_PIECES(J0, a)
  return NEAR_ORIGIN_0(J0, a, z);
}

REAL FN(__ws_positive_j1)(REAL x) {
  if (x >= BESSEL_FAR) return FN(__ws_far_bessel1)(x, false);
  RETURN_IF_IN_PIECES(J1, x)
  REAL z = x * x;
  return NEAR_ORIGIN_1(J1, x, z);
}

ROUTINE REAL FN(j1)(REAL x) { return FN(__ws_positive_j1)(ABS(x)) * COPYSIGN(1, x); }

ROUTINE REAL FN(y0)(REAL x) {
  if (x >= BESSEL_FAR) return FN(__ws_far_bessel0)(x, true);
  RETURN_IF_IN_PIECES(Y0, x)
  REAL z = x * x;
  return FMA(K(TWO_OVER_PI) * FN(__ws_log)(x), NEAR_ORIGIN_0(J0, x, z), K(Y0_ORIGIN)(z));
}

ROUTINE REAL FN(y1)(REAL x) {
  if (x >= BESSEL_FAR) return FN(__ws_far_bessel1)(x, true);
  RETURN_IF_IN_PIECES(Y1, x)
  if (x == 0) return -INFINITE;
  REAL z = x * x;
  return FMA(K(TWO_OVER_PI) * FN(__ws_log)(x), NEAR_ORIGIN_1(J1, x, z), x * K(Y1_ORIGIN)(z)) - K(TWO_OVER_PI) / x;
}

// The function of order `n`, from those of orders zero and one.
REAL FN(__ws_bessel_upward)(int n, REAL x, REAL previous, REAL current) {
#pragma unroll 1
  for (int order = 1; order < n && current != -INFINITE; ++order) {
    REAL next = FMA(2 * (REAL)order / x, current, -previous);
    previous = current;
    current = next;
  }
  return n == 0 ? previous : current;
}

// Upward recurrence is stable for J only while the order is below the argument. The ratios of the later orders come
// from a continued fraction, begun far enough above them to have converged.
ROUTINE REAL FN(jn)(int n, REAL x) {
  if (n < 0 || x != x) return NOT_A_NUMBER;
  REAL a = ABS(x);
  int stable = a < n ? (int)a : n;
  REAL result = FN(__ws_bessel_upward)(stable, a, FN(j0)(a), FN(j1)(a));
  if (stable < n) {
    REAL ratio = 0;
#pragma unroll 1
    for (unsigned order = n + (unsigned)FN(sqrt)((REAL)n * PRECISION) + 8; order > stable; --order) {
      ratio = a / FMA(-a, ratio, 2 * (REAL)order);
      if (order <= n) result *= ratio;
    }
  }
  return n & 1 ? result * COPYSIGN(1, x) : result;
}

ROUTINE REAL FN(yn)(int n, REAL x) {
  return n < 0 ? NOT_A_NUMBER : FN(__ws_bessel_upward)(n, x, FN(y0)(x), FN(y1)(x));
}

// The exponential alone overflows sooner than the result, so it is taken 2^8 times too small.
#define MODIFIED_BESSEL(order, sign) \
  ROUTINE REAL FN(cyl_bessel_i##order)(REAL x) { \
    REAL a = FN(__ws_limit)(ABS(x), EXP_LIMIT), z = x * x; \
    if (a < BESSEL_FAR) return NEAR_ORIGIN_##order(I##order, x, z); \
    REAL u = FMA(2 * BESSEL_FAR, RECIPROCAL(a), -1); \
    return sign * 256 * K(I##order##_FAR)(u) / FN(sqrt)(a) * FN(__ws_wide_exp)({a, 0}, -8); \
  }
MODIFIED_BESSEL(0, 1)
MODIFIED_BESSEL(1, COPYSIGN(1, x))
