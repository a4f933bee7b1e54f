// `thrust::complex`, in the form that CuPy ships for run-time compilation.
// needs: cupy/complex.cuh
// targets: sm_90
// options: -default-device
// run: numbers<<<1, 1>>>(f64 3)
#include <cupy/complex.cuh>

extern "C" __global__ void numbers(double three) {
  thrust::complex<double> z(three, 4);
  thrust::complex<float> narrow(z);
  assert(abs(z) == 5 && z * conj(z) == 25.0 && abs(sqrt(z) - thrust::complex<double>(2, 1)) < 1e-15);
  assert(abs(exp(log(narrow)) - narrow) < 1e-5f && abs(narrow / narrow - 1.f) < 1e-6f);
}
