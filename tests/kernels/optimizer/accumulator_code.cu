// One load before the loop and one store after it, and no branch around a value that is read twice.

// run: largest<<<1, 1>>>(i32[3, 9, -2, 4], i32 4, i32[5, 0] -> [19, 9])
// ptx: 2x ld.global
// ptx: 2x st.global
// ptx: max.s32
extern "C" __global__ void largest(const int *__restrict__ terms, int count, int *__restrict__ out) {
  int most = 0;
#pragma unroll 1
  for (int i = 0; i < count; i++) {
    out[0] += terms[i];
    if (terms[i] > most) most = terms[i];
  }
  out[1] = most;
}
