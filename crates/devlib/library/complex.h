// Complex numbers, as `cuComplex.h` has them.

#define COMPLEX_FUNCTIONS(Complex, T, f) \
  typedef T##2 Complex; \
  Complex make_##Complex(T real, T imaginary) { return {real, imaginary}; } \
  T cuCreal##f(Complex a) { return a.x; } \
  T cuCimag##f(Complex a) { return a.y; } \
  T cuCabs##f(Complex a) { return hypot##f(a.x, a.y); } \
  Complex cuConj##f(Complex a) { return {a.x, -a.y}; } \
  Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; } \
  Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; } \
  Complex cuCmul##f(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
  Complex cuCfma##f(Complex a, Complex b, Complex c) { \
    return {a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x}; \
  } \
  /* Dividing through by the divisor's larger part keeps its square in range. */ \
  Complex cuCdiv##f(Complex a, Complex b) { \
    T larger = fmax##f(fabs##f(b.x), fabs##f(b.y)); \
    Complex direction = {b.x / larger, -b.y / larger}; \
    Complex product = cuCmul##f(a, direction); \
    T divisor = b.x * direction.x - b.y * direction.y; \
    return {product.x / divisor, product.y / divisor}; \
  }

__ws_header("cuComplex.h") {
  COMPLEX_FUNCTIONS(cuFloatComplex, float, f)
  COMPLEX_FUNCTIONS(cuDoubleComplex, double, )
  typedef float2 cuComplex;
  cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
  cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
  cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {(float)a.x, (float)a.y}; }
}
