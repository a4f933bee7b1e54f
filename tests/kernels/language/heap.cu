// Far more is allocated than the heap holds, so blocks must be reused; no two live ones may overlap.
// run: churn<<<2, 8>>>(i32[9; 16] -> [0; 16])
extern "C" __global__ void churn(int *wrong) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x, faults = malloc(1ull << 40) != nullptr;
  for (int round = 0; round < 40; round++) {
    int count = 1 << (10 + (round + thread) % 6);
    int *block = (int *)malloc(4 * count);
    faults += (size_t)block % 16 != 0;
    block[0] = block[count - 1] = thread;
    __syncthreads();
    faults += block[0] != thread || block[count - 1] != thread;
    free(block);
  }
  free(nullptr);
  wrong[thread] = faults;
}
