// Accesses stay on their own side of a pause, a breakpoint and a read of the clock.
// targets: gfx1100 sm_90
// ptx: 3x ld.global.s16
// ptx: 3x st.global.u8

// run: waits<<<1, 128>>>(i32[0, 0] -> [1, 5])
extern "C" __global__ void waits(int *p) {
  if (threadIdx.x == 0) {
    while (p[0] == 0) __nanosleep(20);
    p[1] = 5;
  } else if (threadIdx.x == 127) {
    __nanosleep(1000);
    p[0] = 1;
  }
}

extern "C" __global__ void timed(const short *p, long long *out) {
  const short cold = *p;
  const long long start = clock64();
  const short warm = *p;
  const long long middle = clock64();
  const short again = *p;
  out[0] = middle - start;
  out[1] = (short)(cold ^ warm ^ again);
}

extern "C" __global__ void progress(char *stage) {
  *stage = 1;
  __nanosleep(1000);
  *stage = 2;
  __brkpt();
  *stage = 3;
}
