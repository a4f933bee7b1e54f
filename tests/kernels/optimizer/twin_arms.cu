// Arms that make the same accesses become one.

// run: leaky<<<1, 3>>>(i32[4, -8, 0], i32[1, 2, 3], i32[0; 6] -> [4, 0, 3, 5, -8, 0])
// ptx: 2x ld.global
// ptx: 2x st.global
// no-ptx: bra
extern "C" __global__ void leaky(const int *values, const int *weights, int *out) {
  const int t = threadIdx.x;
  int kept = values[t];
  if (kept > 0) {
    out[t] = kept * weights[t];
    kept++;
  } else {
    out[t] = kept / 4 + weights[t];
  }
  out[3 + t] = kept;
}
