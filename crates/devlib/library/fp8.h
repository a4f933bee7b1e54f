// The 8-bit float types. E4M3 has no infinity, E5M2 is the top byte of an f16, and E8M0 is a bare exponent.

#define HAS_FP8_INSTRUCTIONS (__ws_arch >= 890)

ROUTINE unsigned char __ws_f32_to_fp8(float x, bool saturates, bool is_e5m2) {
  if (HAS_FP8_INSTRUCTIONS && saturates) return is_e5m2 ? __ws_to_e5m2(x, 0) : __ws_to_e4m3(x, 0);
  int fraction_bits = is_e5m2 ? 2 : 3, bias = is_e5m2 ? 15 : 7, largest = is_e5m2 ? 0x7b : 0x7e;
  int bits = __float_as_int(x) & 0x7fffffff;
  // Adding a power of two whose last place is the result's rounds to nearest even, denormals too.
  int exponent = CLAMPED(bits >> 23, 128 - bias, 160);
  int rounder = (exponent + 23 - fraction_bits) << 23;
  int steps = __float_as_int(__fadd_rn(fabsf(x), __int_as_float(rounder))) - rounder;
  int code = __ws_min_i32(((exponent - (128 - bias)) << fraction_bits) + steps, largest + !saturates);
  return x != x ? 0x7f : code | (__float_as_uint(x) >> 24 & 0x80);
}

// An inexact result is made odd, so that rounding it again gives what rounding once would.
float __ws_f64_to_odd_f32(double x) {
  float truncated = __double2float_rz(x);
  return __uint_as_float(__float_as_uint(truncated) | (truncated != x));
}

ROUTINE float __ws_fp8_to_f32(unsigned char code, bool is_e5m2) {
  if (is_e5m2) return __ws_f16_to_f32(code << 8);
  if (HAS_FP8_INSTRUCTIONS) return __ws_f16_to_f32(__ws_from_e4m3(code));
  float value = __ws_f16_to_f32((code & 0x80) << 8 | (code & 0x7f) << 7) * 256;
  return (code & 0x7f) == 0x7f ? __int_as_float(0x7fffffff) : value;
}

ROUTINE unsigned char __ws_f32_to_e8m0(float x, bool saturates, bool rounds_up) {
  unsigned bits = __float_as_uint(x) & 0x7fffffff;
  // The least value, 2^-127, is a denormal of f32.
  unsigned code = (bits + (rounds_up && bits > 0x400000 ? 0x7fffff : 0)) >> 23;
  return bits > 0x7f800000 ? 0xff : __ws_min_u32(code, saturates ? 0xfe : 0xff);
}

float __ws_e8m0_to_f32(unsigned char code) {
  return __int_as_float(code == 0 ? 0x400000 : code == 0xff ? 0x7fffffff : code << 23);
}

#define FP8_FROM_INTEGERS(Fp8, T) \
  explicit Fp8(T value) : Fp8((double)value) {} \
  explicit Fp8(unsigned T value) : Fp8((double)value) {}

// Conversions to integers round toward zero and saturate, as those of the 16-bit types do.
#define FP8_TO_INTEGER(T, word) explicit operator T() const { return __bfloat162##word##_rz(operator __nv_bfloat16()); }
#define FP8_TO_INTEGERS(T, word) FP8_TO_INTEGER(signed T, word) FP8_TO_INTEGER(unsigned T, u##word)

#define FP8_SCALAR(Fp8, encode, decode) \
  struct Fp8 { \
    unsigned char __x; \
    Fp8() = default; \
    explicit Fp8(float value) : __x(encode) {} \
    explicit Fp8(double value) : Fp8(__ws_f64_to_odd_f32(value)) {} \
    explicit Fp8(__half value) : Fp8(__half2float(value)) {} \
    explicit Fp8(__nv_bfloat16 value) : Fp8(__bfloat162float(value)) {} \
    FP8_FROM_INTEGERS(Fp8, short) \
    FP8_FROM_INTEGERS(Fp8, int) \
    FP8_FROM_INTEGERS(Fp8, long) \
    FP8_FROM_INTEGERS(Fp8, long long) \
    explicit operator float() const { return decode; } \
    explicit operator double() const { return decode; } \
    explicit operator __half() const { return __float2half(decode); } \
    explicit operator __nv_bfloat16() const { return __float2bfloat16(decode); } \
    explicit operator bool() const { return (operator __nv_bfloat16().__x & 0x7fff) != 0; } \
    FP8_TO_INTEGER(char, char) \
    FP8_TO_INTEGERS(char, char) \
    FP8_TO_INTEGERS(short, short) \
    FP8_TO_INTEGERS(int, int) \
    FP8_TO_INTEGERS(long, ll) \
    FP8_TO_INTEGERS(long long, ll) \
  };

#define FP8_LANE(Fp8, shift) __builtin_bit_cast(Fp8, (unsigned char)(__x >> shift))
#define FP8_FROM_2(Fp8, Pair, T) explicit Pair(T value) : __x(Fp8(value.x).__x | Fp8(value.y).__x << 8) {}
#define FP8_TO_2(Fp8, T, Lane) explicit operator T() const { return {Lane(FP8_LANE(Fp8, 0)), Lane(FP8_LANE(Fp8, 8))}; }
#define FP8_FROM_PAIRS(Pair, Quad, T) explicit Quad(T low, T high) : __x(Pair(low).__x | Pair(high).__x << 16) {}

#define FP8_VECTORS(Fp8, Pair, Quad) \
  struct Pair { \
    unsigned short __x; \
    Pair() = default; \
    FP8_FROM_2(Fp8, Pair, float2) \
    FP8_FROM_2(Fp8, Pair, double2) \
    FP8_FROM_2(Fp8, Pair, __half2) \
    FP8_FROM_2(Fp8, Pair, __nv_bfloat162) \
    FP8_TO_2(Fp8, float2, float) \
    FP8_TO_2(Fp8, __half2, __half) \
    FP8_TO_2(Fp8, __nv_bfloat162, __nv_bfloat16) \
  }; \
  struct Quad { \
    unsigned __x; \
    Quad() = default; \
    FP8_FROM_PAIRS(Pair, Quad, __half2) \
    FP8_FROM_PAIRS(Pair, Quad, __nv_bfloat162) \
    explicit Quad(float4 v) : __x(Pair(float2{v.x, v.y}).__x | Pair(float2{v.z, v.w}).__x << 16) {} \
    explicit Quad(double4 v) : __x(Pair(double2{v.x, v.y}).__x | Pair(double2{v.z, v.w}).__x << 16) {} \
    explicit operator float4() const { \
      return {float(FP8_LANE(Fp8, 0)), float(FP8_LANE(Fp8, 8)), float(FP8_LANE(Fp8, 16)), float(FP8_LANE(Fp8, 24))}; \
    } \
  };

#define FP8_TYPES(format, encode, decode) \
  FP8_SCALAR(__nv_fp8_##format, encode, decode) \
  FP8_VECTORS(__nv_fp8_##format, __nv_fp8x2_##format, __nv_fp8x4_##format)

// `widen` makes a float of `a`. `pair_word` names the function on a `Pair` of them.
#define FP8_CONVERSIONS(word, T, widen, pair_word, Pair) \
  unsigned char __nv_cvt_##word##_to_fp8(T a, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
    return __ws_f32_to_fp8(widen, saturation == __NV_SATFINITE, format == __NV_E5M2); \
  } \
  unsigned short __nv_cvt_##pair_word##_to_fp8x2(Pair a, __nv_saturation_t saturation, \
                                                 __nv_fp8_interpretation_t format) { \
    return __nv_cvt_##word##_to_fp8({a.x}, saturation, format) | \
           __nv_cvt_##word##_to_fp8({a.y}, saturation, format) << 8; \
  }

#define E8M0_CONVERSIONS(word, T, widen, pair_word, Pair) \
  unsigned char __nv_cvt_##word##_to_e8m0(T a, __nv_saturation_t saturation, cudaRoundMode rounding) { \
    return __ws_f32_to_e8m0(widen, saturation == __NV_SATFINITE, rounding == cudaRoundPosInf); \
  } \
  unsigned short __nv_cvt_##pair_word##_to_e8m0x2(Pair a, __nv_saturation_t saturation, cudaRoundMode rounding) { \
    return __nv_cvt_##word##_to_e8m0({a.x}, saturation, rounding) | \
           __nv_cvt_##word##_to_e8m0({a.y}, saturation, rounding) << 8; \
  }

__ws_header("cuda_fp8.h") {
  typedef unsigned char __nv_fp8_storage_t;
  typedef unsigned short __nv_fp8x2_storage_t;
  typedef unsigned __nv_fp8x4_storage_t;
  enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
  enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

  FP8_TYPES(e4m3, __ws_f32_to_fp8(value, true, false), __ws_fp8_to_f32(__x, false))
  FP8_TYPES(e5m2, __ws_f32_to_fp8(value, true, true), __ws_fp8_to_f32(__x, true))
  FP8_TYPES(e8m0, __ws_f32_to_e8m0(value, true, true), __ws_e8m0_to_f32(__x))

  FP8_CONVERSIONS(float, float, a, float2, float2)
  FP8_CONVERSIONS(double, double, __ws_f64_to_odd_f32(a), double2, double2)
  FP8_CONVERSIONS(halfraw, __half_raw, __ws_f16_to_f32(a.x), halfraw2, __half2_raw)
  FP8_CONVERSIONS(bfloat16raw, __nv_bfloat16_raw, __ws_bf16_to_f32(a.x), bfloat16raw2, __nv_bfloat162_raw)
  E8M0_CONVERSIONS(float, float, a, float2, float2)
  E8M0_CONVERSIONS(double, double, __ws_f64_to_odd_f32(a), double2, double2)
  E8M0_CONVERSIONS(bfloat16raw, __nv_bfloat16_raw, __ws_bf16_to_f32(a.x), bfloat162raw, __nv_bfloat162_raw)

  __half_raw __nv_cvt_fp8_to_halfraw(unsigned char code, __nv_fp8_interpretation_t format) {
    return {__ws_f32_to_f16_rn(__ws_fp8_to_f32(code, format == __NV_E5M2))};
  }
  __half2_raw __nv_cvt_fp8x2_to_halfraw2(unsigned short codes, __nv_fp8_interpretation_t format) {
    return {__nv_cvt_fp8_to_halfraw(codes, format).x, __nv_cvt_fp8_to_halfraw(codes >> 8, format).x};
  }
  __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(unsigned char code) {
    return {(unsigned short)(__float_as_uint(__ws_e8m0_to_f32(code)) >> 16)};
  }
  __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(unsigned short codes) {
    return {__nv_cvt_e8m0_to_bf16raw(codes).x, __nv_cvt_e8m0_to_bf16raw(codes >> 8).x};
  }
}

// A toolkit's cuda_fp6.h and cuda_fp4.h call these.
__ws_header("cuda_fp8.h") {
  float __internal_halfraw_to_float(__half_raw raw) { return __half2float(raw); }
  float __internal_bf16raw_to_float(__nv_bfloat16_raw raw) { return __bfloat162float(raw); }
  float2 __internal_halfraw2_to_float2(__half2_raw raw) { return __half22float2(raw); }
}
