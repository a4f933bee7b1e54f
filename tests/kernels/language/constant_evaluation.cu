// Of local variables, only constexpr ones and const integers are initialised by constant evaluation.

__device__ constexpr int when() { return __builtin_is_constant_evaluated() ? 1 : 2; }

// run: initialise<<<1, 1>>>(i32[0; 6] -> [1, 1, 2, 2, 2, 2], i32 0)
extern "C" __global__ void initialise(int *out, int zero) {
  constexpr int required = when();
  const int integer = when();
  const int late = when() + zero;
  const int table[] = {when(), 0};
  const float real = when();
  int plain = when();
  out[0] = required;
  out[1] = integer;
  out[2] = late;
  out[3] = table[zero];
  out[4] = real;
  out[5] = plain;
}
