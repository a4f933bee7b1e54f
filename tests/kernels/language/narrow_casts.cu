// A float becomes a narrow integer by way of an int, as in NVRTC, so programs that overflow it agree.

// run: narrow<<<1, 1>>>(f32[300.5, 70000], i32[0; 4] -> [44, 44, 4464, 4464])
extern "C" __global__ void narrow(const float *in, int *out) {
  out[0] = (unsigned char)in[0], out[1] = (signed char)in[0], out[2] = (short)in[1];
  out[3] = (unsigned short)(double)in[1];
}
