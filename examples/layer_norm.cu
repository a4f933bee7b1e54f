// Layer normalisation of half-precision rows, one block of 128 threads to a row.
#include <cuda_fp16.h>

constexpr int THREADS = 128;

struct Moments {
  float sum = 0, squares = 0;
  __device__ Moments &operator+=(const Moments &other) {
    sum += other.sum;
    squares += other.squares;
    return *this;
  }
};

extern "C" __global__ void __launch_bounds__(THREADS) layer_norm(__half2 *rows, const __half2 *gain, int pairs) {
  __shared__ float2 by_warp[THREADS / 32];
  __half2 *row = rows + size_t(blockIdx.x) * pairs;

  Moments own;
  for (int i = threadIdx.x; i < pairs; i += THREADS) {
    const float2 x = __half22float2(row[i]);
    own += {x.x + x.y, x.x * x.x + x.y * x.y};
  }
  for (int distance = 16; distance > 0; distance /= 2)
    own += {__shfl_down_sync(~0u, own.sum, distance), __shfl_down_sync(~0u, own.squares, distance)};
  if (threadIdx.x % 32 == 0) by_warp[threadIdx.x / 32] = make_float2(own.sum, own.squares);
  __syncthreads();

  Moments all;
  for (const float2 &part : by_warp) all += {part.x, part.y};
  const float mean = all.sum / (2 * pairs), scale = rsqrtf(all.squares / (2 * pairs) - mean * mean + 1e-5f);
  for (int i = threadIdx.x; i < pairs; i += THREADS) {
    const float2 x = __half22float2(row[i]);
    row[i] = __floats2half2_rn((x.x - mean) * scale, (x.y - mean) * scale) * gain[i];
  }
}
