// The maths functions that are the same for both 16-bit float types.

#define ON_PAIRS(name) PAIR h2##name(PAIR a) { return {h##name(a.x), h##name(a.y)}; }

// A function that is worked out in f32, where `x` is its argument.
#define THROUGH_FLOAT(name, value) \
  HALF h##name(HALF a) { \
    float x = WIDEN(a); \
    return FROM_BITS(BUILTIN(__ws_f32_to_, _rn)(value)); \
  } \
  ON_PAIRS(name)

#define TO_WHOLE_NUMBER(name, rounding) \
  HALF h##name(HALF a) { return FROM_BITS(BUILTIN(__ws_round_, _##rounding)(a.__x)); } \
  ON_PAIRS(name)
TO_WHOLE_NUMBER(rint, rn)
TO_WHOLE_NUMBER(trunc, rz)
TO_WHOLE_NUMBER(floor, rd)
TO_WHOLE_NUMBER(ceil, ru)

THROUGH_FLOAT(tanh, tanhf(x))
THROUGH_FLOAT(tanh_approx, __tanhf(x))
