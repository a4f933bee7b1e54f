// HIP's `float4` and its kin, which have constructors and operators.

template <class T, unsigned N> struct __ws_members {};
template <class T> struct __ws_members<T, 1> { T x; };
template <class T> struct alignas(2 * sizeof(T)) __ws_members<T, 2> { T x, y; };
template <class T> struct __ws_members<T, 3> { T x, y, z; };
template <class T> struct alignas(4 * sizeof(T)) __ws_members<T, 4> { T x, y, z, w; };

#define EACH_MEMBER(target, assignment, source) \
  target.x assignment source.x; \
  if constexpr (N > 1) target.y assignment source.y; \
  if constexpr (N > 2) target.z assignment source.z; \
  if constexpr (N > 3) target.w assignment source.w;

#define SCALAR_OF_VECTOR(U) typename __ws_enable_if<!__is_class(U), int>::type = 0

// These are templates, and not friends, so that a program's own operators on the types are preferred.
#define LANE_OPERATOR(mark) \
  template <class T, unsigned N> constexpr VECTOR& operator mark##=(VECTOR& a, const VECTOR& b) { \
    EACH_MEMBER(a, mark##=, b) \
    return a; \
  } \
  template <class T, unsigned N, class U, SCALAR_OF_VECTOR(U)> constexpr VECTOR& operator mark##=(VECTOR& a, U b) { \
    return a mark##= VECTOR(b); \
  } \
  template <class T, unsigned N> constexpr VECTOR operator mark(VECTOR a, const VECTOR& b) { return a mark##= b; } \
  template <class T, unsigned N, class U, SCALAR_OF_VECTOR(U)> constexpr VECTOR operator mark(VECTOR a, U b) { \
    return a mark##= VECTOR(b); \
  } \
  template <class T, unsigned N, class U, SCALAR_OF_VECTOR(U)> constexpr VECTOR operator mark(U a, const VECTOR& b) { \
    return VECTOR(a) mark b; \
  }

#define VECTOR HIP_vector_type<T, N>

template <class T, unsigned N> struct HIP_vector_type : __ws_members<T, N> {
  typedef T value_type;

  HIP_vector_type() = default;
  constexpr explicit HIP_vector_type(T all) : __ws_members<T, N>{} {
    __ws_members<T, 4> lanes = {all, all, all, all};
    EACH_MEMBER((*this), =, lanes)
  }
  constexpr HIP_vector_type(T x, T y) : __ws_members<T, N>{x, y} {}
  constexpr HIP_vector_type(T x, T y, T z) : __ws_members<T, N>{x, y, z} {}
  constexpr HIP_vector_type(T x, T y, T z, T w) : __ws_members<T, N>{x, y, z, w} {}

  T& operator[](unsigned long lane) { return (&this->x)[lane]; }
  const T& operator[](unsigned long lane) const { return (&this->x)[lane]; }
};

LANE_OPERATOR(+) LANE_OPERATOR(-) LANE_OPERATOR(*) LANE_OPERATOR(/) LANE_OPERATOR(%)
LANE_OPERATOR(&) LANE_OPERATOR(|) LANE_OPERATOR(^) LANE_OPERATOR(<<) LANE_OPERATOR(>>)

template <class T, unsigned N> constexpr VECTOR operator-(const VECTOR& a) { return a * T(-1); }
template <class T, unsigned N> constexpr VECTOR operator~(const VECTOR& a) { return a ^ T(-1); }

template <class T, unsigned N> constexpr bool operator==(const VECTOR& a, const VECTOR& b) {
  bool is_equal = a.x == b.x;
  if constexpr (N > 1) is_equal &= a.y == b.y;
  if constexpr (N > 2) is_equal &= a.z == b.z;
  if constexpr (N > 3) is_equal &= a.w == b.w;
  return is_equal;
}
template <class T, unsigned N> constexpr bool operator!=(const VECTOR& a, const VECTOR& b) { return !(a == b); }

#define HIP_VECTORS(name, T) \
  typedef HIP_vector_type<T, 1> name##1; \
  typedef HIP_vector_type<T, 2> name##2; \
  typedef HIP_vector_type<T, 3> name##3; \
  typedef HIP_vector_type<T, 4> name##4; \
  name##1 make_##name##1(T x) { return name##1(x); }

HIP_VECTORS(char, char) HIP_VECTORS(uchar, unsigned char)
HIP_VECTORS(short, short) HIP_VECTORS(ushort, unsigned short)
HIP_VECTORS(int, int) HIP_VECTORS(uint, unsigned)
HIP_VECTORS(long, long) HIP_VECTORS(ulong, unsigned long)
HIP_VECTORS(longlong, long long) HIP_VECTORS(ulonglong, unsigned long long)
HIP_VECTORS(float, float) HIP_VECTORS(double, double)
#undef VECTOR
