// Some processors do both of these through shared memory of the back end's own, in two steps.
// run: both<<<1, 4>>>(i32[0; 4] -> [4, 3, 6, 5])
extern "C" __global__ void both(int *out) {
  int t = threadIdx.x;
  out[t] = __syncthreads_count(t > 0) + __shfl_xor_sync(15, t, 1);
}
