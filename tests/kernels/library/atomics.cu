// run: integers<<<2, 32>>>(i32[0; 5] -> [64, -128, -31, 31, -1], u32[0, 0] -> [4, 6], i64[0] -> [-31])
// run: floats<<<2, 32>>>(f32[0; 2] -> [32, 64], f64[0] -> [16], f32[0] -> [2.5])
extern "C" __global__ void integers(int *words, unsigned *counters, long long *wide) {
  int lane = threadIdx.x;
  atomicAdd(&words[0], 1);
  atomicSub(&words[1], 2);
  atomicMin(&words[2], -lane);
  atomicMax(&words[3], lane);
  atomicOr(&words[4], 1 << lane);
  atomicInc(&counters[0], 9);
  atomicDec(&counters[1], 9);
  atomicMin(wide, -(long long)lane);
}

extern "C" __global__ void floats(float2 *pair, double *sum, float *last) {
  atomicAdd(pair, make_float2(0.5f, 1));
  atomicAdd(sum, 0.25);
  atomicExch(last, 2.5f);
}
