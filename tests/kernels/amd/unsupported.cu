// targets: gfx942 gfx1100

extern "C" __global__ void prints() {
  printf("hello\n"); // error: `vprintf` is not supported on gfx
}

extern "C" __global__ void assembles(int *p) {
  asm("brev.b32 %0, %0;" : "+r"(*p)); // error: this inline assembly is not supported on gfx
}

extern "C" __global__ void rounds(float *p) {
  p[0] = __fadd_rz(p[0], p[1]); // error: `fadd` is not supported on gfx
}

extern "C" __global__ void hoards(int *p) { // error: has 400000 bytes of shared memory
  __shared__ int all[100000];
  all[p[0]] = 1;
  *p = all[p[1]];
}
