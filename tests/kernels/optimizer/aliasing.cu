// A store through one pointer must be seen through another that may be the same.
// run: overlapping<<<1, 1>>>(i32[1, 2, 3, 4] -> [1, 1, 1, 1], i32 1)
// run: bytes_of_a_word<<<1, 1>>>(u32[0x11223344, 0] -> [0x1122ff44, 0xcc00], i32 1)
// run: across_a_barrier<<<1, 2>>>(i32[0; 2] -> [11, 11])
// run: one_dynamic_memory<<<1, 1, 4>>>(i32[0] -> [2])
// run: guarded_load<<<1, 1>>>(i32[5, 0] -> [5, 0], i32 1000000, i32 0)
extern "C" __global__ void overlapping(int *p, int distance) {
  int *q = p + distance;
  for (int i = 0; i < 3; i++) q[i] = p[i];
}

extern "C" __global__ void bytes_of_a_word(unsigned *p, int at) {
  const unsigned before = p[0];
  reinterpret_cast<unsigned char *>(p)[at] = 0xff;
  p[1] = p[0] - before;
}

extern "C" __global__ void across_a_barrier(int *out) {
  __shared__ int cell;
  if (threadIdx.x == 0) cell = 1;
  __syncthreads();
  const int before = cell;
  __syncthreads();
  if (threadIdx.x == 1) cell = 10;
  __syncthreads();
  out[threadIdx.x] = before + cell;
}

extern __shared__ int first_name[], second_name[];
extern "C" __global__ void one_dynamic_memory(int *out) {
  first_name[0] = 1;
  second_name[0] = 2;
  *out = first_name[0];
}

extern "C" __global__ void guarded_load(int *p, int far, int is_valid) {
  int sum = 0;
#pragma unroll 1
  for (int i = 0; i < p[0]; i++)
    if (is_valid) sum += p[far];
  p[1] = sum;
}
