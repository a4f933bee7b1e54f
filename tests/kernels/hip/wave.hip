#include <hip/hip_runtime.h>

// Each wave sums its lanes, so the blocks' totals are the same whatever the wave's size.
// run: total<<<1, 128>>>(i64[0] -> [8128], i32[0] -> [43])
extern "C" __global__ void total(unsigned long *sum, int *multiples) {
  long value = hipThreadIdx_x;
  for (int distance = warpSize / 2; distance > 0; distance /= 2) value += __shfl_down(value, distance);
  unsigned long long votes = __ballot(threadIdx.x % 3 == 0);
  if (__lane_id() == 0) {
    atomicAdd(sum, (unsigned long)value);
    atomicAdd(multiples, __popcll(votes));
  }
}

// run: lanes<<<1, 64>>>()
extern "C" __global__ void lanes() {
  int lane = threadIdx.x % warpSize, first = threadIdx.x - lane;
  assert(__lane_id() == lane && __popcll(__activemask()) == warpSize);
  assert(__popcll(__lanemask_gt()) == warpSize - 1 - lane);
  assert(__shfl(threadIdx.x, warpSize - 1) == first + warpSize - 1);
  assert(__shfl_xor(0.5 * lane, warpSize / 2) == 0.5 * (lane ^ warpSize / 2));
  assert(__shfl_up_sync(~0ull, lane, 1, 8) == (lane % 8 ? lane - 1 : lane));
  assert(__any(lane == warpSize - 1) && !__all(lane < warpSize - 1));
  assert(__popcll(__match_any(lane / 4)) == 4 && __reduce_max_sync(~0ull, lane) == warpSize - 1);
}

#ifdef __AMDGCN__
static_assert(__AMDGCN_WAVEFRONT_SIZE__ == warpSize, "");
#endif
#if !defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
#error this is HIP
#endif
