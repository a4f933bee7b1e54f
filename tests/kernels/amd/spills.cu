// More values at once than there are registers.

// run: vector_spills<<<1, 2>>>(u32[0..301] -> [9045050, 9090200, 2..301])
extern "C" __global__ void vector_spills(volatile unsigned *data) {
  unsigned values[300], sum = 0;
#pragma unroll
  for (int i = 0; i < 300; i++) values[i] = data[i + threadIdx.x];
  __syncthreads();
  unsigned one = data[1];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 300; i++) sum += (values[i] + one) * (i + 1);
  data[threadIdx.x] = sum;
}

// run: scalar_spills<<<1, 2>>>(u32[0..150], u32[1, 2] -> [11175, 22350])
extern "C" __global__ void scalar_spills(const unsigned *__restrict__ weights, volatile unsigned *data) {
  unsigned values[150], sum = 0;
#pragma unroll
  for (int i = 0; i < 150; i++) values[i] = weights[i];
#pragma unroll
  for (int i = 0; i < 150; i++) sum += values[i] * data[threadIdx.x];
  data[threadIdx.x] = sum;
}
