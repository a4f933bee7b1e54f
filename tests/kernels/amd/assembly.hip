// targets: gfx600 gfx942 gfx1100 gfx1200

// run: arithmetic<<<1, 2>>>(f32[3, -4] -> [4, 6], i32 12, i32[0] -> [3])
extern "C" __global__ void arithmetic(float *p, int n, int *quarter) {
  float x = p[threadIdx.x], y;
  asm volatile("" : "+v"(x));
  asm("v_mul_f32 %0, 2.0, |%1| ; twice the size\n\tv_add_f32_e32 %0, -2.0, %0" : "=v"(y) : "v"(x));
  asm volatile("s_waitcnt lgkmcnt(0)\n\ts_nop 1" ::: "memory");
  asm("s_lshr_b32 %0, %1, 2" : "=s"(n) : "s"(n));
  p[threadIdx.x] = y;
  *quarter = n;
}
