// Clang's builtins that belong to no target.

#define CLANG_BITS(T, suffix, ll) \
  int __builtin_popcount##suffix(T a) { return __popc##ll(a); } \
  int __builtin_parity##suffix(T a) { return __popc##ll(a) & 1; } \
  int __builtin_clz##suffix(T a) { return __clz##ll(a); } \
  int __builtin_ctz##suffix(T a) { return __clz##ll(__brev##ll(a)); } \
  int __builtin_ffs##suffix(T a) { return __ffs##ll(a); }

#define CLANG_WIDTH(T, bits, ll) \
  T __builtin_bswap##bits(T a) { return __nv_bswap##bits(a); } \
  T __builtin_bitreverse##bits(T a) { return __brev##ll(a); } \
  T __builtin_rotateleft##bits(T a, T n) { return a << n % bits | a >> -n % bits; } \
  T __builtin_rotateright##bits(T a, T n) { return a >> n % bits | a << -n % bits; }

// A product that wraps in 128 bits is still outside the range of 64.
#define CHECKED_OPERATION(name, mark) \
  template <class A, class B, class R> bool __builtin_##name##_overflow(A a, B b, R* result) { \
    static_assert(sizeof(A) <= 8 && sizeof(B) <= 8 && sizeof(R) <= 8, "overflow is checked up to 64 bits"); \
    __int128 exact = (unsigned __int128)a mark (unsigned __int128)b; \
    return (*result = exact) != exact; \
  }

// A function of scalars, or of each lane `i` of vectors.
#define ELEMENTWISE(name, parameters, scalar, ...) \
  template <class T> T __builtin_elementwise_##name parameters { \
    if constexpr (__builtin_vec_step(T) == 1) return scalar; \
    else { \
      _Pragma("unroll") for (int i = 0; i < sizeof a / sizeof a[0]; i++) a[i] = __builtin_elementwise_##name(__VA_ARGS__); \
      return a; \
    } \
  }

#define SYNC_OPERATION(name) \
  template <class T> T __sync_fetch_and_##name(T* p, typename __ws_referent<T>::type value) { \
    return __atomic_fetch_##name(p, value, 5); \
  } \
  template <class T> T __sync_##name##_and_fetch(T* p, typename __ws_referent<T>::type value) { \
    return __atomic_##name##_fetch(p, value, 5); \
  }

// Headers that are written for NVRTC define these themselves, unless `__has_builtin` finds them.
__ws_header("clang") {
  CLANG_BITS(unsigned, , )
  CLANG_BITS(unsigned long, l, ll)
  CLANG_BITS(unsigned long long, ll, ll)
  CLANG_WIDTH(unsigned, 32, )
  CLANG_WIDTH(unsigned long, 64, ll)
  unsigned short __builtin_bswap16(unsigned short a) { return __nv_bswap16(a); }
  CHECKED_OPERATION(add, +) CHECKED_OPERATION(sub, -) CHECKED_OPERATION(mul, *)

  template <class T> T __builtin_nontemporal_load(const T* p) { return *p; }
  template <class T> void __builtin_nontemporal_store(typename __ws_referent<T>::type value, T* p) { *p = value; }

  ELEMENTWISE(min, (T a, T b), __ws_lesser(a, b), a[i], b[i])
  ELEMENTWISE(max, (T a, T b), __ws_greater(a, b), a[i], b[i])
  ELEMENTWISE(abs, (T a), __ws_magnitude(a), a[i])
  ELEMENTWISE(fma, (T a, T b, T c), __ws_fused(a, b, c), a[i], b[i], c[i])
  template <class T> T __ws_lesser(T a, T b) {
    if constexpr (T(0.5f) == 0) return a < b ? a : b;
    else if constexpr (sizeof a == 8) return fmin(a, b);
    else return fminf(a, b);
  }
  template <class T> T __ws_greater(T a, T b) {
    if constexpr (T(0.5f) == 0) return a > b ? a : b;
    else if constexpr (sizeof a == 8) return fmax(a, b);
    else return fmaxf(a, b);
  }
  template <class T> T __ws_magnitude(T a) {
    if constexpr (T(0.5f) == 0) return a < 0 ? T(0ull - a) : a;
    else if constexpr (sizeof a == 8) return fabs(a);
    else return fabsf(a);
  }
  template <class T> T __ws_fused(T a, T b, T c) {
    static_assert(__is_same(T, _Float16) || __is_same(T, float) || __is_same(T, double), "this needs floats");
    if constexpr (sizeof a == 2) return __ocml_fma_f16(a, b, c);
    else return fma(a, b, c);
  }
  _Float16 __builtin_fmaf16(_Float16 a, _Float16 b, _Float16 c) { return __ocml_fma_f16(a, b, c); }
  _Float16 __builtin_fabsf16(_Float16 a) { return __ocml_fabs_f16(a); }

  SYNC_OPERATION(add) SYNC_OPERATION(sub) SYNC_OPERATION(and) SYNC_OPERATION(or) SYNC_OPERATION(xor)

  // Hints, which change no result.
  void __builtin_prefetch(const void*, int = 0, int = 3) {}
  constexpr long __builtin_unpredictable(long value) { return value; }
  constexpr long __builtin_expect_with_probability(long value, long, double) { return value; }
}
