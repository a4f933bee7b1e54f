// targets: sm_80 sm_90
// run: check<<<1, 32>>>()
#include <cuda_fp16.h>

extern "C" __global__ void check() {
  const unsigned all = 0xffffffff;
  int lane = threadIdx.x;
  assert(__shfl_sync(all, lane, 2, 8) == lane / 8 * 8 + 2);
  assert(__shfl_up_sync(all, lane + 0.5f, 3, 16) == (lane % 16 < 3 ? lane : lane - 3) + 0.5f);
  assert(__shfl_down_sync(all, lane + 0.1, 1) == (lane == 31 ? lane : lane + 1) + 0.1);
  assert(__shfl_xor_sync(all, (long long)lane << 40 | 1, 1) == ((long long)(lane ^ 1) << 40 | 1));
  assert(__shfl_xor_sync(all, make_half2(lane, -1), 4) == make_half2(lane ^ 4, -1));
  assert(__match_any_sync(all, lane / 16 * 1.5) == (lane < 16 ? 0xffff : 0xffff0000));
  int all_match;
  assert(__match_all_sync(all, 7, &all_match) == all && all_match);
  assert(__reduce_min_sync(all, lane - 1) == -1 && __reduce_max_sync(all, lane - 1u) == all);
  __syncwarp();
}
