// options: --use_fast_math
// ptx: sin.approx.ftz.f32
// ptx: lg2.approx.ftz.f32
// no-ptx: call
// run: mix<<<1, 1>>>(f32[0.5] -> [1.435] ~ 1e-4)
extern "C" __global__ void mix(float *p) { *p = sinf(*p) + expf(*p) + logf(*p); }

// run: angle<<<1, 1>>>(f32[1e38, 2e38] -> [0.46365, 2e38] ~ 1e-4)
extern "C" __global__ void angle(float *p) { p[0] = atan2f(p[0], p[1]); }
