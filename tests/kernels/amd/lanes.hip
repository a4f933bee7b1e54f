// targets: gfx90a gfx942 gfx1030 gfx1100 gfx1200

// run: reading<<<1, 4>>>(i32[10, 11, 12, 13] -> [22, 22, 22, 99], i32 2)
extern "C" __global__ void reading(int *p, int lane) {
  int own = p[threadIdx.x];
  int sum = __builtin_amdgcn_readfirstlane(own) + __builtin_amdgcn_readlane(own, lane);
  p[threadIdx.x] = __builtin_amdgcn_writelane(99, lane + 1, sum);
}

// Each row of 16 moves up by one, and its first lane keeps the old value.
// run: shifting<<<1, 18>>>(i32[0..18] -> [-1, 0..15, -1, 16])
extern "C" __global__ void shifting(int *p) {
  p[threadIdx.x] = __builtin_amdgcn_update_dpp(-1, p[threadIdx.x], 0x111, 15, 15, false);
}

// run: swapping<<<1, 4>>>(i32[10, 11, 12, 13] -> [11, 10, 13, 12], i32[0; 4] -> [13, 10, 11, 12])
extern "C" __global__ void swapping(int *p, int *pushed) {
  int own = p[threadIdx.x];
  p[threadIdx.x] = __builtin_amdgcn_ds_swizzle(own, 0x041f);
  pushed[threadIdx.x] = __builtin_amdgcn_ds_permute((threadIdx.x + 1) % 4 * 4, own);
}

// run: dots<<<1, 1>>>(i32[0x01ff0203, 0x04040404, 100] -> [120, 1144, 100])
extern "C" __global__ void dots(int *p) {
  int a = p[0], b = p[1];
  p[0] = __builtin_amdgcn_sdot4(a, b, p[2], false);
  p[1] = __builtin_amdgcn_udot4(a, b, p[2], false);
}

// run: ticking<<<1, 1>>>(i32[0] -> [1])
extern "C" __global__ void ticking(int *p) {
  long long start = clock64();
  __builtin_amdgcn_s_sleep(1);
  *p = clock64() > start;
}
