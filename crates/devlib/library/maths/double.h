// What only f64 has: its two words, and the functions for which f32 uses the hardware's approximations.

int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
int __double2loint(double x) { return __double_as_longlong(x); }
double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}

double fdivide(double x, double y) { return x / y; }

// One cubic step from the hardware's estimate.
double __ws_reciprocal(double x) {
  double estimate = __ws_approx_rcp_f64(x);
  double error = fma(-x, estimate, 1);
  return fma(fma(error, error, error), estimate, estimate);
}

ROUTINE double rsqrt(double x) {
  double estimate = __ws_approx_rsqrt_f64(x);
  double error = fma(-x * estimate, estimate, 1);
  return error != error ? estimate : fma(fma(error, 0.375, 0.5) * error, estimate, estimate);
}

double __ws_times_exp(double factor, __ws_wide x) {
  __ws_exponential parts = __ws_exp_parts(x);
  return __ws_scale(fma(factor, parts.head + parts.tail, factor), parts.exponent);
}

ROUTINE double exp(double x) {
  __ws_exponential parts = __ws_exp_parts({__ws_limit(x, EXP_LIMIT), 0});
  return __ws_scale(1 + (parts.head + parts.tail), parts.exponent);
}
ROUTINE double exp2(double x) { return __ws_wide_exp(__ws_wide_times(WIDE_CONSTANT(LN_2), __ws_limit(x, 1090)), 0); }
ROUTINE double exp10(double x) { return __ws_wide_exp(__ws_wide_times(WIDE_CONSTANT(LN_10), __ws_limit(x, 330)), 0); }

double __ws_reduced_log(__ws_log_argument x) {
  __ws_wide logarithm = __ws_wide_log(x, false);
  return logarithm.high + logarithm.low;
}

double log(double x) { return __ws_log(x); }

#define SCALED_LOGARITHM(name, of_e) \
  ROUTINE double name(double x) { \
    __ws_log_argument reduced = __ws_reduce_log(x); \
    __ws_wide result = __ws_wide_product(__ws_wide_log(reduced, false), WIDE_CONSTANT(of_e)); \
    return reduced.is_special ? __ws_special_log(x) : result.high + result.low; \
  }
SCALED_LOGARITHM(log2, LOG2_E)
SCALED_LOGARITHM(log10, LOG10_E)
