// On NVIDIA targets the optimiser knows how large a grid can be.
// no-ptx: ctaid
// run: bounded<<<1, 1>>>(u32[7] -> [0])
extern "C" __global__ void bounded(unsigned *out) { *out = blockIdx.x >> 31 | blockIdx.y >> 16 | gridDim.z >> 16; }
