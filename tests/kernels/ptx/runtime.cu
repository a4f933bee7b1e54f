// Functions whose instruction is not the first that comes to mind.
// targets: sm_70
// not-amd: the lanes of a wave cannot wait apart
#include <cooperative_groups.h>

// The lanes of a warp may come to a group's barrier apart, which `bar.sync` does not allow.
// run: apart<<<1, 2>>>(i32[0, 0] -> [20, 10])
// no-ptx: bar.sync
extern "C" __global__ void apart(int *p) {
  __shared__ int box[2];
  auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x == 0) {
    box[0] = 10, block.sync(), p[0] = box[1];
  } else {
    box[1] = 20, block.sync(), p[1] = box[0];
  }
}

// ptx: %clock64
extern "C" __global__ void now(long *p) { *p = clock(); }

__device__ __noinline__ bool is_global(const void *p) { return __isGlobal(p); }

// run: constant<<<1, 1>>>(i32[0, 0] -> [1, 1], i32 5)
extern "C" __global__ void constant(int *p, const __grid_constant__ int1 n) {
  p[0] = __isGlobal(&n), p[1] = is_global(&n);
}

// run: scalar_constant<<<1, 1>>>(i32[0, 0] -> [1, 5], i32 5)
extern "C" __global__ void scalar_constant(int *p, const __grid_constant__ int n) {
  p[0] = __isGridConstant(&n);
  p[1] = *(const int *)__cvta_grid_constant_to_generic(__cvta_generic_to_grid_constant(&n));
}
