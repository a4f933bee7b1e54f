// Large angles cost a call, not a stack frame.
// ptx: 2x call 
// no-ptx: .local
// run: waves<<<1, 2>>>(f32[0.5, 1e30] -> [1.357008, -1.402768] ~ 1e-6)
extern "C" __global__ void waves(float *p) { p[threadIdx.x] = sinf(p[threadIdx.x]) + cosf(p[threadIdx.x]); }
