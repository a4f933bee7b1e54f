// String literals for `char *`, defaults from two declarations, and values that start like types.

__device__ int kind(char *) { return 1; }
__device__ int kind(bool) { return 2; }
__device__ int strict(char *) { return 1; }
__device__ int strict(const char *) { return 2; }

__device__ int digits(int, int = 5);
__device__ int digits(int tens = 3, int ones) { return 10 * tens + ones; }

template <class T> __device__ int compared(T x) { return (T() > x) + (T() & x) + (T() && x) + (T(), 2); }

static_assert(sizeof(u"\u00e9" "\u00e9") == 6);

// run: pass<<<1, 1>>>(i32[0; 4] -> [1, 2, 35, 3])
extern "C" __global__ void pass(int *out) {
  out[0] = kind("text");
  out[1] = strict("text");
  out[2] = digits();
  out[3] = compared(-1);
}
