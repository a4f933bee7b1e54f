// Lanes that part and meet again, and values that they carry out of loops.

// The counter is the same in every lane that is still in the loop, but not after it.
// run: leave_at_own_time<<<1, 70>>>(i32[-1; 70] -> [0..70], i32[-1; 70] -> [0, 0, 0, 1; 67], i32 100)
extern "C" __global__ void leave_at_own_time(int *counts, int *flags, int most) {
  int count = 0;
  bool is_late;
#pragma unroll 1
  for (; is_late = count > 2, count < most; count++)
    if (count == threadIdx.x) break;
  counts[threadIdx.x] = count;
  flags[threadIdx.x] = is_late;
}

// run: leave_two_loops<<<1, 6>>>(i32[0, 3, 7, 11, 12, 99] -> [0, 3, 13, 23, -1, -1], i32 3, i32 4)
extern "C" __global__ void leave_two_loops(int *wanted, int rows, int columns) {
  int found = -1;
#pragma unroll 1
  for (int row = 0; row < rows; row++)
#pragma unroll 1
    for (int column = 0; column < columns; column++)
      if (row * columns + column == wanted[threadIdx.x]) {
        found = 10 * row + column;
        goto done;
      }
done:
  wanted[threadIdx.x] = found;
}

// The scalar `start` must outlast a loop on the other side of the branch, which runs first.
// run: scalar_on_both_sides<<<1, 4>>>(i32[0; 4] -> [5, 40, 5, 40], i32 5, i32 30)
extern "C" __global__ void scalar_on_both_sides(volatile int *out, int start, int bound) {
  if (threadIdx.x & 1) {
#pragma unroll 1
    for (int value = start; value < bound;) out[threadIdx.x] = value *= 2;
  } else {
    out[threadIdx.x] = start;
  }
}

// run: swap_in_loop<<<1, 3>>>(i32[1, 2, 3] -> [21, 12, 21], i32 1, i32 2)
extern "C" __global__ void swap_in_loop(int *turns, int a, int b) {
#pragma unroll 1
  for (int turn = turns[threadIdx.x]; turn > 0; turn--) {
    int old = a;
    a = b;
    b = old;
  }
  turns[threadIdx.x] = 10 * a + b;
}

// With no lane on, the scalar load through a null pointer must not run.
// run: skip_empty_side<<<1, 2>>>(i32[1, 2] -> [1, 2], u64 0)
extern "C" __global__ void skip_empty_side(int *out, const int *__restrict__ nowhere) {
  if (out[threadIdx.x] > 5) out[threadIdx.x] = *nowhere;
}

// A warp is half of a wave of 64.
// run: two_warps<<<1, 64>>>(u32[0; 64] -> [0xfffffff8; 32, 0xffffffff; 32], i32[0; 64] -> [1; 32, 33; 32])
extern "C" __global__ void two_warps(unsigned *ballots, int *shuffled) {
  ballots[threadIdx.x] = __ballot_sync(~0u, threadIdx.x > 2);
  shuffled[threadIdx.x] = __shfl_sync(~0u, threadIdx.x, 1);
}
