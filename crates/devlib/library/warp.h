// Shuffles, matches and reductions across a warp. The votes are builtins.

void __syncwarp(unsigned mask = 0xffffffff) { __ws_warp_sync(mask); }

// Calls `each(name, Lane, operation, bound, ...)` for the four shuffles. `bound` ends a segment in their direction.
#define FOR_SHUFFLES(each, ...) \
  each(__shfl_sync, int, index, 31, __VA_ARGS__) \
  each(__shfl_up_sync, unsigned, up, 0, __VA_ARGS__) \
  each(__shfl_down_sync, unsigned, down, 31, __VA_ARGS__) \
  each(__shfl_xor_sync, int, xor, 31, __VA_ARGS__)

// `to_bits` and `from_bits` are functions or casts.
#define SHUFFLE_32(name, Lane, operation, bound, T, to_bits, from_bits) \
  T name(unsigned mask, T value, Lane lane, int width = 32) { \
    return from_bits(__ws_shuffle_##operation(mask, to_bits(value), lane, (32 - width) << 8 | bound)); \
  }

#define SHUFFLE_64(name, Lane, operation, bound, T, to_bits, from_bits) \
  T name(unsigned mask, T value, Lane lane, int width = 32) { \
    return from_bits(__ws_shuffle_##operation##_u64(mask, to_bits(value), lane, (32 - width) << 8 | bound)); \
  }

#define SHUFFLE_HALVES(name, Lane, operation, bound, Bits) \
  ROUTINE Bits __ws_shuffle_##operation##_u64(unsigned mask, Bits value, unsigned lane, unsigned control) { \
    Bits low = __ws_shuffle_##operation(mask, value, lane, control); \
    Bits high = __ws_shuffle_##operation(mask, value >> 32, lane, control); \
    return high << 32 | low; \
  }

FOR_SHUFFLES(SHUFFLE_HALVES, unsigned long long)
FOR_SHUFFLES(SHUFFLE_32, int, , )
FOR_SHUFFLES(SHUFFLE_32, unsigned, , )
FOR_SHUFFLES(SHUFFLE_32, float, __float_as_uint, __uint_as_float)
FOR_SHUFFLES(SHUFFLE_64, long, , )
FOR_SHUFFLES(SHUFFLE_64, unsigned long, , )
FOR_SHUFFLES(SHUFFLE_64, long long, , )
FOR_SHUFFLES(SHUFFLE_64, unsigned long long, , )
FOR_SHUFFLES(SHUFFLE_64, double, __double_as_longlong, __longlong_as_double)

// The forms from before independent thread scheduling act on the lanes that are running together.
#define IMPLICIT_SHUFFLE(name) \
  template <class T> auto name(T value, int lane, int width = 32) -> decltype(name##_sync(0, value, 0)) { \
    return name##_sync(__activemask(), value, lane, width); \
  }
IMPLICIT_SHUFFLE(__shfl)
IMPLICIT_SHUFFLE(__shfl_up)
IMPLICIT_SHUFFLE(__shfl_down)
IMPLICIT_SHUFFLE(__shfl_xor)
int __all(int condition) { return __all_sync(__activemask(), condition); }
int __any(int condition) { return __any_sync(__activemask(), condition); }
unsigned __ballot(int condition) { return __ballot_sync(__activemask(), condition); }

#define MATCH(T, bits, to_bits) \
  unsigned __match_any_sync(unsigned mask, T value) { return __ws_match_any_##bits(mask, to_bits(value)); } \
  unsigned __match_all_sync(unsigned mask, T value, int* all_match) { \
    unsigned lanes = __ws_match_all_##bits(mask, to_bits(value)); \
    *all_match = lanes != 0; \
    return lanes; \
  }
MATCH(int, u32, )
MATCH(unsigned, u32, )
MATCH(float, u32, __float_as_uint)
MATCH(long, u64, )
MATCH(unsigned long, u64, )
MATCH(long long, u64, )
MATCH(unsigned long long, u64, )
MATCH(double, u64, __double_as_longlong)

#define REDUCE(name, T, combiner) \
  T __reduce_##name##_sync(unsigned mask, T value) { return __ws_warp_reduce_##combiner(mask, value); }
REDUCE(add, int, add)
REDUCE(min, int, smin)
REDUCE(max, int, smax)
REDUCE(add, unsigned, add)
REDUCE(min, unsigned, umin)
REDUCE(max, unsigned, umax)
REDUCE(and, unsigned, and)
REDUCE(or, unsigned, or)
REDUCE(xor, unsigned, xor)

// Unlike `__syncthreads`, these let threads arrive by different calls, and the lanes of a warp apart.
void __barrier_sync(unsigned barrier) {
  if constexpr (__ws_is_ptx && __ws_arch >= 700) asm volatile("barrier.sync %0;" : : "r"(barrier) : "memory");
  else __builtin_ptx_bar_sync(barrier);
}
void __barrier_sync_count(unsigned barrier, unsigned threads) {
  asm volatile("barrier.sync %0, %1;" : : "r"(barrier), "r"(threads) : "memory");
}
