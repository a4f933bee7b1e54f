// Where the R600 family keeps a thread's data: in indexed registers, in scratch, and spilled.

// run: small_array<<<1, 4>>>(i32[0, 5, 11, 2] -> [104, 122, 148, 114])
extern "C" __global__ void small_array(int *p) {
  int words[12], at = p[threadIdx.x];
  for (int i = 0; i < 12; i++) words[i] = 4 * i + threadIdx.x;
  words[at] += 100;
  p[threadIdx.x] = words[at] + words[at ? 0 : 1];
}

// run: large_array<<<2, 2>>>(i32[0, 499, 77, 256] -> [0, 1741, 387, 1283])
extern "C" __global__ void large_array(int *p) {
  int thread = 2 * blockIdx.x + threadIdx.x, words[500];
  unsigned char bytes[500];
#pragma unroll 1
  for (int i = 0; i < 500; i++) words[i] = i * (thread + 2), bytes[i] = i + thread;
  p[thread] = words[p[thread]] + bytes[p[thread]];
}

// More values are alive at once than 124 registers of four channels hold.
// run: spills<<<1, 2>>>(u32[0..600], u32[0; 2] -> [35820200, 35999900])
extern "C" __global__ void spills(const volatile unsigned *in, unsigned *out) {
  unsigned values[600], sum = 0;
#pragma unroll
  for (int i = 0; i < 600; i++) values[i] = in[i] + threadIdx.x;
#pragma unroll
  for (int i = 0; i < 600; i++) sum += values[599 - i] * in[i];
  out[threadIdx.x] = sum;
}

// Neighbours store bytes of one word.
// run: bytes<<<1, 7>>>(u8[9; 8] -> [0, 1, 2, 3, 4, 5, 6, 9], u16[9; 8] -> [9, 6, 5, 4, 3, 2, 1, 0])
extern "C" __global__ void bytes(unsigned char *small, unsigned short *larger) {
  small[threadIdx.x] = threadIdx.x;
  larger[7 - threadIdx.x] = threadIdx.x;
}

// run: any_memory<<<1, 3>>>(i32[10, 0, 0] -> [11, 21, 31])
extern "C" __global__ void any_memory(int *p) {
  __shared__ int shared;
  int own = 30, *pointers[] = {p, &shared, &own};
  if (threadIdx.x == 0) shared = 20;
  __syncthreads();
  p[threadIdx.x] = ++*pointers[threadIdx.x];
}
