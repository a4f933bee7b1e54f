// Three large frames leave room in the stack for a small one, though not for a fourth of their own.
// run: deep<<<1, 1>>>(i32[2] -> [8])
__device__ __noinline__ int leaf(const int *words, int turns) { return turns ? leaf(words, turns - 1) : words[5]; }

__device__ __noinline__ int descend(int depth) {
  int words[520];
  for (int i = 0; i < 520; i++) words[i] = i;
  return depth ? descend(depth - 1) + words[depth] : leaf(words, 1);
}

extern "C" __global__ void deep(int *p) { *p = descend(*p); }
