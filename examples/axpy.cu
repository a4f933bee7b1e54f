// y = a * x + y, for any size and any grid.
extern "C" __global__ void axpy(float a, const float *x, float *y, size_t count) {
  const size_t stride = size_t(gridDim.x) * blockDim.x;
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += stride) y[i] += a * x[i];
}
