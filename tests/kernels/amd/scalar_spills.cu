// More uniform values than the VGPRs that hold spilled SGPRs have lanes.
// targets: gfx600 gfx942 gfx1100
// options: --maxrregcount=24

constexpr int COUNT = 700;

__device__ __noinline__ unsigned twice(unsigned x) { return 2 * x; }

// Lane 0 is off where the values are stored and loaded, and keeps a value of its own meanwhile.
template <bool calls> __device__ void weigh(const unsigned *__restrict__ weights, volatile unsigned *data) {
  unsigned values[COUNT], sum = data[threadIdx.x];
  if (threadIdx.x > 0) {
#pragma unroll
    for (int i = 0; i < COUNT; i++) values[i] = weights[i];
    __syncwarp(6);
    const unsigned factor = calls ? twice(sum) : 2 * sum;
#pragma unroll
    for (int i = 0; i < COUNT; i++) sum += values[i] * (factor * i + data[3]);
  }
  data[threadIdx.x] = sum;
}

// run: alone<<<1, 3>>>(u32[0..700], u32[7, 1, 2, 5] -> [7, 229400151, 457577052, 5])
extern "C" __global__ void alone(const unsigned *__restrict__ weights, volatile unsigned *data) {
  weigh<false>(weights, data);
}

// run: across_call<<<1, 3>>>(u32[0..700], u32[7, 1, 2, 5] -> [7, 229400151, 457577052, 5])
extern "C" __global__ void across_call(const unsigned *__restrict__ weights, volatile unsigned *data) {
  weigh<true>(weights, data);
}
