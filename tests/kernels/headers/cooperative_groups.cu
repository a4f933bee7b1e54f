// The built-in `cooperative_groups.h`.
// targets: sm_70 sm_90
// run: groups<<<2, (16, 4)>>>()
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

struct Odd { short a; char b[3]; };
__device__ int total(cg::thread_block_tile<8> tile, int value) { return cg::reduce(tile, value, cg::plus<int>()); }

extern "C" __global__ void groups() {
  cg::thread_block block = cg::this_thread_block();
  const int me = block.thread_rank();
  assert(me == threadIdx.y * 16 + threadIdx.x && block.size() == 64 && cg::this_grid().thread_rank() == 64 * blockIdx.x + me);
  __shared__ int ranks[64];
  ranks[me] = me;
  cg::sync(block);
  assert(ranks[63 - me] == 63 - me);

  auto warp = cg::tiled_partition<32>(block);
  auto tile = cg::tiled_partition<8>(warp);
  const int rank = tile.thread_rank(), first = me - rank;
  assert(rank == me % 8 && warp.meta_group_rank() == me / 32 && tile.meta_group_rank() == me % 32 / 8 && tile.meta_group_size() == 4);
  assert(tile.shfl(me, 3) == first + 3 && tile.shfl_xor(me * 1.0, 1) == (me ^ 1) && tile.shfl(Odd{1, {0, 0, char(me)}}, 9).b[2] == first + 1);
  assert(tile.shfl_up(me, 2) == (rank < 2 ? me : me - 2) && tile.shfl_down(me, 2) == (rank > 5 ? me : me + 2));
  assert(tile.ballot(me % 2) == 0xaa && tile.any(me == 9) == (first == 8) && !tile.all(rank) && tile.match_any(rank / 4) == 15u << (rank & 4));
  assert(total(tile, me) == 8 * first + 28 && cg::reduce(warp, me, cg::greater<int>()) == (me | 31));
  assert(cg::inclusive_scan(tile, 2) == 2 * rank + 2 && cg::exclusive_scan(warp, 1.f) == me % 32);

  if (me % 32 % 3 == 0) {
    auto active = cg::coalesced_threads();
    const int place = me % 32 / 3;
    assert(active.size() == 11 && active.thread_rank() == place && active.shfl(me, 2) == me / 32 * 32 + 6);
    assert(active.ballot(place < 2) == 3 && cg::reduce(active, place, cg::plus<int>()) == 55);
  }
}
