// Every remainder, and bounds at the very ends of their types.
// run: up<<<1, 10>>>(i32 0, i32[0; 10] -> [0, 1, 3, 6, 10, 15, 21, 28, 36, 45])
// run: up<<<1, 10>>>(i32 2147483638, i32[0; 10] -> [0, 1, 3, 6, 10, 15, 21, 28, 36, 45])
// run: up<<<1, 10>>>(i32 -2147483648, i32[0; 10] -> [0, 1, 3, 6, 10, 15, 21, 28, 36, 45])
// run: down<<<1, 10>>>(u32 0, u32[0; 10] -> [0, 1, 3, 6, 10, 15, 21, 28, 36, 45])
// run: down<<<1, 10>>>(u32 4294967286, u32[0; 10] -> [0, 1, 3, 6, 10, 15, 21, 28, 36, 45])
// run: strided<<<1, 1>>>(u32 7, u32 100, u32[0] -> [15])
// run: strided<<<1, 1>>>(u32 0x60000000, u32 0x90000000, u32[0] -> [2])
extern "C" __global__ void up(int first, int *out) {
  const int end = first + int(threadIdx.x);
  for (int i = first; i < end; i++) out[threadIdx.x] += i - first + 1;
}

extern "C" __global__ void down(unsigned last, unsigned *out) {
  for (unsigned i = last + threadIdx.x; i > last; i--) out[threadIdx.x] += i - last;
}

extern "C" __global__ void strided(unsigned step, unsigned end, unsigned *out) {
  for (unsigned i = 0; i < end; i += step) ++*out;
}
