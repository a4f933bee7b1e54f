// An access that every trip of a loop makes need not come first: an inner loop may take another way before it.

// run: read_first<<<1, 1>>>(i32[5, 0] -> [3, 7], i32 2, i32 2)
extern "C" __global__ void read_first(int *p, int trips, int steps) {
  int sum = 0;
#pragma unroll 1
  for (int trip = 0; trip < trips; trip++) {
    for (int step = 0;; step++) {
      if (step & 1) {
        p[0] = trip + 2;
        if (step + 1 >= steps) break;
      } else {
        sum += p[0];
      }
    }
  }
  p[1] = sum;
}

// run: leave_first<<<1, 1>>>(i32[5] -> [5], i32 2, i32 2, i32 0, i64 1000000)
extern "C" __global__ void leave_first(int *p, int trips, int steps, int last, long far) {
#pragma unroll 1
  for (int trip = 0; trip < trips; trip++) {
    for (int step = 0;; step++) {
      if (step & 1) {
        p[far] += trip;
        if (step + 1 >= steps) break;
      } else if (step == last) {
        return;
      }
    }
  }
}
