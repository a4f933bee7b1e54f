// A choice between a local's address and another pointer does not force the local into memory.
// run: clamp<<<1, 3>>>(i32[-5, 3, 12] -> [0, 3, 9])
// run: padded<<<1, 2>>>(f32[1..5], f32[0; 8] -> [6..10, 1..5])
// no-ptx: .local
// ptx: 1x ld.global.v4
template <class T> __device__ const T &larger(const T &a, const T &b) {
  if (a < b) return b;
  return a;
}
template <class T> __device__ const T &smaller(const T &a, const T &b) { return b < a ? b : a; }

extern "C" __global__ void clamp(int *p) { p[threadIdx.x] = smaller(larger(p[threadIdx.x], 0), 9); }

extern "C" __global__ void padded(float4 *in, float4 *out) {
  float4 padding = make_float4(6, 7, 8, 9);
  out[threadIdx.x] = threadIdx.x > 0 ? in[int(threadIdx.x) - 1] : padding;
}
