// The stages of a bitonic sort are unrolled, so that each has a constant stride.
// ptx: 22x bar.sync

// run: sorted<<<1, 32>>>(u32[32..64, 0..32] -> [0..64])
extern "C" __global__ void sorted(unsigned *all) {
  __shared__ unsigned keys[64];
  const unsigned thread = threadIdx.x;
  keys[thread] = all[thread], keys[thread + 32] = all[thread + 32];
  for (unsigned size = 2; size <= 64; size *= 2) {
    for (unsigned stride = size / 2; stride > 0; stride /= 2) {
      __syncthreads();
      const unsigned low = thread / stride * 2 * stride + thread % stride;
      const unsigned first = keys[low], second = keys[low + stride];
      if ((first > second) == ((low & size) == 0)) keys[low] = second, keys[low + stride] = first;
    }
  }
  __syncthreads();
  all[thread] = keys[thread], all[thread + 32] = keys[thread + 32];
}
