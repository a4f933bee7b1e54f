// Programs reach plain arrays as vectors, which only works because compilers align an array beyond its type.

__shared__ char odd;
__device__ char odd_global = 1;
__device__ float table[4] = {1, 2, 3, 4};

__device__ __noinline__ float sum(const float *p) {
  float4 all = *(const float4 *)p;
  return all.x + all.y + all.z + all.w;
}

// run: arrays<<<1, 1>>>(f32[0; 4] -> [10, 20, 30, 2])
// ptx: .shared .align 16
// ptx: .global .align 16
// ptx: .local .align 16
extern "C" __global__ void arrays(float *out) {
  *(volatile char *)&odd = *(volatile char *)&odd_global;
  __shared__ float tile[4];
  float own[4];
  for (int i = 0; i < 4; i++) tile[i] = 2 * table[i], own[i] = 3 * table[i];
  out[0] = sum(table), out[1] = sum(tile), out[2] = sum(own), out[3] = odd + odd_global;
}
