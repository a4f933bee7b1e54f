// What only f32 has: the fast intrinsics, and the functions that build on the hardware's approximations.

float __sinf(float x) { return __ws_approx_sin(x); }
float __cosf(float x) { return __ws_approx_cos(x); }
float __tanf(float x) { return __fdividef(__ws_approx_sin(x), __ws_approx_cos(x)); }
float __tanhf(float x) { return __ws_arch >= 750 ? __ws_approx_tanh(x) : tanhf(x); }
float __expf(float x) { return __ws_approx_exp2(x * LOG2_E_F32); }
float __exp10f(float x) { return __ws_approx_exp2(x * LOG2_10_F32); }
float __log2f(float x) { return __ws_approx_log2(x); }
float __logf(float x) { return __ws_approx_log2(x) * LN_2_F32; }
float __log10f(float x) { return __ws_approx_log2(x) * LOG10_2_F32; }
float __powf(float x, float y) { return __ws_approx_exp2(y * __ws_approx_log2(x)); }

void __sincosf(float x, float* sine, float* cosine) {
  *sine = __ws_approx_sin(x);
  *cosine = __ws_approx_cos(x);
}

float fdividef(float x, float y) { return __ws_fast_math ? __fdividef(x, y) : x / y; }
float rsqrtf(float x) { return __ws_approx_rsqrt(x); }
float exp2f(float x) { return __ws_approx_exp2(x); }

// Rounded to nearest. Its error before that is far below the least distance of any such root from a tie.
ROUTINE float __frsqrt_rn(float x) { return rsqrt((double)x); }

// The value is `scale * 2^rest`.
struct __ws_power { float scale, rest; };

// `2^(x * (high + low))`. The scale is always normal, so it is the rest that overflows, vanishes or carries a NaN.
__ws_power __ws_split_power(float x, float high, float low) {
  float biased = fminf(fmaxf(fmaf(x, high, ROUNDER + BIAS), ROUNDER + 1), ROUNDER + 2 * BIAS);
  float rest = fmaf(x, low, fmaf(x, high, __fsub_rn(ROUNDER + BIAS, biased)));
  return {__uint_as_float(__float_as_uint(biased) << FRACTION), rest};
}

float __ws_times_expf(float factor, __ws_widef x) {
  __ws_power power = __ws_split_power(x.high, LOG2_E_F32, LOG2_E_LOW_F32);
  return factor * __ws_approx_exp2_ftz(fmaf(x.low, LOG2_E_F32, power.rest)) * power.scale;
}

// Both low parts are positive, so an infinite argument stays infinite.
#define EXPONENTIAL(name, log2_base) \
  ROUTINE float name(float x) { \
    if (__ws_fast_math) return __##name(x); \
    __ws_power power = __ws_split_power(x, log2_base##_F32, log2_base##_LOW_F32); \
    return __ws_approx_exp2_ftz(power.rest) * power.scale; \
  }
EXPONENTIAL(expf, LOG2_E)
EXPONENTIAL(exp10f, LOG2_10)

float __ws_reduced_logf(__ws_log_argumentf x) {
  float f = x.offset;
  return fmaf(x.exponent, LN_2_F32, fmaf(f * LOG_F32(f), f, f));
}

ROUTINE float logf(float x) { return __ws_fast_math ? __logf(x) : __ws_logf(x); }

#define OTHER_LOGARITHM(name, is_native, polynomial, of_e, of_two) \
  ROUTINE float name(float x) { \
    if (__ws_fast_math || is_native) return __##name(x); \
    __ws_log_argumentf reduced = __ws_reduce_logf(x); \
    float f = reduced.offset, special = __ws_special_logf(x); \
    float result = fmaf(reduced.exponent, of_two, fmaf(f, of_e, f * polynomial(f))); \
    return reduced.is_special ? special : result; \
  }
// GCN's own logarithm is within an ulp, also near one.
OTHER_LOGARITHM(log2f, __ws_is_gcn, LOG2_F32, LOG2_E_F32, 1)
OTHER_LOGARITHM(log10f, false, LOG10_F32, LOG10_E_F32, LOG10_2_F32)

// The sine of `x - half_turns * pi`, negated if `rounded` is odd. It is accurate enough for f16, over f16's range.
float __ws_half_turn_sine(float x, float half_turns, float rounded) {
  float r = fmaf(half_turns, -2 * HALF_PI_PART_2_F32, fmaf(half_turns, -2 * HALF_PI_PART_1_F32, x));
  float z = r * r;
  float sine = fmaf(fmaf(z, SIN_HALF_TURN_F32(z), 0), r, r);
  return __uint_as_float(__float_as_uint(sine) ^ __float_as_uint(rounded) << 31);
}

ROUTINE float __ws_small_sinf(float x) {
  float rounded = fmaf(x, TWO_OVER_PI_F32 / 2, ROUNDER);
  return __ws_half_turn_sine(x, __fsub_rn(rounded, ROUNDER), rounded);
}

ROUTINE float __ws_small_cosf(float x) {
  float rounded = __fadd_rn(fmaf(x, TWO_OVER_PI_F32 / 2, 0.5f), ROUNDER);
  return __ws_half_turn_sine(x, __fsub_rn(rounded, ROUNDER) - 0.5f, rounded);
}
