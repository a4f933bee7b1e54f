// Where there are no calls, a recursive function's frame holds all that is inlined in it. Unoptimised, a set of locals
// for each copy would overflow the stack.

struct Words { unsigned at[128]; };

__device__ unsigned mixed(unsigned x) {
  Words words;
  words.at[3] = x, words.at[99] = 2 * x;
  return words.at[3] + words.at[99];
}

__device__ unsigned descend(unsigned x, int depth) {
  x = mixed(mixed(mixed(mixed(mixed(mixed(x))))));
  return depth ? descend(x, depth - 1) ^ depth : x;
}

// run: deep<<<1, 1>>>(u32[1, 3] -> [3256662241, 3])
extern "C" __global__ void deep(unsigned *p) { p[0] = descend(p[0], p[1]); }

// Only what is alive during a call needs room in the frame. These 160 sums are not.
__device__ unsigned churn(unsigned x, int depth) {
#pragma unroll
  for (int stage = 0; stage < 10; stage++) {
    unsigned long long sums[16] = {x};
    for (unsigned round = 0; round <= x % 2; round++) {
#pragma unroll
      for (int i = 0; i < 16; i++) sums[i] += sums[(i + 15) % 16] + 1;
    }
    x = sums[15];
  }
  return depth ? churn(x, depth - 1) ^ depth : x;
}

// run: wide<<<1, 1>>>(u32[2, 6] -> [1125, 6])
extern "C" __global__ void wide(unsigned *p) { p[0] = churn(p[0], p[1]); }
