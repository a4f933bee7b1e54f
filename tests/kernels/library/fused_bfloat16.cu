// Where bf16 is computed in a wider type: a tie that only a tiny addend breaks, and a product that overflows.
// run: fused<<<1, 2>>>(u16[0xbf2e, 0xbfc0, 0x0110, 0x7f00, 0x4000, 0xff00], u16[0; 2] -> [0x3f83, 0x7f00])
#include <cuda_bf16.h>

extern "C" __global__ void fused(const __nv_bfloat16 *in, __nv_bfloat16 *out) {
  in += 3 * threadIdx.x;
  out[threadIdx.x] = __hfma(in[0], in[1], in[2]);
}
