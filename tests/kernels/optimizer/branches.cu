// Cheap choices become selects.
// run: classify<<<1, 5>>>(i32[-9, 0, 4, 50, 200] -> [9, 1, 5, 100, 100])
// no-ptx: bra
__device__ int classify_one(int x) {
  if (x < 0) return -x;
  if (x < 10 && x != 7) return x + 1;
  return 100;
}

extern "C" __global__ void classify(int *p) { p[threadIdx.x] = classify_one(p[threadIdx.x]); }
