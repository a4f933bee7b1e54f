// run: defaults<<<1, 1>>>(i32[0, 5, 0] -> [1, 7, 5])
extern "C" __global__ void defaults(int *values) {
  values[2] = values[1]++ ?: 9;
  values[1] = values[0]++ ?: 7;
}

// run: overflow<<<1, 1>>>(i32[2147483647, 0; 5] -> [-2147483648, 1, 0, 1, 1, 0])
extern "C" __global__ void overflow(int *values) {
  long wide;
  unsigned char narrow;
  unsigned long most = values[1] - 1l;
  values[2] = __builtin_add_overflow(values[0], 1, &wide);
  values[1] = __builtin_add_overflow(values[0], 1, values);
  values[3] = __builtin_sub_overflow(values[3], 1, &narrow);
  values[4] = __builtin_mul_overflow(most, most, &most);
  values[5] = __builtin_mul_overflow(values[0], -1, &wide);
}
