// Inline PTX with each kind of operand.
// run: inline_ptx<<<1, 2>>>(i32[5, 6] -> [118, 121], f32 1.5)
template <int N> __device__ int plus(int x) {
  asm("add.s32 %0, %0, %1;" : "+r"(x) : "n"(N * 2));
  return x;
}
// not-amd: it needs inline PTX

extern "C" __global__ void inline_ptx(int *values, float real) {
  struct { unsigned lane; unsigned short low, high; } out;
  int loaded;
  asm("mov.u32 %0, %%laneid;" : "=r"(out.lane));
  asm volatile("ld.u32 %0, [%1];" : "=r"(loaded) : "l"(values + out.lane) : "memory");
  asm("{ .reg .f32 t; add.f32 t, %1, %1; cvt.rzi.s32.f32 %0, t; }" : "=r"(values[out.lane]) : "f"(real));
  asm("mov.b32 {%0, %1}, %2;" : "=h"(out.low), "=h"(out.high) : "r"(loaded << 16 | 100));
  asm("add.s32 %0, %0, %2;" : "=r"(loaded) : "0"(loaded), "r"(out.lane));
  asm volatile("membar.cta;" ::: "memory");
  values[out.lane] += out.low + out.high + plus<0>(loaded) + plus<3>(-1);
}
