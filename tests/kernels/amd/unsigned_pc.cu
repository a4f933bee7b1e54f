// This processor's s_getpc_b64 leaves out the sign of an address.
// targets: gfx1200
// options: --emit asm

__device__ int counter;

// ptx: s_sext_i32_i16
extern "C" __global__ void reads(int *p) { *p = counter; }
