// An array that takes all the shared memory that a counter leaves must not be padded past the end.
// targets: gfx942 gfx1100

constexpr int WORDS = 64 * 1024 / sizeof(int);

// run: full<<<1, 1>>>(i32[5, 9] -> [14, 9])
extern "C" __global__ void full(int *p) {
  __shared__ volatile int counter;
  __shared__ volatile int words[WORDS - 1];
  counter = p[0];
  words[WORDS - 2] = p[1];
  p[0] = counter + words[WORDS - 2];
}
