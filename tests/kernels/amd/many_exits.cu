// So many lane masks live through so many blocks that their lifetimes are estimated.
// targets: gfx600 gfx1100

// run: many_exits<<<1, 8>>>(u32 3, u32[0..400], u32[0; 8] -> [0, 2296524441, 182234922, 1034567799, 4161604012, 112477075, 1312512024, 1540723055])
#define STEP(i) a = a * 5 + (i); if (a % 1021 == (i)) { a += round + table[i]; break; }
#define STEP_4(i) STEP(i) STEP(i + 1) STEP(i + 2) STEP(i + 3)
#define STEP_20(i) STEP_4(i) STEP_4(i + 4) STEP_4(i + 8) STEP_4(i + 12) STEP_4(i + 16)
#define STEP_100(i) STEP_20(i) STEP_20(i + 20) STEP_20(i + 40) STEP_20(i + 60) STEP_20(i + 80)

extern "C" __global__ void many_exits(unsigned rounds, volatile unsigned *table, unsigned *out) {
  unsigned a = threadIdx.x;
  for (unsigned round = 0; round < rounds; round++) {
    STEP_100(0) STEP_100(100) STEP_100(200) STEP_100(300)
  }
  out[threadIdx.x] = a;
}
