// The atomics look like a lock to the simulator, which lets the other lanes go ahead. They must wait at the shuffle.
// run: nested<<<1, 4>>>(u32[0; 4] -> [3, 3, 3, 3])
extern "C" __global__ void nested(unsigned *out) {
  unsigned t = threadIdx.x, votes = 0;
  if (t < 2) {
#pragma unroll 1
    for (int i = 0; i < 300; i++) votes += atomicAnd(out + t, 1);
    votes += __ballot_sync(3, 1);
  }
  out[t] = __shfl_sync(15, votes, 0);
}
