// What a loop's test reads is not read again: neither by the body, nor in later iterations if nothing changes it.
// ptx: 7x add.f32
// ptx: 2x ld.global.u8

// run: rows<<<1, 2>>>(i32[0, 6, 7], f32[1..8], f32[0, 0] -> [43, 15])
extern "C" __global__ void rows(const int *starts, const float *values, float *out) {
  float sum = 0;
  for (int at = starts[threadIdx.x]; at < starts[threadIdx.x + 1]; at++) sum += values[at];
  out[threadIdx.x] = sum + sum + 1;
}

// run: digits<<<1, 1>>>(u8[4, 2, 7, 0], i32[0] -> [427])
extern "C" __global__ void digits(const unsigned char *text, int *out) {
  int number = 0;
  for (; *text; text++) number = 10 * number + *text;
  *out = number;
}

// run: shrinking<<<1, 1>>>(i32[6, 0] -> [3, 3], i32 0)
extern "C" __global__ void shrinking(int *p, int index) {
  int steps = 0;
  for (; steps < p[0]; steps++) p[index]--;
  p[1] = steps;
}
