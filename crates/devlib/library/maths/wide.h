// Numbers held as the sum of two, for about twice the precision.

#define WIDE FN(__ws_wide)
#define WIDE_CONSTANT(name) WIDE{K(name), K(name##_LOW)}

struct WIDE { REAL high, low; };

// Exact where `larger` is zero or has at least the exponent of `smaller`.
WIDE FN(__ws_exact_sum)(REAL larger, REAL smaller) {
  REAL sum = ADD(larger, smaller);
  return {sum, SUB(smaller, SUB(sum, larger))};
}

WIDE FN(__ws_exact_product)(REAL a, REAL b) {
  REAL product = MUL(a, b);
  return {product, FMA(a, b, -product)};
}

WIDE FN(__ws_wide_times)(WIDE a, REAL b) {
  WIDE product = FN(__ws_exact_product)(a.high, b);
  return {product.high, FMA(a.low, b, product.low)};
}

WIDE FN(__ws_wide_product)(WIDE a, WIDE b) {
  WIDE product = FN(__ws_wide_times)(a, b.high);
  return {product.high, FMA(a.high, b.low, product.low)};
}

// Adding this rounds a number of less than half its size to a whole one, which is then in the sum's lowest bits.
#define ROUNDER PICK(0x1.8p23f, 0x1.8p52)
#define ROUNDED_INTEGER(sum) PICK((__float_as_int(sum) - 0x4b400000), __double2loint(sum))

// Within an ulp or so, where the argument and the result are both normal.
#define RECIPROCAL PICK(__ws_approx_rcp_ftz, __ws_reciprocal)
