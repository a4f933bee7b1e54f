// A choice between a local's address and another pointer does not force the local into memory.
// run: clamp<<<1, 3>>>(i32[-5, 3, 12] -> [0, 3, 9])
// run: padded<<<1, 2>>>(f32[1..5], f32[0; 4] -> [7, 8, 1, 2])
// no-ptx: .local
// ptx: 1x ld.global.v2
template <class T> __device__ const T &larger(const T &a, const T &b) {
  if (a < b) return b;
  return a;
}
template <class T> __device__ const T &smaller(const T &a, const T &b) { return b < a ? b : a; }

extern "C" __global__ void clamp(int *p) { p[threadIdx.x] = smaller(larger(p[threadIdx.x], 0), 9); }

extern "C" __global__ void padded(float2 *in, float2 *out) {
  float2 padding = make_float2(7, 8);
  out[threadIdx.x] = threadIdx.x > 0 ? in[int(threadIdx.x) - 1] : padding;
}
