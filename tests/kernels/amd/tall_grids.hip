// AMD's runtimes launch more blocks along y and z than CUDA does.
// targets: gfx1100 cypress
// run: tall<<<(1, 65537), 1>>>(u32[0; 2] -> [1, 1])
// run: tall<<<(1, 1, 65537), 1>>>(u32[0; 2] -> [1, 1])
extern "C" __global__ void tall(unsigned *out) {
  if (blockIdx.y > 65535 || blockIdx.z > 65535) {
    out[0] = (blockIdx.y | blockIdx.z) >> 16;
    out[1] = (gridDim.y | gridDim.z) >> 16;
  }
}
