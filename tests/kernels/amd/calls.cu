// Recursion and function pointers.

__device__ bool is_odd(unsigned n);
__device__ bool is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
__device__ bool is_odd(unsigned n) { return n != 0 && is_even(n - 1); }

__device__ long long sum_of_subsets(int from, int end, long long *chosen) {
  long long total = *chosen;
  for (int next = from; next < end; next++) {
    long long more = *chosen + next;
    total += sum_of_subsets(next + 1, end, &more);
  }
  return total;
}

__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*steps[])(int) = {twice, negated};

// Threads return at different times, and must all be back for the shuffle.
// run: recurse<<<1, 4>>>(i32[0, 1, 4, 5] -> [0, 1, 0, 1], i64[0; 4] -> [0, 0, 48, 160], i32[0; 4] -> [0, -1, 8, -5])
extern "C" __global__ void recurse(int *numbers, long long *sums, int *stepped) {
  int n = numbers[threadIdx.x];
  long long none = 0;
  numbers[threadIdx.x] = __shfl_xor_sync(0xf, (int)is_even(n), 1);
  sums[threadIdx.x] = sum_of_subsets(0, n, &none);
  stepped[threadIdx.x] = steps[n & 1](n);
}
