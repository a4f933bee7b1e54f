// A loop has a version for each way of a branch on the kernel's parameters. Values leave all of them.

// run: versions<<<1, 2>>>(i32[1..11], i32[10; 5], i32 5, i32 1, i32 1, i32[0; 4] -> [75, 80, 5, 5], i32[0; 10] -> [11..21])
// run: versions<<<1, 2>>>(i32[1..11], i32[0], i32 5, i32 0, i32 1, i32[0; 4] -> [25, 30, 5, 5], i32[0; 10] -> [1..11])
// run: versions<<<1, 2>>>(i32[1..11], i32[40; 5], i32 5, i32 1, i32 0, i32[0; 4] -> [129, 132, 2, 2], i32[0] -> [0])
// run: versions<<<1, 2>>>(i32[1..11], i32[0], i32 0, i32 0, i32 0, i32[9; 4] -> [0; 4], i32[0] -> [0])
extern "C" __global__ void versions(const int *terms, const int *bias, int count, int adds, int logs, int *out, int *log) {
  int sum = 0, i = 0;
  for (; i < count; i++) {
    int term = terms[2 * i + threadIdx.x];
    if (adds) term += bias[i];
    if (logs) log[2 * i + threadIdx.x] = term;
    sum += term;
    if (sum > 100) break;
  }
  out[threadIdx.x] = sum;
  out[2 + threadIdx.x] = i;
}
