// PyTorch's extensions remove the operators and conversions of the 16-bit floats, and bring their own.
// options: -D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__ -D__CUDA_NO_BFLOAT16_CONVERSIONS__ -D__CUDA_NO_HALF2_OPERATORS__
#undef __CUDA_NO_HALF2_OPERATORS__
#include <cuda_fp8.h>

struct Wrapper {
  __half bits;
  __device__ Wrapper(__half bits) : bits(bits) {}
};

__device__ int operator+(Wrapper, Wrapper) { return 7; }
__device__ int kind(Wrapper) { return 1; }
__device__ int kind(float) { return 2; }

static_assert(!__is_constructible(__half, float) && !__is_constructible(float, __nv_bfloat16));

// run: own<<<1, 1>>>(i32[0; 5] -> [7, 1, 4, 4, 3])
extern "C" __global__ void own(int *out) {
  __half two = __float2half(2);
  out[0] = two + two;
  out[1] = kind(two);
  out[2] = __low2float(__half2half2(two) * __half2half2(two));
  out[3] = __bfloat162float(__float2bfloat16(2) + __float2bfloat16(2));
  out[4] = int(__nv_fp8_e4m3(3.5f));
}
