// Outputs share registers with their tied inputs, also when those swap places or are still needed.
// run: rotate<<<1, 1>>>(i32[1, 10, 0] -> [14, 6, 16], i32 3)
extern "C" __global__ void rotate(int *p, int rounds) {
  int a = p[0], b = p[1], kept = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; round++) {
    int x = b, y = a;
    asm("add.s32 %0, %0, 1; add.s32 %1, %1, 2;" : "+r"(x), "+r"(y));
    kept += a;
    a = x;
    b = y;
  }
  p[0] = a;
  p[1] = b;
  p[2] = kept;
}
// not-amd: it needs inline PTX
