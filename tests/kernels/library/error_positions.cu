// What a target lacks is reported at the user's call, not inside the library.
// targets: sm_10
extern "C" __global__ void count(int *total) {
  atomicAdd(total, 1); // error: not supported on sm_10
}
// not-amd: it needs sm_10
