// On AMD's GPUs, `__ldg` sees what the kernel has written.
// targets: gfx600 gfx942 gfx1100 cypress amdil

// run: doubles<<<1, 128>>>(i32[0, 0] -> [8, 15], i32 4)
extern "C" __global__ void doubles(int *p, int rounds) {
  int total = 0;
  for (int round = 0; round < rounds; round++) {
    if (threadIdx.x == 0) p[0] = total + 1;
    __syncthreads();
    total += __ldg(p);
    __syncthreads();
  }
  if (threadIdx.x == 127) p[1] = total;
}
