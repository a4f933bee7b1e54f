// RDNA3 goes astray if the two low bits of a scratch address carry, and the simulator faults if they do.
// targets: gfx1100 gfx1151

__device__ __noinline__ int neighbours(int i) {
  volatile char bytes[16];
  for (int at = 0; at < 16; at++) bytes[at] = at;
  return bytes[i + 1] + bytes[i + 2] + bytes[i + 3];
}

// run: carries<<<1, 4>>>(i32[0; 4] -> [6, 9, 12, 15])
extern "C" __global__ void carries(int *p) { p[threadIdx.x] = neighbours(threadIdx.x); }
