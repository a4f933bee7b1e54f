// Inline PTX may give its registers any names, also those that the compiler gives to its operands.
// not-amd: it needs inline PTX

// run: ranges<<<1, 1>>>(i64[10] -> [15], i16[20] -> [26], f32[30] -> [37])
extern "C" __global__ void ranges(long long *wide, short *narrow, float *real) {
  asm("{ .reg .b64 %%d<20>; mov.b64 %%d1, 5; add.s64 %0, %1, %%d1; }" : "=l"(*wide) : "l"(*wide));
  asm("{ .reg .b16 %h1, %h2; mov.b16 %h1, 3; mov.b16 %h2, 2; mad.lo.s16 %0, %h1, %h2, %1; }"
      : "=h"(*narrow) : "h"(*narrow));
  asm("{ .reg .b32 %%r<20>; mov.f32 %%r1, 0f40E00000; add.f32 %0, %0, %%r1; }" : "+f"(*real));
}

// run: lasting<<<1, 1>>>(i64[10] -> [17])
extern "C" __global__ void lasting(long long *p) {
  asm volatile(".reg .b64 %%d1;");
  asm volatile("mov.b64 %%d1, 7;");
  asm volatile("add.s64 %0, %0, %%d1;" : "+l"(*p));
}
