// `__int128` as a local, a member, an argument and a result.
// run: wide<<<1, 1>>>(u64 1, u64[0; 2] -> [1, 0xfffffffffffffffe])
typedef unsigned __int128 u128;
struct Holder { char before; __int128 value; };

__device__ __noinline__ u128 square(int offset, u128 value, int more) { return value * value + offset + more; }

extern "C" __global__ void wide(unsigned long long one, unsigned long long *halves) {
  u128 big = square(1, ~0ull * one, -1);
  halves[0] = big;
  halves[1] = big >> 64;
  Holder holder{1, -(__int128)one << 100};
  __int128 &value = holder.value;
  assert(value < 0 && value / 1024 == -((__int128)1 << 90) && value >> 126 == -1 && value % 7 == -2);
  value += one;
  value++;
  assert((long long)value == 2 && bool(value << 64) && !(value << 127) && (one ? ~value : value) > 0);
  assert(double(big) == 0x1p128 && float(-value) == 0x1p100f && __int128(-0x1p80 * one) == -(__int128(1) << 80));
}
