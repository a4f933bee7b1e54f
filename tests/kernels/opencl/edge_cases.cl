// The results that OpenCL C prescribes beyond C99's. Each launch gives the number of the first check that fails.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define HOLDS(test) count++, *failed = *failed == 0 && !(test) ? count : *failed;
#define IS(call, want) got = call; HOLDS(got == (want) && signbit(got) == signbit(want))
#define NO_NUMBER(call) HOLDS(isnan(call))

#define EDGES(T, least, large) kernel void T##_edges(global int *failed, int unit) { \
  T one = unit, zero = one - one, two = one + one, half_ = one / two, inf = one / zero, nan_ = inf - inf, got, whole; \
  int count = 0, n; \
  IS(acospi(one), zero) NO_NUMBER(acospi(two)) IS(asinpi(-zero), -zero) NO_NUMBER(asinpi(-two)) \
  IS(atanpi(-zero), -zero) IS(atanpi(inf), half_) IS(atanpi(-inf), -half_) \
  IS(atan2pi(-zero, -zero), -one) IS(atan2pi(-zero, zero), -zero) IS(atan2pi(zero, -two), one) \
  IS(atan2pi(-zero, two), -zero) IS(atan2pi(-two, zero), -half_) IS(atan2pi(two, -zero), half_) \
  IS(atan2pi(-two, -inf), -one) IS(atan2pi(-two, inf), -zero) IS(atan2pi(-inf, two), -half_) \
  IS(atan2pi(inf, -inf), (T)0.75f) IS(atan2pi(-inf, inf), (T)-0.25f) \
  IS(ceil(-half_), -zero) IS(rint(-half_), -zero) IS(round(-half_ / two), -zero) IS(trunc(-half_), -zero) \
  IS(cospi(-zero), one) IS(cospi(one + half_), zero) IS(cospi(-half_), zero) NO_NUMBER(cospi(inf)) \
  IS(sinpi(-zero), -zero) IS(sinpi(one), zero) IS(sinpi(-one), -zero) IS(sinpi(-two), -zero) NO_NUMBER(sinpi(inf)) \
  IS(tanpi(-zero), -zero) IS(tanpi(-two), -zero) IS(tanpi(one), -zero) IS(tanpi(-one), zero) \
  IS(tanpi(half_), inf) IS(tanpi(-half_), -inf) IS(tanpi(one + half_), -inf) NO_NUMBER(tanpi(inf)) \
  IS(exp10(-inf), zero) IS(exp10(inf), inf) \
  NO_NUMBER(fdim(one, nan_)) NO_NUMBER(fdim(nan_, one)) NO_NUMBER(fmod(zero, nan_)) \
  IS(frexp(-inf, &n), -inf) HOLDS(n == 0) NO_NUMBER(frexp(nan_, &n)) HOLDS(n == 0) \
  HOLDS(fract(-least * one, &whole) < 1) IS(fract(-zero, &whole), -zero) IS(whole, -zero) \
  IS(fract(inf, &whole), zero) IS(whole, inf) IS(fract(-inf, &whole), -zero) IS(whole, -inf) \
  NO_NUMBER(fract(nan_, &whole)) NO_NUMBER(whole) IS(modf(-inf, &whole), -zero) IS(modf(-two, &whole), -zero) \
  IS(lgamma_r(zero, &n), inf) HOLDS(n == 0) IS(lgamma_r(-two, &n), inf) HOLDS(n == 0) \
  IS(nextafter(-zero, one), (T)least) IS(nextafter(zero, -one), (T)-least) \
  IS(pow(-zero, -inf), inf) IS(pown(nan_, 0), one) IS(pown(-zero, -3), -inf) IS(pown(-zero, -2), inf) \
  IS(pown(-zero, 2), zero) IS(pown(-zero, 3), -zero) IS(pown(-one, INT_MAX), -one) \
  IS(powr(two, -zero), one) IS(powr(-zero, -one), inf) IS(powr(-zero, -inf), inf) IS(powr(-zero, one), zero) \
  IS(powr(one, two), one) NO_NUMBER(powr(-one, two)) NO_NUMBER(powr(zero, zero)) NO_NUMBER(powr(inf, zero)) \
  NO_NUMBER(powr(one, inf)) NO_NUMBER(powr(one, nan_)) NO_NUMBER(powr(nan_, zero)) \
  NO_NUMBER(remquo(inf, one, &n)) HOLDS(n == 0) NO_NUMBER(remquo(one, zero, &n)) HOLDS(n == 0) \
  NO_NUMBER(remquo(nan_, one, &n)) HOLDS(n == 0) IS(remquo(-127 * one, one, &n), -zero) HOLDS(n % 128 == -127) \
  IS(rootn(-zero, -3), -inf) IS(rootn(-zero, -2), inf) IS(rootn(-zero, 2), zero) IS(rootn(-zero, 3), -zero) \
  NO_NUMBER(rootn(-one, 2)) NO_NUMBER(rootn(one, 0)) \
  IS(length((T##2)(large * one, 0)), (T)large) IS(length((T##3)(0, least * one, 0)), (T)least) \
  IS(distance((T##2)(large * one, 0), (T##2)0), (T)large) \
  IS(normalize((T##2)(large * one, 0)).x, one) IS(normalize((T##2)(least * one, 0)).x, one) \
  IS(normalize((T##2)(-zero, zero)).x, -zero) NO_NUMBER(normalize((T##3)(one, nan_, inf)).x) \
  IS(normalize((T##2)(-inf, two)).x, -one) IS(normalize((T##2)(inf, -two)).y, -zero) \
}

// run: half_edges<<<1, 1>>>(i32[0] -> [0], i32 1)
EDGES(half, (half)0x1p-24f, (half)0x1p15f)
// run: float_edges<<<1, 1>>>(i32[0] -> [0], i32 1)
EDGES(float, 0x1p-149f, 0x1p127f)
// run: double_edges<<<1, 1>>>(i32[0] -> [0], i32 1)
EDGES(double, 0x1p-1074, 0x1p1023)
