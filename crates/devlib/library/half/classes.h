// A 16-bit float type and its pair. Operators are friends, so that they cost nothing in programs that use neither.

struct RAW { unsigned short x; };
struct alignas(4) RAW_PAIR { unsigned short x, y; };

#define QUOTED(text) #text
#define QUOTED_EXPANSION(text) QUOTED(text)
#define WITHOUT(part) QUOTED_EXPANSION(without/NAMED(, part))

#define FROM_NUMBER(T, builtin) \
  HALF(T value) : __x(BUILTIN(__ws_##builtin##_to_, _rn)(value)) {} \
  HALF& operator=(T value) { return *this = HALF(value); }

#define INTEGER_CONVERSIONS(T, builtin) \
  FROM_NUMBER(T, builtin) \
  operator T() const { return BUILTIN(__ws_, _to_##builtin##_rz)(__x); }

#define ARITHMETIC_OPERATOR(T, mark, function) \
  friend T operator mark(T a, T b) { return function(a, b); } \
  friend T& operator mark##=(T& a, T b) { return a = function(a, b); }

#define STEP_OPERATOR(T, mark, function, one) \
  friend T& operator mark(T& a) { return a = function(a, one); } \
  friend T operator mark(T& a, int) { \
    T old = a; \
    a = function(a, one); \
    return old; \
  }

#define COMPARISON_OPERATORS(T, prefix, suffix) \
  friend bool operator==(T a, T b) { return prefix##eq##suffix(a, b); } \
  friend bool operator!=(T a, T b) { return prefix##neu##suffix(a, b); } \
  friend bool operator<(T a, T b) { return prefix##lt##suffix(a, b); } \
  friend bool operator<=(T a, T b) { return prefix##le##suffix(a, b); } \
  friend bool operator>(T a, T b) { return prefix##gt##suffix(a, b); } \
  friend bool operator>=(T a, T b) { return prefix##ge##suffix(a, b); }

#define OPERATORS(T, suffix, divide, one) \
  ARITHMETIC_OPERATOR(T, +, __hadd##suffix) \
  ARITHMETIC_OPERATOR(T, -, __hsub##suffix) \
  ARITHMETIC_OPERATOR(T, *, __hmul##suffix) \
  ARITHMETIC_OPERATOR(T, /, divide) \
  STEP_OPERATOR(T, ++, __hadd##suffix, one) \
  STEP_OPERATOR(T, --, __hsub##suffix, one) \
  friend T operator+(T a) { return a; } \
  friend T operator-(T a) { return __hneg##suffix(a); }

struct HALF {
  unsigned short __x;

  HALF() = default;

  constexpr HALF(const RAW& raw) : __x(raw.x) {}
  HALF& operator=(const RAW& raw) { __x = raw.x; return *this; }
  volatile HALF& operator=(const RAW& raw) volatile { __x = raw.x; return *this; }
  volatile HALF& operator=(const volatile RAW& raw) volatile { __x = raw.x; return *this; }
  operator RAW() const { return {__x}; }
  operator RAW() const volatile { return {__x}; }

  __ws_unless(WITHOUT(_conversions)) {
    explicit HALF(const OTHER_HALF& other) : HALF(WIDEN_OTHER(other)) {}
    FROM_NUMBER(float, f32)
    FROM_NUMBER(double, f64)
    HALF(NATIVE value) : __x(__builtin_bit_cast(unsigned short, value)) {}
    HALF& operator=(NATIVE value) { return *this = HALF(value); }
    operator NATIVE() const { return __builtin_bit_cast(NATIVE, __x); }
    operator float() const { return BUILTIN(__ws_, _to_f32)(__x); }
    constexpr operator bool() const { return (__x & 0x7fff) != 0; }
    operator char() const { return NAMED(__, 2char_rz)(*this); }
    operator signed char() const { return NAMED(__, 2char_rz)(*this); }
    operator unsigned char() const { return NAMED(__, 2uchar_rz)(*this); }
    INTEGER_CONVERSIONS(short, i16)
    INTEGER_CONVERSIONS(unsigned short, u16)
    INTEGER_CONVERSIONS(int, i32)
    INTEGER_CONVERSIONS(unsigned, u32)
    INTEGER_CONVERSIONS(long, i64)
    INTEGER_CONVERSIONS(unsigned long, u64)
    INTEGER_CONVERSIONS(long long, i64)
    INTEGER_CONVERSIONS(unsigned long long, u64)
  }

  __ws_unless(WITHOUT(_operators)) {
    OPERATORS(HALF, , __hdiv, FROM_BITS(ONE_BITS))
    COMPARISON_OPERATORS(HALF, __h, )
  }
};

struct alignas(4) PAIR {
  HALF x, y;

  PAIR() = default;
  constexpr PAIR(const HALF& x, const HALF& y) : x(x), y(y) {}

  PAIR(const RAW_PAIR& raw) : x(RAW{raw.x}), y(RAW{raw.y}) {}
  PAIR& operator=(const RAW_PAIR& raw) { return *this = PAIR(raw); }
  operator RAW_PAIR() const { return {x.__x, y.__x}; }

  __ws_unless(WITHOUT(2_operators)) {
    OPERATORS(PAIR, 2, __h2div, PAIR_FROM_BITS(ONE_BITS * 0x10001u))
    COMPARISON_OPERATORS(PAIR, __hb, 2)
  }
};
