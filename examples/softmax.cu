// The softmax of each row of a matrix, one warp to a row.

template <class Combine> __device__ float across_warp(float value, Combine combine) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(0xffffffff, value, distance));
  return value;
}

extern "C" __global__ void softmax(const float *__restrict__ scores, float *__restrict__ shares, int columns) {
  scores += blockIdx.x * columns;
  shares += blockIdx.x * columns;

  float highest = scores[0];
  for (int i = threadIdx.x; i < columns; i += warpSize) highest = fmaxf(highest, scores[i]);
  highest = across_warp(highest, [](float a, float b) { return fmaxf(a, b); });

  float total = 0;
  for (int i = threadIdx.x; i < columns; i += warpSize) total += expf(scores[i] - highest);
  total = across_warp(total, [](float a, float b) { return a + b; });

  for (int i = threadIdx.x; i < columns; i += warpSize) shares[i] = expf(scores[i] - highest) / total;
  if (threadIdx.x == 0) printf("row %d: the largest share is %.4f\n", blockIdx.x, 1 / total);
}
