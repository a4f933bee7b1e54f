// The integer functions. `U` is the unsigned type of `T`'s size, and `Word` what `T` is computed in.

#define HIGH_PRODUCT(T, name) T __ws_high_product(T a, T b) { return name(a, b); }
HIGH_PRODUCT(int, __mulhi) HIGH_PRODUCT(unsigned, __umulhi)
HIGH_PRODUCT(long, __mul64hi) HIGH_PRODUCT(unsigned long, __umul64hi)

#define INTEGER_FUNCTIONS(T, suffix, U, Word) \
  ROUTINE U __cl_abs##suffix(T a) { return a < 0 ? -(U)a : a; } \
  ROUTINE U __cl_abs_diff##suffix(T a, T b) { return a > b ? (U)a - (U)b : (U)b - (U)a; } \
  ROUTINE T __cl_min##suffix(T a, T b) { return min((Word)a, (Word)b); } \
  ROUTINE T __cl_max##suffix(T a, T b) { return max((Word)a, (Word)b); } \
  ROUTINE T __cl_clamp##suffix(T a, T least, T most) { return min(max((Word)a, (Word)least), (Word)most); } \
  ROUTINE T __cl_hadd##suffix(T a, T b) { return (a & b) + ((a ^ b) >> 1); } \
  ROUTINE T __cl_rhadd##suffix(T a, T b) { return (a | b) - ((a ^ b) >> 1); } \
  ROUTINE T __cl_bitselect##suffix(T a, T b, T mask) { return a ^ ((a ^ b) & mask); } \
  ROUTINE T __cl_popcount##suffix(T a) { return sizeof(T) == 8 ? __popcll(a) : __popc((U)a); } \
  ROUTINE T __cl_clz##suffix(T a) { return sizeof(T) == 8 ? __clzll(a) : __clz((U)a) - (32 - BITS_IN(T)); } \
  ROUTINE T __cl_ctz##suffix(T a) { \
    return sizeof(T) == 8 ? __clzll(__brevll(a)) : min(__clz(__brev(a)), BITS_IN(T)); \
  } \
  ROUTINE T __cl_rotate##suffix(T a, T count) { \
    if constexpr (sizeof(T) == 4) return __funnelshift_l(a, a, count); \
    else return (U)a << (count & (BITS_IN(T) - 1)) | (U)a >> (-(U)count & (BITS_IN(T) - 1)); \
  } \
  ROUTINE T __cl_add_sat##suffix(T a, T b) { \
    T sum = (U)a + (U)b; \
    return b < 0 ? (sum > a ? LEAST(T) : sum) : sum < a ? GREATEST(T) : sum; \
  } \
  ROUTINE T __cl_sub_sat##suffix(T a, T b) { \
    T difference = (U)a - (U)b; \
    return b < 0 ? (difference < a ? GREATEST(T) : difference) : difference > a ? LEAST(T) : difference; \
  } \
  ROUTINE T __cl_mul_hi##suffix(T a, T b) { \
    if constexpr (sizeof(T) < 4) return (Word)a * b >> BITS_IN(T); \
    else return __ws_high_product(a, b); \
  } \
  ROUTINE T __cl_mad_hi##suffix(T a, T b, T c) { return (U)__cl_mul_hi##suffix(a, b) + (U)c; } \
  /* The sum is worked out in two words, and fits if the high one only extends the low. */ \
  ROUTINE T __cl_mad_sat##suffix(T a, T b, T c) { \
    U low = (__ws_bits_of<Word>)a * b + c; \
    T high = (U)__cl_mul_hi##suffix(a, b) + (low < (U)c) - (c < 0); \
    return high == ((T)low < 0 ? -1 : 0) ? low : high < 0 ? LEAST(T) : GREATEST(T); \
  }
FOR_INTEGERS(INTEGER_FUNCTIONS)

#define UPSAMPLE(T, Signed, Wide, bits) \
  ROUTINE Wide __cl_upsample_i##bits(Signed high, unsigned T low) { return __cl_upsample_u##bits(high, low); } \
  ROUTINE unsigned Wide __cl_upsample_u##bits(unsigned T high, unsigned T low) { \
    return (unsigned Wide)high << bits | low; \
  }
UPSAMPLE(char, char, short, 8)
UPSAMPLE(short, short, int, 16)
UPSAMPLE(int, int, long, 32)

// What these give for factors of more than 24 bits is left to the implementation.
#define SHORT_PRODUCTS(T, suffix) \
  ROUTINE T __cl_mul24##suffix(T a, T b) { return (unsigned)a * b; } \
  ROUTINE T __cl_mad24##suffix(T a, T b, T c) { return (unsigned)a * b + c; }
SHORT_PRODUCTS(int, _i32)
SHORT_PRODUCTS(unsigned, _u32)
