// `min`, `max`, `abs` and the integer intrinsics that are not one operation of the IR.

#define EXTREMUM(name, Signed, bits) \
  Signed name(Signed a, Signed b) { return __ws_##name##_i##bits(a, b); } \
  unsigned Signed name(unsigned Signed a, unsigned Signed b) { return __ws_##name##_u##bits(a, b); } \
  unsigned Signed name(Signed a, unsigned Signed b) { return __ws_##name##_u##bits(a, b); } \
  unsigned Signed name(unsigned Signed a, Signed b) { return __ws_##name##_u##bits(a, b); }

#define EXTREMA(name) \
  EXTREMUM(name, int, 32) \
  EXTREMUM(name, long, 64) \
  EXTREMUM(name, long long, 64) \
  float name(float a, float b) { return f##name##f(a, b); } \
  double name(double a, double b) { return f##name(a, b); } \
  double name(float a, double b) { return f##name((double)a, b); } \
  double name(double a, float b) { return f##name(a, (double)b); } \
  unsigned u##name(unsigned a, unsigned b) { return __ws_##name##_u32(a, b); } \
  long long ll##name(long long a, long long b) { return __ws_##name##_i64(a, b); } \
  unsigned long long ull##name(unsigned long long a, unsigned long long b) { return __ws_##name##_u64(a, b); }
EXTREMA(min)
EXTREMA(max)

int abs(int a) { return __ws_abs_i32(a); }
long abs(long a) { return __ws_abs_i64(a); }
long long abs(long long a) { return __ws_abs_i64(a); }
float abs(float a) { return fabsf(a); }
double abs(double a) { return fabs(a); }
long labs(long a) { return __ws_abs_i64(a); }
long long llabs(long long a) { return __ws_abs_i64(a); }

int __ffs(int a) { return a ? __clz(__brev(a)) + 1 : 0; }
int __ffsll(long long a) { return a ? __clzll(__brevll(a)) + 1 : 0; }

// The position of the `offset`th set bit from `base` on: upward if that is positive, else downward.
ROUTINE unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  bool is_downward = offset < 0;
  unsigned rest = is_downward ? __brev(mask) >> (31 - base) : mask >> base;
  for (int skipped = abs(offset) - 1; skipped > 0 && rest; --skipped) rest &= rest - 1;
  if (rest == 0) return ~0u;
  int distance = __clz(__brev(rest));
  return is_downward ? base - distance : base + distance;
}

unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  return __ws_byte_permute(low, high, selector & 0x7777);
}
unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

unsigned short __nv_bswap16(unsigned short a) { return __ws_byte_permute(a, 0, 0x4401); }
unsigned __nv_bswap32(unsigned a) { return __ws_byte_permute(a, 0, 0x0123); }
unsigned long long __nv_bswap64(unsigned long long a) {
  return (unsigned long long)__nv_bswap32(a) << 32 | __nv_bswap32(a >> 32);
}

int __mul24(int a, int b) { return (unsigned)(a << 8 >> 8) * (unsigned)(b << 8 >> 8); }
unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }

// Means that cannot overflow, rounded down and up.
int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

unsigned __sad(int a, int b, unsigned sum) { return sum + __ws_max_i32(a, b) - __ws_min_i32(a, b); }
unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + __ws_max_u32(a, b) - __ws_min_u32(a, b); }

#define DOT_PRODUCTS(T, suffix, Byte, Bytes, Short, Shorts) \
  T __dp4a(T a, T b, T sum) { return __ws_dot4_##suffix(a, b, sum); } \
  T __dp4a(Bytes a, Bytes b, T sum) { \
    return __ws_dot4_##suffix(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum); \
  } \
  T __dp2a_lo(T a, T b, T sum) { return (unsigned)sum + (Short)a * (Byte)b + (Short)(a >> 16) * (Byte)(b >> 8); } \
  T __dp2a_hi(T a, T b, T sum) { return __dp2a_lo(a, b >> 16, sum); } \
  T __dp2a_lo(Shorts a, Bytes b, T sum) { return (unsigned)sum + a.x * b.x + a.y * b.y; } \
  T __dp2a_hi(Shorts a, Bytes b, T sum) { return (unsigned)sum + a.x * b.z + a.y * b.w; }
DOT_PRODUCTS(int, i32, signed char, char4, short, short2)
DOT_PRODUCTS(unsigned, u32, unsigned char, uchar4, unsigned short, ushort2)
