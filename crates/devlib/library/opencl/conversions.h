// The conversions that a cast does not do: those that saturate, or round in another direction.

#define IS_REAL(T) ((T)1 / 2 != 0)

template <class To, class From> To __ws_saturated(From x) {
  if constexpr (IS_REAL(From)) {
    // The greatest integer may round up, to the first value that does not fit.
    return x != x ? 0 : x <= (From)LEAST(To) ? LEAST(To) : x >= (From)GREATEST(To) ? GREATEST(To) : (To)x;
  } else {
    if constexpr ((long)LEAST(From) < (long)LEAST(To)) x = x < (From)LEAST(To) ? (From)LEAST(To) : x;
    if constexpr ((unsigned long)GREATEST(From) > GREATEST(To)) x = x > (From)GREATEST(To) ? (From)GREATEST(To) : x;
    return x;
  }
}

// Rounding twice in one direction is the same as rounding once. To the nearest it is not, but a cast does that.
#define CONVERSION(suffix, rounding, to_whole) \
  template <class To, bool saturates, class From> To __ws_convert_##suffix(From x) { \
    if constexpr (!IS_REAL(To) && !IS_REAL(From)) { \
      return __ws_saturated<To>(x); \
    } else if constexpr (!IS_REAL(To)) { \
      auto whole = to_whole((decltype(x * 1.0f))x); \
      return saturates ? __ws_saturated<To>(whole) : (To)whole; \
    } else if constexpr (sizeof(From) < sizeof(To) || __is_same(To, From)) { \
      return x; \
    } else if constexpr (sizeof(To) == 2) { \
      return HALF_OF_BITS(__ws_f32_to_f16_##rounding(__ws_convert_##suffix<float, false>(x))); \
    } else if constexpr (IS_REAL(From)) { \
      return __double2float_##rounding(x); \
    } else if constexpr (sizeof(To) == 8) { \
      return IS_SIGNED(From) ? __ll2double_##rounding(x) : __ull2double_##rounding(x); \
    } else if constexpr (sizeof(From) == 8) { \
      return IS_SIGNED(From) ? __ll2float_##rounding(x) : __ull2float_##rounding(x); \
    } else { \
      return IS_SIGNED(From) ? __int2float_##rounding(x) : __uint2float_##rounding(x); \
    } \
  }
CONVERSION(rte, rn, rint)
CONVERSION(rtz, rz, trunc)
CONVERSION(rtp, ru, ceil)
CONVERSION(rtn, rd, floor)
