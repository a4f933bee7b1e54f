// The functions whose result depends on several lanes: geometry, `any`, `all` and shuffles.

// Combines the lanes of a vector by `mark`. A scalar is its own result.
#define FOLD(name, mark) \
  template <class T> T name(T x) { return x; } \
  template <class T, int N> T name(__ws_vector<T, N> v) { \
    if constexpr (N == 2) return v.x mark v.y; \
    else if constexpr (N == 3) return v.x mark v.y mark v.z; \
    else if constexpr (N == 4) return v.x mark v.y mark v.z mark v.w; \
    else return name(v.lo mark v.hi); \
  }
FOLD(__ws_sum_of_lanes, +)
FOLD(__ws_union_of_lanes, |)
FOLD(__ws_intersection_of_lanes, &)

template <class V> int __cl_any(V v) { return __ws_union_of_lanes(v) < 0; }
template <class V> int __cl_all(V v) { return __ws_intersection_of_lanes(v) < 0; }
template <class A, class B, class Mask> auto __cl_select(A a, B b, Mask mask) { return mask ? b : a; }

template <class A, class B> auto __cl_dot(A a, B b) { return __ws_sum_of_lanes(a * b); }

template <class T, int N> __ws_vector<T, N> __cl_cross(__ws_vector<T, N> a, __ws_vector<T, N> b) {
  __ws_vector<T, N> product = 0;
  product.xyz = a.yzx * b.zxy - a.zxy * b.yzx;
  return product;
}

#define GEOMETRY(T, suffix, Wide, f, ...) \
  T __cl_length(T x) { return fabs##f(x); } \
  T __cl_length(__ws_vector<T, 2> v) { return __ocml_hypot##suffix(v.x, v.y); } \
  T __cl_length(__ws_vector<T, 3> v) { return __ocml_len3##suffix(v.x, v.y, v.z); } \
  T __cl_length(__ws_vector<T, 4> v) { return __ocml_len4##suffix(v.x, v.y, v.z, v.w); } \
  T __cl_normalize(T x) { return x != x ? x : __cl_sign##suffix(x); }
FOR_PRECISIONS(GEOMETRY)

template <class A, class B> auto __cl_distance(A a, B b) { return __cl_length(a - b); }

// Dividing by the largest lane first keeps the squares in range. An infinite lane counts as one, and the rest as none.
template <class T, int N> __ws_vector<T, N> __cl_normalize(__ws_vector<T, N> v) {
  typedef decltype(v.x * 1.0f) Wide;
  auto wide = __builtin_convertvector(v, __ws_vector<Wide, N>);
  auto size = wide < 0 ? -wide : wide;
  Wide largest = fmax(fmax(size.x, size.y), fmax(size[N / 4 + 1], size[N - 1]));
  if (__cl_all(wide == 0)) return v;
  wide = size == __builtin_huge_valf() ? (wide < 0 ? (Wide)-1 : (Wide)1) : wide / largest;
  return __builtin_convertvector(wide * rsqrt(__cl_dot(wide, wide)), __ws_vector<T, N>);
}

template <class V> float __cl_fast_length(V v) { return __ws_approx_sqrt(__cl_dot(v, v)); }
template <class A, class B> float __cl_fast_distance(A a, B b) { return __cl_fast_length(a - b); }
template <class V> V __cl_fast_normalize(V v) {
  float square = __cl_dot(v, v);
  return square == 0 ? v : v * rsqrtf(square);
}

// The lane that the low bits of an index choose, by halving, so that the vector stays out of memory.
template <class T, int N> T __ws_chosen_lane(__ws_vector<T, N> v, unsigned index) {
  auto half = index & N / 2 ? v.hi : v.lo;
  if constexpr (N == 2) return half;
  else return __ws_chosen_lane(half, index);
}

template <class T, int N, class Index, int M>
__ws_vector<T, M> __cl_shuffle(__ws_vector<T, N> v, __ws_vector<Index, M> mask) {
  if constexpr (M == 2) return {__ws_chosen_lane(v, mask.x), __ws_chosen_lane(v, mask.y)};
  else return {__cl_shuffle(v, mask.lo), __cl_shuffle(v, mask.hi)};
}

template <class T, int N, class Mask> auto __cl_shuffle2(__ws_vector<T, N> a, __ws_vector<T, N> b, Mask mask) {
  return __cl_shuffle(__ws_vector<T, 2 * N>{a, b}, mask);
}
