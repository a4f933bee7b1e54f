// Clang's atomics that give the new value, and those that take pointers to their values.

// run: fetch<<<1, 1>>>(i32[2147483647] -> [6], i32[0; 5] -> [1, 7, 6, 6, 1], i32 1)
extern "C" __global__ void fetch(int *p, int *out, int one) {
  out[0] = __atomic_add_fetch(p, one, __ATOMIC_RELAXED) < 0;
  int two = 2, calls = 0;
  __atomic_store(p, &two, __ATOMIC_RELEASE);
  out[1] = __atomic_or_fetch(p, 5, __ATOMIC_RELAXED);
  out[2] = __atomic_sub_fetch(p, ++calls, __ATOMIC_RELAXED);
  __atomic_load(p, out + 3, __ATOMIC_ACQUIRE);
  out[4] = calls;
}
