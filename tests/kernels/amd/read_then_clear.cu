// A load that all lanes share goes through the scalar cache, and a later write must not overtake it.

// run: clear<<<1, 1>>>(i32[7, 0] -> [0, 7], i32 0)
extern "C" __global__ void clear(int *p, int same) {
  int old = p[0];
  p[same] = 0;
  p[1] = old;
}

// run: count_in_branch<<<1, 1>>>(i32[7, 0] -> [8, 7], i32 0)
extern "C" __global__ void count_in_branch(int *p, int same) {
  int old = p[0];
  if (threadIdx.x == 0) atomicAdd(p + same, 1);
  p[1] = old;
}
