// Pointers that swap each iteration are still known to be shared.
// run: ping_pong<<<1, 4>>>(i32[1, 2, 3, 4] -> [20, 24, 20, 16], i32 3)
// no-ptx: cvta
extern "C" __global__ void ping_pong(int *data, int rounds) {
  __shared__ int buffers[2][4];
  int *from = buffers[0], *to = buffers[1];
  from[threadIdx.x] = data[threadIdx.x];
  for (int round = 0; round < rounds; round++) {
    __syncthreads();
    to[threadIdx.x] = from[threadIdx.x] + from[(threadIdx.x + 1) % 4];
    int *kept = from;
    from = to;
    to = kept;
  }
  data[threadIdx.x] = from[threadIdx.x];
}
