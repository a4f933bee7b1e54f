// The maths functions of bf16, which has the range of f32.

THROUGH_FLOAT(rcp, __ws_approx_rcp(x))
THROUGH_FLOAT(sqrt, __ws_approx_sqrt(x))
THROUGH_FLOAT(rsqrt, __ws_approx_rsqrt(x))
THROUGH_FLOAT(exp2, __ws_approx_exp2(x))
THROUGH_FLOAT(exp, __expf(x))
THROUGH_FLOAT(exp10, __exp10f(x))
THROUGH_FLOAT(log2, __ws_approx_log2(x))
THROUGH_FLOAT(log, __logf(x))
THROUGH_FLOAT(log10, __log10f(x))
THROUGH_FLOAT(sin, sinf(x))
THROUGH_FLOAT(cos, cosf(x))

HALF __hdiv(HALF a, HALF b) { return NARROW(__ws_divide_full_range(WIDEN(a), WIDEN(b))); }
