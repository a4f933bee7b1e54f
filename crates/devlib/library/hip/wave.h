// Shuffles and votes, where a warp is the target's wave and a mask has 64 bits.

unsigned __ws_wave_read(unsigned value, int lane) {
  if constexpr (__ws_is_ptx) return __ws_shuffle_index(__ws_active_mask(), value, lane, 31);
  else return __builtin_amdgcn_ds_bpermute(lane << 2, value);
}

template <class T> T __ws_value_of_lane(T value, int lane) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = __ws_wave_read(word, lane);
  memcpy(&value, words, sizeof(T));
  return value;
}

// `source` is the lane to read, given the lane `own` and its `place` among the `width` that shuffle together.
#define WAVE_SHUFFLE(name, source) \
  template <class T> T name(T value, int offset, int width = warpSize) { \
    int own = __ockl_lane_u32(), place = own & (width - 1); \
    return __ws_value_of_lane(value, source); \
  } \
  template <class T> T name##_sync(unsigned long long, T value, int offset, int width = warpSize) { \
    return name(value, offset, width); \
  }
WAVE_SHUFFLE(__shfl, own - place + (offset & (width - 1)))
WAVE_SHUFFLE(__shfl_up, place >= offset ? own - offset : own)
WAVE_SHUFFLE(__shfl_down, place + offset < width ? own + offset : own)
WAVE_SHUFFLE(__shfl_xor, (own ^ offset) < own - place + width ? own ^ offset : own)

unsigned long long __ballot(int condition) { return __ws_wave_ballot(condition); }
unsigned long long __activemask() { return __ws_wave_ballot(true); }
int __any(int condition) { return __ws_wave_ballot(condition) != 0; }
int __all(int condition) { return __ws_wave_ballot(!condition) == 0; }
unsigned long long __ballot_sync(unsigned long long mask, int condition) { return __ws_wave_ballot(condition) & mask; }
int __any_sync(unsigned long long mask, int condition) { return __ballot_sync(mask, condition) != 0; }
int __all_sync(unsigned long long mask, int condition) { return __ballot_sync(mask, !condition) == 0; }

void __syncwarp(unsigned long long mask = ~0ull) { __ws_warp_sync(__ws_is_ptx ? mask : ~0u); }

// Every lane that is running takes part in each step, so that the reads are defined.
template <class T> unsigned long long __match_any(T value) {
  unsigned long long matches = 0;
  for (unsigned long long rest = __activemask(); rest != 0;) {
    T other = __ws_value_of_lane(value, __ffsll(rest) - 1);
    bool is_same = __builtin_bit_cast(__ws_bits_of<T>, other) == __builtin_bit_cast(__ws_bits_of<T>, value);
    unsigned long long same = __ballot(is_same);
    if (is_same) matches = same;
    rest &= ~same;
  }
  return matches;
}

template <class T> unsigned long long __match_any_sync(unsigned long long mask, T value) {
  return __match_any(value) & mask;
}
template <class T> unsigned long long __match_all_sync(unsigned long long mask, T value, int* all_match) {
  unsigned long long running = __activemask() & mask;
  *all_match = __match_any_sync(mask, value) == running;
  return *all_match ? running : 0;
}
template <class T> unsigned long long __match_all(T value, int* all_match) {
  return __match_all_sync(~0ull, value, all_match);
}

#define WAVE_REDUCTION(name, combined) \
  template <class T> T __reduce_##name##_sync(unsigned long long mask, T value) { \
    unsigned long long rest = __activemask() & mask; \
    T all = __ws_value_of_lane(value, __ffsll(rest) - 1); \
    while (rest &= rest - 1) { \
      T next = __ws_value_of_lane(value, __ffsll(rest) - 1); \
      all = combined; \
    } \
    return all; \
  }
WAVE_REDUCTION(add, all + next)
WAVE_REDUCTION(min, min(all, next))
WAVE_REDUCTION(max, max(all, next))
WAVE_REDUCTION(and, all & next)
WAVE_REDUCTION(or, all | next)
WAVE_REDUCTION(xor, all ^ next)
