// `-ftz` is for f32 alone. 0x0020 is the denormal 2^-128.
// options: -ftz=true
// not-amd: flushing is a mode of the whole kernel
#include <cuda_bf16.h>

// run: keep<<<1, 1>>>(u16[0x0020, 0xc300, 0x7f00], u16[0; 6] -> [0x1f80, 0x5f80, 0xc300, 0xc2b1, 0x20, 0x40])
extern "C" __global__ void keep(const __nv_bfloat16 *in, __nv_bfloat16 *out) {
  out[0] = hsqrt(in[0]), out[1] = hrsqrt(in[0]), out[2] = hlog2(in[0]), out[3] = hlog(in[0]);
  out[4] = hexp2(in[1]), out[5] = hrcp(in[2]);
}
