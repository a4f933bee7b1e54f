// The loop, and the branch inside it, are each over 128 KiB of code.
// targets: gfx600 gfx1100

#define FOUR(x) x x x x
#define STEP v = (v ^ 0x12345678) + 0x01010101; v = (v << 5 | v >> 27) ^ 0x7654321f;

constexpr unsigned expected(unsigned v) {
  for (int i = 0; i < 2 * 8192; i++) { STEP }
  return v;
}

// run: far<<<1, 2>>>(u32[0, 5] -> [0, 1], i32 2)
extern "C" __global__ void far(unsigned *p, int rounds) {
  constexpr unsigned wanted = expected(5);
  unsigned v = p[threadIdx.x];
#pragma unroll 1
  for (int round = 0; round < rounds; round++)
    if (threadIdx.x == 1) { FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(STEP STEP)))))) }
  p[threadIdx.x] = v == wanted;
}
