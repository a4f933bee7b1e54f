// A `const` variable with no initialiser is read from memory, where the host may have set it.
// ptx: 2x ld.const
__constant__ const int count;
__constant__ const float weights[4];
extern "C" __global__ void weigh(float *out) { *out = weights[1] * count; }
