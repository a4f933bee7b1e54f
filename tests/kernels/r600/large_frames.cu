// A stack of 32 such frames would be more than a thread's private memory.
// run: deep<<<1, 2>>>(i32[1, 3] -> [2, 12])
__device__ __noinline__ int descend(int depth, const int *above) {
  int words[200];
  for (int i = 0; i < 200; i++) words[i] = 2 * i;
  return depth == 0 ? 0 : descend(depth - 1, words) + words[depth] + above[0];
}

extern "C" __global__ void deep(int *p) {
  int zero = 0;
  p[threadIdx.x] = descend(p[threadIdx.x], &zero);
}
