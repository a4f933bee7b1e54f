// What stands before a statement's body: attributes, labels, and variables in conditions.

template <bool taken> __device__ int discarded() {
  int sum = 0;
  if constexpr (taken) [[likely]] { sum = 1; }
  sum += 10;
  if constexpr (taken) label: { sum += 2; }
  sum += 100;
  if constexpr (taken) switch (sum) case taken ? 113 : 0: { sum += 4; }
  sum += 1000;
  return sum;
}

// run: branches<<<1, 1>>>(i32[0; 2] -> [1110, 1117])
extern "C" __global__ void branches(int *out) { out[0] = discarded<false>(), out[1] = discarded<true>(); }

struct Counted {
  int *&log, value;
  __device__ ~Counted() { *log++ = -value; }
  __device__ explicit operator bool() const { return value < 3; }
};

constexpr int halvings(int rest) {
  int count = 0;
  for (; int half = rest / 2; rest = half) ++count;
  return count;
}
static_assert(halvings(16) == 4);

// run: conditions<<<1, 1>>>(i32[0; 6] -> [1, -1, 9, 2, -2, -3])
extern "C" __global__ void conditions(int *log) {
  for (int next = 1; Counted counted{log, next}; *log++ = counted.value, ++next) {
    if (next == 1) continue;
    *log++ = 9;
  }
}

// run: ranges<<<1, 5>>>(i32[-3, -2, 1, 2, 9] -> [0, 1, 1, 0, 2])
extern "C" __global__ void ranges(int *values) {
  switch (int &value = values[threadIdx.x]) {
  case -2 ... 1: value = 1; break;
  case 5 ... 9: value = 2; break;
  default: value = 0;
  }
}
