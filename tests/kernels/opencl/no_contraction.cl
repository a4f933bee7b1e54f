#pragma OPENCL FP_CONTRACT OFF

// run: rounded<<<1, 1>>>(f32[0x3f800001, 0xbf800002] -> [0, 0xbf800002])
kernel void rounded(global float *p) { p[0] = p[0] * p[0] + p[1]; }
