// Groups whose shape is known only when the kernel runs.
// targets: sm_70 sm_90
// run: partitions<<<1, 64>>>()
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

// The first thread of the group gets the sum.
__device__ int total(cg::thread_group group, int *room, int value) {
  const int rank = group.thread_rank();
  for (int half = group.size() / 2; half > 0; half /= 2) {
    room[rank] = value;
    group.sync();
    if (rank < half) value += room[rank + half];
    group.sync();
  }
  return value;
}

extern "C" __global__ void partitions() {
  __shared__ int room[64];
  const int me = threadIdx.x, lane = me % 32;
  auto block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  const int of_block = total(block, room, me), of_warp = total(warp, room + me - lane, lane);
  cg::thread_group eight = cg::tiled_partition(block, 8), four = cg::tiled_partition(eight, 4);
  const int of_four = total(four, room + me / 4 * 4, me);
  assert((me || of_block == 2016) && (lane || of_warp == 496) && (me % 4 || of_four == 4 * me + 6));

  auto thirds = cg::labeled_partition(warp, lane % 3), sides = cg::binary_partition(warp, lane < 10);
  assert(thirds.size() == (lane % 3 == 2 ? 10 : 11) && thirds.thread_rank() == lane / 3);
  assert(sides.size() == (lane < 10 ? 10 : 22) && sides.shfl(lane, 0) == (lane < 10 ? 0 : 10));
  auto runs = cg::tiled_partition(thirds, 4);
  assert(runs.thread_rank() == lane / 3 % 4 && runs.size() == (lane < 24 ? 4 : thirds.size() - 8));

  int agree;
  assert(sides.match_all(lane < 10, agree) == (1u << sides.size()) - 1 && agree);
  assert(warp.match_all(lane, agree) == 0 && !agree);
}
