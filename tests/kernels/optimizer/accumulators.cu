// What a loop updates at one address stays in a register, but only where that adds and reorders no access.

// run: orbit<<<1, 2>>>(i32[1, 2, 10, 0] -> [29, 18, 130, 80], i32 3)
// run: orbit<<<1, 2>>>(i32[1, 2, 10, 0] -> [1, 2, 10, 0], i32 0)
struct Body { int place, speed; };
extern "C" __global__ void orbit(Body *bodies, int steps) {
  Body &body = bodies[threadIdx.x];
  for (int step = 0; step < steps; step++) {
    body.speed += body.place;
    body.place += body.speed;
  }
}

// A loop that does not run touches nothing, so its address may be outside the buffer.
// run: never<<<1, 1>>>(i32[7] -> [7], i32 1000, i32 0)
extern "C" __global__ void never(int *data, int at, int count) {
  for (int i = 0; i < count; i++) data[at] += i * i;
}

// Only the thread whose test holds may write.
// run: guarded<<<1, 4>>>(i32[5] -> [8], i32 3)
extern "C" __global__ void guarded(int *total, int count) {
  for (int i = 0; i < count; i++)
    if (threadIdx.x == 2) *total += i;
}

// The total is one of the terms.
// run: overlapping<<<1, 1>>>(i32[1, 2, 3, 4] -> [1, 2, 16, 4], i32 2, i32 4)
extern "C" __global__ void overlapping(int *data, int at, int count) {
  for (int i = 0; i < count; i++) data[at] += data[i];
}

// Each way out stores it.
// run: leaves<<<1, 3>>>(i32[1, 2, -1, 4, 0, 9, 1, 1, 1, 1], i32 3, i32[0; 3] -> [102, 4, 3])
extern "C" __global__ void leaves(const int *__restrict__ terms, int count, int *__restrict__ totals) {
  int *total = totals + threadIdx.x;
  for (int i = 0; i < count; i++) {
    const int term = terms[3 * threadIdx.x + i];
    *total += term;
    if (term == 0) return;
    if (term < 0) {
      *total += 100;
      break;
    }
  }
}

// Another thread reads it between the barriers.
// run: shared_steps<<<1, 2>>>(i32 3, i32[0; 2] -> [12, 6])
extern "C" __global__ void shared_steps(int count, int *seen) {
  __shared__ int counters[2];
  int sum = counters[threadIdx.x] = 0;
  for (int i = 0; i < count; i++) {
    counters[threadIdx.x] += threadIdx.x + 1;
    __syncthreads();
    sum += counters[threadIdx.x ^ 1];
    __syncthreads();
  }
  seen[threadIdx.x] = sum;
}
