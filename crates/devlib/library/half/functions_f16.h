// The maths functions of f16. No f16 is a denormal in f32, so the hardware's approximations need no scaling.

#define FOR_F16_FORMULAS(each) \
  each(sqrt, __ws_approx_sqrt_ftz(x)) \
  each(rsqrt, __ws_approx_rsqrt_ftz(x)) \
  each(exp2, __ws_approx_exp2_ftz(x)) \
  each(exp, __ws_approx_exp2_ftz(x * LOG2_E_F32)) \
  each(exp10, __ws_approx_exp2_ftz(x * LOG2_10_F32)) \
  each(log2, __ws_approx_log2_ftz(x)) \
  each(log, __ws_approx_log2_ftz(x) * LN_2_F32) \
  each(log10, __ws_approx_log2_ftz(x) * LOG10_2_F32) \
  each(sin, __ws_small_sinf(x)) \
  each(cos, __ws_small_cosf(x))
FOR_F16_FORMULAS(THROUGH_FLOAT)
THROUGH_FLOAT(rcp, __ws_approx_rcp_ftz(x))

// One correction makes the quotient near enough that rounding it to f16 is exact.
HALF __hdiv(HALF a, HALF b) {
  float dividend = WIDEN(a), divisor = WIDEN(b);
  float reciprocal = __ws_approx_rcp_ftz(divisor);
  float quotient = dividend * reciprocal;
  float remainder = fmaf(-divisor, quotient, dividend);
  float corrected = fmaf(remainder, reciprocal, quotient);
  return NARROW(fabsf(remainder) > 0 ? corrected : quotient);
}
