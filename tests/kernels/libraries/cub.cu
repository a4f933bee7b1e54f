// CUB's block and warp scans, sorts and reductions.
// needs: cub/block/block_scan.cuh
// targets: sm_90
// not-amd: inline PTX
// options: -default-device
// run: collectives<<<1, 64>>>(i32 1)
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

// Each collective has storage of its own for each warp, of which a whole block uses the first.
template <class Collective> __device__ Collective make(int warp = 0) {
  __shared__ typename Collective::TempStorage storage[2];
  return Collective(storage[warp]);
}

extern "C" __global__ void collectives(int one) {
  const int me = threadIdx.x, lane = me % 32, warp = me / 32;
  auto less = [](auto a, auto b) { return a < b; };
  int before, so_far;
  make<cub::BlockScan<int, 64>>().ExclusiveSum(one, before);
  make<cub::WarpScan<int>>(warp).InclusiveSum(one, so_far);
  assert(before == me && so_far == lane + 1);

  float sum = make<cub::BlockReduce<float, 64>>().Sum(float(me));
  double greatest = make<cub::WarpReduce<double>>(warp).Reduce(double(me), cuda::maximum<>{});
  assert((me != 0 || sum == 2016) && (lane != 0 || greatest == me + 31));

  int keys[2] = {127 - 2 * me, 126 - 2 * me}, few[1] = {-lane};
  float reals[2] = {-1.f * me, 1.f + me};
  make<cub::BlockRadixSort<int, 64, 2>>().Sort(keys);
  make<cub::BlockMergeSort<float, 64, 2>>().Sort(reals, less);
  make<cub::WarpMergeSort<int, 1>>(warp).Sort(few, less);
  assert(keys[0] == 2 * me && keys[1] == 2 * me + 1 && reals[0] == 2 * me - 63 && few[0] == lane - 31);
}
