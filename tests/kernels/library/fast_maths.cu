// options: --use_fast_math
// ptx: sin.approx.ftz.f32
// ptx: lg2.approx.ftz.f32
// no-ptx: call
// run: mix<<<1, 1>>>(f32[0.5] -> [1.435] ~ 1e-4)
extern "C" __global__ void mix(float *p) { *p = sinf(*p) + expf(*p) + logf(*p); }
