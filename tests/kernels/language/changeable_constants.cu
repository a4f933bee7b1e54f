// What is `const` can hold, or refer to, something that is not. Its first value is then no constant.

struct Counter { int step; mutable int count; };
struct Pair { int id; Counter counters[2]; };
struct Keeper { int &&value; };

constexpr Pair pair = {1, {{2, 3}, {4, 5}}};
static_assert(pair.id == 1 && pair.counters[1].step == 4);
const __device__ Counter total = {1, 2};

// run: members<<<1, 1>>>(i32[0; 4] -> [5, 7, 7, 8], i32 1)
extern "C" __global__ void members(int *out, int one) {
  total.count = 5;
  const int table[] = {total.step, total.count};
  out[0] = table[one];
  const Counter own = {1, 2};
  own.count = 7;
  const int count = own.count;
  out[1] = [=] { return count; }();
  const Counter copies[] = {own, own};
  out[2] = copies[one].count;
  constexpr Counter fixed = {1, 2};
  fixed.count = 8;
  out[3] = [&] { return fixed.count; }();
}

// run: temporaries<<<1, 1>>>(i32[0; 5] -> [6, 9, 5, 4, 2], i32 1)
extern "C" __global__ void temporaries(int *out, int one) {
  auto &&number = 1;
  number = 6;
  const int numbers[] = {number, number};
  out[0] = numbers[one];
  int *const addresses[] = {&number, &number};
  *addresses[one] = 9;
  out[1] = number;
  const Keeper keeper = {2};
  keeper.value = 5;
  const int kept = keeper.value;
  out[2] = [=] { return kept; }();
  static int &&lasting = 3;
  lasting++;
  const int values[] = {lasting, lasting};
  out[3] = values[one];
  const int &steady = 2;
  out[4] = steady;
}
