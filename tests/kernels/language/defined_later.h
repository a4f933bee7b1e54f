// Bodies in a header are read late, and must not see the definitions that follow them.
namespace std {
template <class T> struct tuple_size;
template <class T, class = void> struct size_if_known {};
template <class T> struct size_if_known<T, decltype(void(sizeof(tuple_size<T>)))> : tuple_size<T> {};
template <class T> struct tuple_size<const T> : size_if_known<T> {};
template <size_t N, class T> struct tuple_element { using type = int; };
}

struct Base {};
struct Derived;
struct Plain { int member; };
template <class T> struct Generic { T member; };
template <size_t N, class T> __device__ int get(T) { return -1; }

__device__ int which(const void *) { return 1; }
__device__ int which(const Base *) { return 2; }

__device__ int overload_before(Derived *pointer) { return which(pointer); }
__device__ int binding_before() {
  const auto [plain] = Plain{1};
  auto [generic] = Generic<int>{10};
  return plain + generic;
}

struct Derived : Base {};
template <> struct std::tuple_size<Plain> { static const size_t value = 1; };
template <class T> struct std::tuple_size<Generic<T>> { static const size_t value = 1; };

__device__ int overload_after(Derived *pointer) { return which(pointer); }
__device__ int binding_after() {
  auto [plain] = Plain{1};
  auto [generic] = Generic<int>{10};
  return plain + generic;
}

struct Outer {
  __device__ static int size() { return sizeof(Inner); }
  struct Inner { int member[3]; };
};
