// The maths functions of f16. No f16 is a denormal in f32, so the hardware's approximations need no scaling.

THROUGH_FLOAT(rcp, __ws_approx_rcp_ftz(x))
THROUGH_FLOAT(sqrt, __ws_approx_sqrt_ftz(x))
THROUGH_FLOAT(rsqrt, __ws_approx_rsqrt_ftz(x))
THROUGH_FLOAT(exp2, __ws_approx_exp2_ftz(x))
THROUGH_FLOAT(exp, __ws_approx_exp2_ftz(x * LOG2_E_F32))
THROUGH_FLOAT(exp10, __ws_approx_exp2_ftz(x * LOG2_10_F32))
THROUGH_FLOAT(log2, __ws_approx_log2_ftz(x))
THROUGH_FLOAT(log, __ws_approx_log2_ftz(x) * LN_2_F32)
THROUGH_FLOAT(log10, __ws_approx_log2_ftz(x) * LOG10_2_F32)
THROUGH_FLOAT(sin, __ws_small_sinf(x))
THROUGH_FLOAT(cos, __ws_small_cosf(x))

// One correction makes the quotient near enough that rounding it to f16 is exact.
HALF __hdiv(HALF a, HALF b) {
  float dividend = WIDEN(a), divisor = WIDEN(b);
  float reciprocal = __ws_approx_rcp_ftz(divisor);
  float quotient = dividend * reciprocal;
  float remainder = fmaf(-divisor, quotient, dividend);
  float corrected = fmaf(remainder, reciprocal, quotient);
  return NARROW(fabsf(remainder) > 0 ? corrected : quotient);
}
