// targets: gfx942 gfx1100

extern "C" __global__ void prints(const char *format) {
  printf(format, 1); // error: `printf` with a format that is not constant is not supported on gfx
}

extern "C" __global__ void assembles(int *p) {
  asm("brev.b32 %0, %0;" : "+r"(*p)); // error: this inline assembly is not supported on gfx
}

extern "C" __global__ void hoards(int *p) { // error: has 400000 bytes of shared memory
  __shared__ int all[100000];
  all[p[0]] = 1;
  *p = all[p[1]];
}
