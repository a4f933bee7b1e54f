// c = a * b for square matrices whose side is a multiple of 128. Each of 256 threads keeps an 8 x 8 tile in registers.
constexpr int SIDE = 128, STEP = 8, OWN = 8;

extern "C" __global__ void __launch_bounds__(256)
matmul(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int n) {
  __shared__ float4 a_tile[STEP][SIDE / 4], b_tile[STEP][SIDE / 4];
  const int thread = threadIdx.x, row = thread / 16 * OWN, column = thread % 16 * OWN;
  a += (blockIdx.y * SIDE + thread / 2) * n + thread % 2 * 4;
  b += thread / 32 * n + blockIdx.x * SIDE + thread % 32 * 4;
  float sums[OWN][OWN] = {};

  for (int start = 0; start < n; start += STEP, a += STEP, b += STEP * n) {
    for (int k = 0; k < 4; k++) reinterpret_cast<float *>(a_tile[thread % 2 * 4 + k])[thread / 2] = a[k];
    b_tile[thread / 32][thread % 32] = *reinterpret_cast<const float4 *>(b);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < STEP; k++) {
      const float *left = reinterpret_cast<float *>(a_tile[k]) + row;
      const float *right = reinterpret_cast<float *>(b_tile[k]) + column;
      for (int i = 0; i < OWN; i++)
        for (int j = 0; j < OWN; j++) sums[i][j] += left[i] * right[j];
    }
    __syncthreads();
  }

  c += (blockIdx.y * SIDE + row) * n + blockIdx.x * SIDE + column;
  for (int i = 0; i < OWN; i++)
    for (int j = 0; j < OWN; j++) c[i * n + j] = sums[i][j];
}
