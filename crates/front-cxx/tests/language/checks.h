// The few traits that the test files need.
template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;
#define HAS_TYPE(expression, ...) static_assert(same<decltype(expression), __VA_ARGS__>, #expression)

template <class T> T &&declval() noexcept;
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;
template <class...> using void_t = void;
template <class T> struct plain { using type = T; };
template <class T> struct plain<T &> { using type = T; };
template <class T> struct plain<T &&> { using type = T; };
template <class T> constexpr typename plain<T>::type &&move(T &&value) {
  return static_cast<typename plain<T>::type &&>(value);
}
template <class T> constexpr T &&forward(typename plain<T>::type &value) { return static_cast<T &&>(value); }
template <int N> struct tag { static constexpr int value = N; };
template <class...> struct list {};
