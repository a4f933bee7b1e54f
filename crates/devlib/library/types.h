// The types that need no include.

typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef long clock_t;

template <bool condition, class T> struct __ws_enable_if {};
template <class T> struct __ws_enable_if<true, T> { typedef T type; };

template <int bytes> struct __ws_unsigned_of {};
template <> struct __ws_unsigned_of<1> { typedef unsigned char type; };
template <> struct __ws_unsigned_of<2> { typedef unsigned short type; };
template <> struct __ws_unsigned_of<4> { typedef unsigned type; };
template <> struct __ws_unsigned_of<8> { typedef unsigned long type; };
template <class T> using __ws_bits_of = typename __ws_unsigned_of<sizeof(T)>::type;

#define VECTOR_OF_4(name, T, alignment) \
  struct alignas(alignment) name { T x, y, z, w; }; \
  [[ws::aggregate]] name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }

#define VECTORS(name, T, alignment_of_2, alignment_of_4) \
  struct name##1 { T x; }; \
  struct alignas(alignment_of_2) name##2 { T x, y; }; \
  struct name##3 { T x, y, z; }; \
  [[ws::aggregate]] name##1 make_##name##1(T x) { return {x}; } \
  [[ws::aggregate]] name##2 make_##name##2(T x, T y) { return {x, y}; } \
  [[ws::aggregate]] name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  VECTOR_OF_4(name##4, T, alignment_of_4)

#define WIDE_VECTORS(name, T) \
  VECTORS(name, T, 16, 16) \
  VECTOR_OF_4(name##4_16a, T, 16) \
  VECTOR_OF_4(name##4_32a, T, 32)

VECTORS(char, signed char, 2, 4)
VECTORS(uchar, unsigned char, 2, 4)
VECTORS(short, short, 4, 8)
VECTORS(ushort, unsigned short, 4, 8)
VECTORS(int, int, 8, 16)
VECTORS(uint, unsigned, 8, 16)
VECTORS(float, float, 8, 16)
WIDE_VECTORS(long, long)
WIDE_VECTORS(ulong, unsigned long)
WIDE_VECTORS(longlong, long long)
WIDE_VECTORS(ulonglong, unsigned long long)
WIDE_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

template <class T, int N> using __ws_vector = T __attribute__((ext_vector_type(N)));

template <class T> struct __ws_referent { typedef T type; };
template <class T> struct __ws_referent<T&> { typedef T type; };
template <class T> struct __ws_referent<T&&> { typedef T type; };

namespace std {

// The front end fills in the two members.
template <class T> class initializer_list {
  const T* __first;
  unsigned long __count;

public:
  typedef T value_type;
  typedef const T& reference;
  typedef const T& const_reference;
  typedef unsigned long size_type;
  typedef const T* iterator;
  typedef const T* const_iterator;

  constexpr initializer_list() noexcept : __first(nullptr), __count(0) {}
  constexpr unsigned long size() const noexcept { return __count; }
  constexpr const T* begin() const noexcept { return __first; }
  constexpr const T* end() const noexcept { return __first + __count; }
};

template <class T> constexpr typename __ws_referent<T>::type&& move(T&& value) noexcept {
  return static_cast<typename __ws_referent<T>::type&&>(value);
}
template <class T> constexpr T&& forward(typename __ws_referent<T>::type& value) noexcept {
  return static_cast<T&&>(value);
}
template <class T> constexpr T&& forward(typename __ws_referent<T>::type&& value) noexcept {
  return static_cast<T&&>(value);
}

enum class align_val_t : unsigned long {};

}
