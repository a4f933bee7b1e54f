// C++'s overloads of the maths functions: for float, and for integers, which count as double.

template <class T, bool = __is_class(T) || __is_union(T)> struct __ws_scalar {};
template <class T> struct __ws_scalar<T, false> { typedef T type; };

template <class T> using __ws_if_integer = decltype(typename __ws_scalar<T>::type() % 1);

// A float beside an integer stays float, as it does in NVRTC.
template <class A, class B> using __ws_if_promoted = typename __ws_enable_if<
    !__is_same(decltype(typename __ws_scalar<A>::type() * typename __ws_scalar<B>::type()), float), int>::type;

#define FLOAT_OVERLOAD(Result, name) Result name(float x) { return name##f(x); }
#define INTEGER_OVERLOAD(Result, name) \
  template <class T, class = __ws_if_integer<T>> Result name(T x) { return name((double)x); }
#define ALSO_IN_STD(name) __ws_header("math.h") { IN_STD(name) }
#define BOTH_IN_STD(name) ALSO_IN_STD(name) ALSO_IN_STD(name##f)

#define CUDA_UNARY(name) FLOAT_OVERLOAD(float, name) INTEGER_OVERLOAD(double, name)
#define C_UNARY(name) CUDA_UNARY(name) BOTH_IN_STD(name)
#define C_TO_INTEGER(Result, name) FLOAT_OVERLOAD(Result, name) INTEGER_OVERLOAD(Result, name) BOTH_IN_STD(name)
#define C_CLASSIFIER(name) INTEGER_OVERLOAD(int, name) ALSO_IN_STD(name)
#define C_BINARY(name) \
  float name(float x, float y) { return name##f(x, y); } \
  template <class A, class B, class = __ws_if_promoted<A, B>> double name(A x, B y) { \
    return name((double)x, (double)y); \
  } \
  BOTH_IN_STD(name)
#define C_WITH_SECOND(name, Second) float name(float x, Second y) { return name##f(x, y); } BOTH_IN_STD(name)

C_UNARY(fabs) C_UNARY(sqrt) C_UNARY(cbrt) C_UNARY(logb)
C_UNARY(ceil) C_UNARY(floor) C_UNARY(trunc) C_UNARY(round) C_UNARY(rint) C_UNARY(nearbyint)
C_UNARY(exp) C_UNARY(exp2) C_UNARY(expm1) C_UNARY(log) C_UNARY(log2) C_UNARY(log10) C_UNARY(log1p)
C_UNARY(sin) C_UNARY(cos) C_UNARY(tan) C_UNARY(asin) C_UNARY(acos) C_UNARY(atan)
C_UNARY(sinh) C_UNARY(cosh) C_UNARY(tanh) C_UNARY(asinh) C_UNARY(acosh) C_UNARY(atanh)
C_UNARY(erf) C_UNARY(erfc) C_UNARY(lgamma) C_UNARY(tgamma)

CUDA_UNARY(rsqrt) CUDA_UNARY(rcbrt) CUDA_UNARY(exp10) CUDA_UNARY(sinpi) CUDA_UNARY(cospi)
CUDA_UNARY(erfcx) CUDA_UNARY(erfinv) CUDA_UNARY(erfcinv) CUDA_UNARY(normcdf) CUDA_UNARY(normcdfinv)
CUDA_UNARY(j0) CUDA_UNARY(j1) CUDA_UNARY(y0) CUDA_UNARY(y1) CUDA_UNARY(cyl_bessel_i0) CUDA_UNARY(cyl_bessel_i1)

C_TO_INTEGER(int, ilogb)
C_TO_INTEGER(long, lrint) C_TO_INTEGER(long, lround) C_TO_INTEGER(long long, llrint) C_TO_INTEGER(long long, llround)

C_CLASSIFIER(isnan) C_CLASSIFIER(isinf) C_CLASSIFIER(isfinite) C_CLASSIFIER(signbit)

C_BINARY(fmin) C_BINARY(fmax) C_BINARY(fdim) C_BINARY(copysign) C_BINARY(nextafter)
C_BINARY(fmod) C_BINARY(remainder) C_BINARY(hypot) C_BINARY(pow) C_BINARY(atan2)

C_WITH_SECOND(ldexp, int) C_WITH_SECOND(scalbn, int) C_WITH_SECOND(scalbln, long)
C_WITH_SECOND(frexp, int*) C_WITH_SECOND(modf, float*)

float pow(float x, int n) { return __ws_powif(x, n); }
double pow(double x, int n) { return __ws_powi(x, n); }
float jn(int n, float x) { return jnf(n, x); }
float yn(int n, float x) { return ynf(n, x); }
float fma(float x, float y, float z) { return fmaf(x, y, z); }
float remquo(float x, float y, int* quotient) { return remquof(x, y, quotient); }
void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
BOTH_IN_STD(fma) BOTH_IN_STD(remquo) BOTH_IN_STD(nan) ALSO_IN_STD(abs)

// The rest of C's, which NVRTC lacks, come only with the header.
#define CLASSIFIERS(T, least_normal) \
  bool isnormal(T x) { return isfinite(x) && fabs(x) >= least_normal; } \
  int fpclassify(T x) { return x != x ? 0 : isinf(x) ? 1 : x == 0 ? 2 : isnormal(x) ? 4 : 3; }
#define QUIET_COMPARISON(name, test) template <class A, class B> bool name(A x, B y) { return test; } IN_STD(name)

__ws_header("math.h") {
  C_TYPE(float_t, float)
  C_TYPE(double_t, double)
  CLASSIFIERS(float, 0x1p-126f)
  CLASSIFIERS(double, 0x1p-1022)
  IN_STD(isnormal)
  IN_STD(fpclassify)
  QUIET_COMPARISON(isgreater, x > y)
  QUIET_COMPARISON(isgreaterequal, x >= y)
  QUIET_COMPARISON(isless, x < y)
  QUIET_COMPARISON(islessequal, x <= y)
  QUIET_COMPARISON(islessgreater, x < y || x > y)
  QUIET_COMPARISON(isunordered, x != x || y != y)
}
