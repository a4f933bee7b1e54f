// Every thread sees a `__grid_constant__` at one address, whatever its type.
// targets: sm_90 gfx600 gfx942 gfx1100

template <class T> __device__ T through_first_thread(const T &own) {
  __shared__ const T *first;
  if (threadIdx.x == 0) first = &own;
  __syncthreads();
  return first == &own ? *first : T();
}

// run: scalars<<<1, 2>>>(u8 1, i16 -3, f64 4, i32[0; 2] -> [2, 2])
extern "C" __global__ void scalars(const __grid_constant__ bool flag, const __grid_constant__ short small,
                                   const __grid_constant__ double wide, int *const __grid_constant__ out) {
  int sum = through_first_thread(flag) + through_first_thread(small) + through_first_thread(wide);
  through_first_thread(out)[threadIdx.x] = sum;
}
