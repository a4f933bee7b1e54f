// Calls that stay calls.

#define TEN(x) x##0, x##1, x##2, x##3, x##4, x##5, x##6, x##7, x##8, x##9
#define SUM(x) x##0 + x##1 + x##2 + x##3 + x##4 + x##5 + x##6 + x##7 + x##8 + x##9

__device__ __noinline__ long many(TEN(long a), TEN(long b), bool negates, char last) {
  long sum = SUM(a) + 2 * (SUM(b)) + last;
  return negates ? -sum : sum;
}

// run: on_the_stack<<<1, 2>>>(i64[1, 0x100000000] -> [-37, 128849018887])
extern "C" __global__ void on_the_stack(long *p) {
  long v = p[threadIdx.x];
  p[threadIdx.x] = many(v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, threadIdx.x == 0, 7);
}

__shared__ int table[64];
extern __shared__ int extra[];

__device__ __noinline__ int where() {
  return table[63 - threadIdx.x - 4 * threadIdx.y] + extra[0] + 1000 * blockIdx.y + 100 * blockDim.x + gridDim.y;
}
__device__ __noinline__ int by_way_of() { return where() + 10000; }

// Functions see the launch and shared memory.
// run: launch<<<(1, 2), (4, 2), 4>>>(i32[0; 16] -> [10407..10415, 11407..11415])
extern "C" __global__ void launch(int *p) {
  __shared__ int own[8];
  int index = threadIdx.x + 4 * threadIdx.y;
  own[index] = index;
  extra[0] = 5;
  __syncthreads();
  table[63 - (7 - index)] = own[7 - index];
  __syncthreads();
  p[8 * blockIdx.y + index] = by_way_of();
}

// More values live across each call than the callee preserves, in both kinds of register.
__device__ __noinline__ int crowded(const int *uniform, int depth) {
  if (depth == 0) return 0;
  int kept[70];
#pragma unroll
  for (int i = 0; i < 70; i++) kept[i] = ((const volatile int *)uniform)[i % 2] * (i + depth);
  int sum = crowded(uniform, depth - 1);
#pragma unroll
  for (int i = 0; i < 70; i++) sum += kept[i] ^ depth;
  return sum;
}

// run: across<<<1, 3>>>(i32[0, 0], i32[0, 1, 3] -> [0, 70, 420])
extern "C" __global__ void across(const int *zeros, int *p) { p[threadIdx.x] = crowded(zeros, p[threadIdx.x]); }

__device__ __noinline__ int aligned(int index) {
  alignas(128) volatile int own[4] = {1, 2, 3, 4};
  return own[index] + (int)((size_t)own % 128);
}
__device__ __noinline__ int off_by_a_frame(int index) {
  volatile int own[5] = {index};
  return aligned(own[0]);
}

// run: alignment<<<1, 2>>>(i32[3, 0] -> [4, 1])
extern "C" __global__ void alignment(int *p) { p[threadIdx.x] = off_by_a_frame(p[threadIdx.x]); }

// Lanes return at different places, and all come back.
__device__ __noinline__ int first_divisor(int n) {
  for (int d = 2; d < n; d++)
    if (n % d == 0) return d;
  return -n;
}

// run: parting<<<1, 4>>>(i32[9, 7, 25, 4] -> [3, -7, 5, 2])
extern "C" __global__ void parting(int *p) { p[threadIdx.x] = first_divisor(p[threadIdx.x]); }
