// Conversions of a 16-bit float type, and moves of it between lanes, threads and memory.

HALF FROM_BITS(unsigned short bits) { return __builtin_bit_cast(HALF, bits); }
HALF NAMED(__short_as_, )(short bits) { return __builtin_bit_cast(HALF, bits); }
unsigned short NAMED(__, _as_ushort)(HALF a) { return a.__x; }
short NAMED(__, _as_short)(HALF a) { return a.__x; }

float NAMED(__, 2float)(HALF a) { return WIDEN(a); }
HALF NARROW(float a) { return FROM_BITS(BUILTIN(__ws_f32_to_, _rn)(a)); }
HALF NAMED(__double2, )(double a) { return FROM_BITS(BUILTIN(__ws_f64_to_, _rn)(a)); }

#define ROUNDED_FROM(rounding, word, T, builtin) \
  HALF NAMED(__##word##2, _##rounding)(T a) { return FROM_BITS(BUILTIN(__ws_##builtin##_to_, _##rounding)(a)); }
#define ROUNDED_BOTH_WAYS(rounding, word, T, builtin) \
  ROUNDED_FROM(rounding, word, T, builtin) \
  T NAMED(__, 2##word##_##rounding)(HALF a) { return BUILTIN(__ws_, _to_##builtin##_##rounding)(a.__x); }
FOR_ROUNDINGS(ROUNDED_FROM, float, float, f32)
FOR_ROUNDINGS(ROUNDED_BOTH_WAYS, short, short, i16)
FOR_ROUNDINGS(ROUNDED_BOTH_WAYS, ushort, unsigned short, u16)
FOR_ROUNDINGS(ROUNDED_BOTH_WAYS, int, int, i32)
FOR_ROUNDINGS(ROUNDED_BOTH_WAYS, uint, unsigned, u32)
FOR_ROUNDINGS(ROUNDED_BOTH_WAYS, ll, long long, i64)
FOR_ROUNDINGS(ROUNDED_BOTH_WAYS, ull, unsigned long long, u64)

signed char NAMED(__, 2char_rz)(HALF a) { return CLAMPED(BUILTIN(__ws_, _to_i32_rz)(a.__x), -128, 127); }
unsigned char NAMED(__, 2uchar_rz)(HALF a) { return __ws_min_u32(BUILTIN(__ws_, _to_u32_rz)(a.__x), 255); }

PAIR NAMED(make_, 2)(HALF x, HALF y) { return {x, y}; }
PAIR NAMED(__halves2, 2)(HALF x, HALF y) { return {x, y}; }
PAIR NAMED(NAMED(__, 2), 2)(HALF a) { return {a, a}; }
PAIR NAMED(__floats2, 2_rn)(float x, float y) { return {NARROW(x), NARROW(y)}; }
PAIR NAMED(__float22, 2_rn)(float2 a) { return {NARROW(a.x), NARROW(a.y)}; }
PAIR NAMED(__float2, 2_rn)(float a) { return {NARROW(a), NARROW(a)}; }
float2 NAMED(__, 22float2)(PAIR a) { return {WIDEN(a.x), WIDEN(a.y)}; }
PAIR __lowhigh2highlow(PAIR a) { return {a.y, a.x}; }

#define LANE_FUNCTIONS(word, lane) \
  float __##word##2float(PAIR a) { return WIDEN(a.lane); } \
  HALF NAMED(__##word##2, )(PAIR a) { return a.lane; } \
  PAIR NAMED(__##word##2, 2)(PAIR a) { return {a.lane, a.lane}; } \
  PAIR NAMED(__##word##s2, 2)(PAIR a, PAIR b) { return {a.lane, b.lane}; }
LANE_FUNCTIONS(low, x)
LANE_FUNCTIONS(high, y)

FOR_SHUFFLES(SHUFFLE_32, HALF, NAMED(__, _as_ushort), FROM_BITS)
PAIR BUILTIN(__ws_pair_of_, )(unsigned bits) { return PAIR_FROM_BITS(bits); }
unsigned BUILTIN(__ws_bits_of_, x2)(PAIR a) { return PAIR_BITS(a); }
FOR_SHUFFLES(SHUFFLE_32, PAIR, BUILTIN(__ws_bits_of_, x2), BUILTIN(__ws_pair_of_, ))

READ_ONLY_LOAD(HALF, 2)
READ_ONLY_LOAD(PAIR, 4)

HALF atomicAdd(HALF* p, HALF value) { return FROM_BITS(BUILTIN(__ws_atomic_add_, _device)(p, value.__x)); }
PAIR atomicAdd(PAIR* p, PAIR value) { return PAIR_FROM_BITS(BUILTIN(__ws_atomic_add_, x2_device)(p, PAIR_BITS(value))); }
