// PCIe carries no atomic but sums, exchanges and compare-and-swap, so the rest are loops when the host may see them.
// targets: gfx600 gfx1100
// options: --emit asm

// ptx: global_atomic_cmpswap
// ptx: global_atomic_add
// no-ptx: global_atomic_or
// no-ptx: global_atomic_max
extern "C" __global__ void shared_with_host(int *p) {
  atomicOr_system(p, 1 << threadIdx.x), atomicMax_system(p + 1, threadIdx.x), atomicAdd_system(p + 2, 2);
}
