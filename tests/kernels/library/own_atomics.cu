// An atomic on a thread's own memory, which no machine has.

// run: own<<<1, 1>>>(u32[1, 0; 6] -> [1, 13, 0, 9, 7, 20, 4], f32[0] -> [3.5])
extern "C" __global__ void own(unsigned *p, float *f) {
  unsigned words[4] = {10, 10, 0, 10};
  float real = 1;
  unsigned *at = words + p[0] - 1;
  p[5] = atomicAdd(at, 3) + atomicInc(at + 1, 10) + atomicDec(at + 2, 9);
  atomicCAS(at + 3, 11, 5), atomicCAS(at + 3, 10, 7);
  for (int i = 0; i < 4; i++) p[i + 1] = words[i];
  atomicExch(at, 6), atomicMin(at, 4), atomicAdd(&real, 2.5f);
  p[6] = *at, *f = real;
}
