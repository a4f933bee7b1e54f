// The maths functions of bf16, which has the range of f32 and keeps its denormals under `-ftz`.

THROUGH_FLOAT(rcp, __ws_approx_rcp_no_ftz(x))
THROUGH_FLOAT(sqrt, __ws_approx_sqrt_no_ftz(x))
THROUGH_FLOAT(rsqrt, __ws_approx_rsqrt_no_ftz(x))
THROUGH_FLOAT(exp2, __ws_approx_exp2_no_ftz(x))
THROUGH_FLOAT(exp, __ws_approx_exp2_no_ftz(x * LOG2_E_F32))
THROUGH_FLOAT(exp10, __ws_approx_exp2_no_ftz(x * LOG2_10_F32))
THROUGH_FLOAT(log2, __ws_approx_log2_no_ftz(x))
THROUGH_FLOAT(log, __ws_approx_log2_no_ftz(x) * LN_2_F32)
THROUGH_FLOAT(log10, __ws_approx_log2_no_ftz(x) * LOG10_2_F32)
THROUGH_FLOAT(sin, sinf(x))
THROUGH_FLOAT(cos, cosf(x))

HALF __hdiv(HALF a, HALF b) { return NARROW(__ws_divide_full_range(WIDEN(a), WIDEN(b))); }
