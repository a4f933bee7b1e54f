// Deduction, specialisation, substitution failure and packs.
#include "checks.h"

template <class T> list<T> by_value(T); template <class T> list<T> by_reference(T &); template <class T> list<T> forwarded(T &&);
template <class T, int N> list<T, tag<N>> array(const T (&)[N]);
template <class R, class... A> list<R, A...> function(R (*)(A...));
template <class C, class R, class... A> list<C, R, A...> method(R (C::*)(A...) const);
template <class T, class U = T *, class... V> list<T, U, V...> partly(V...);
const int table[2] = {}; int variable; long sample(char, float); struct S { int m(char) const; };
HAS_TYPE(by_value(table), list<const int *>); HAS_TYPE(by_reference(table), list<const int[2]>);
HAS_TYPE(forwarded(variable), list<int &>); HAS_TYPE(forwarded(1), list<int>); HAS_TYPE(by_value(sample), list<long (*)(char, float)>);
HAS_TYPE(array(table), list<int, tag<2>>); HAS_TYPE(array({1., 2., 3.}), list<double, tag<3>>);
HAS_TYPE(function(sample), list<long, char, float>); HAS_TYPE(method(&S::m), list<S, int, char>);
HAS_TYPE(partly<int>(1.f), list<int, int *, float>); HAS_TYPE((partly<int, char, long>(1, 2u)), list<int, char, long, unsigned>);
template <class T> struct Base {}; struct Derived : Base<char> {};
template <class T> list<T> from_base(const Base<T> *);
template <class T> list<T> not_deduced(T, typename plain<T>::type);
HAS_TYPE(from_base((Derived *)0), list<char>); HAS_TYPE(not_deduced(1.f, 1), list<float>);

template <class T> struct kind : tag<0> {};
template <class T> struct kind<T *> : tag<1> {};
template <class T> struct kind<const T *> : tag<2> {};
template <class T, int N> struct kind<T[N]> : tag<10 + N> {};
template <class T> struct kind<T[]> : tag<3> {};
template <class R, class... A> struct kind<R(A...)> : tag<20 + sizeof...(A)> {};
template <template <class...> class L, class... T> struct kind<L<T...>> : tag<30 + sizeof...(T)> {};
template <class T, class C> struct kind<T C::*> : tag<4> {};
template <int N> struct kind<tag<N>> : tag<N> {};
template <> struct kind<void *> : tag<5> {};
static_assert(kind<int>::value == 0 && kind<int *>::value == 1 && kind<const int *>::value == 2 && kind<int *const>::value == 0);
static_assert(kind<const int[3]>::value == 13 && kind<int[]>::value == 3 && kind<int(int, int)>::value == 22);
static_assert(kind<list<int>>::value == 31 && kind<int S::*>::value == 4 && kind<void *>::value == 5 && kind<tag<77>>::value == 77);

template <class... L> struct joined;
template <class... A, class... B> struct joined<list<A...>, list<B...>> { using type = list<A..., B...>; };
template <class... A, class... B, class... Rest> struct joined<list<A...>, list<B...>, Rest...> : joined<list<A..., B...>, Rest...> {};
static_assert(same<joined<list<int>, list<>, list<char>>::type, list<int, char>>);

template <class T, class = void> struct has_type : tag<0> {};
template <class T> struct has_type<T, void_t<typename T::type>> : tag<1> {};
template <class T> auto adds(int) -> decltype(declval<T>() + declval<T>(), tag<1>());
template <class T> tag<0> adds(...);
template <class T, enable_if_t<(sizeof(T) > 2), int> = 0> tag<1> sized(T);
template <class T, enable_if_t<(sizeof(T) <= 2), int> = 0> tag<2> sized(T);
template <class T> tag<1> narrows(decltype(T{1000}) *); template <class T> tag<0> narrows(...);
class Private { int secret; }; struct Public { int secret; };
template <class T> tag<1> reads(decltype(T::secret) *); template <class T> tag<0> reads(...);
static_assert(has_type<plain<int>>::value && !has_type<int>::value && !has_type<S>::value);
HAS_TYPE(adds<int>(0), tag<1>); HAS_TYPE(adds<int *>(0), tag<0>); HAS_TYPE(adds<S>(0), tag<0>); HAS_TYPE(adds<void>(0), tag<0>);
HAS_TYPE(sized(1), tag<1>); HAS_TYPE(sized('a'), tag<2>); HAS_TYPE(narrows<int>(0), tag<1>); HAS_TYPE(narrows<char>(0), tag<0>);
HAS_TYPE(reads<Public>(0), tag<1>); HAS_TYPE(reads<Private>(0), tag<0>);

template <int... N> struct numbers {};
template <int N, int... Rest> struct count_up : count_up<N - 1, N - 1, Rest...> {};
template <int... Rest> struct count_up<0, Rest...> { using type = numbers<Rest...>; };
template <int... N> constexpr int weigh(numbers<N...>) { return (0 + ... + (N * N)); }
template <class... T> constexpr int subtract_left(T... v) { return (... - v); }
template <class... T> constexpr int subtract_right(T... v) { return (v - ...); }
template <bool... B> constexpr bool all = (B && ...);
template <class... A> struct zip { template <class... B> using with = list<list<A, B>...>; };
template <class... T> using each_with_all = list<list<T, T...>...>;
template <class... T> struct inherits : T... { using T::operator()...; constexpr inherits(T... t) : T(t)... {} };
template <class... T> inherits(T...) -> inherits<T...>;
static_assert(weigh(count_up<4>::type()) == 14 && subtract_left(9, 3, 1) == 5 && subtract_right(9, 3, 1) == 7 && all<> && !all<true, false>);
static_assert(same<zip<int, char>::with<long, bool>, list<list<int, long>, list<char, bool>>>);
static_assert(same<each_with_all<int, char>, list<list<int, int, char>, list<char, int, char>>>);
constexpr inherits visitor{[](int) { return 1; }, [](double) { return 2; }, [](auto *) { return 3; }};
static_assert(visitor(0) == 1 && visitor(0.) == 2 && visitor(table) == 3);

template <class T> struct Outer {
  static const int size; static constexpr T zero{};
  struct Inner; enum { bytes = sizeof(T) };
  template <class U> struct Nested { static constexpr int value = 1; constexpr int get() const; };
  template <class U> struct Nested<U *> { static constexpr int value = 2; };
  constexpr T twice(T) const; template <int N> static constexpr enable_if_t<N % 2, T> odd();
  void never_used() { T::missing(); }
  friend constexpr bool operator==(Outer, Outer) { return bytes == 4; }
  template <class U> friend struct Outer;
};
template <class U> const int Outer<U>::size = sizeof(U);
template <class T> struct Outer<T>::Inner { T value; };
template <class X> constexpr X Outer<X>::twice(X x) const { return x + x + zero; }
template <class T> template <int M> constexpr enable_if_t<M % 2, T> Outer<T>::odd() { return M; }
template <class T> template <class U> constexpr int Outer<T>::Nested<U>::get() const { return sizeof(T) + sizeof(U); }
template <> constexpr char Outer<char>::twice(char) const { return 0; }
static_assert(Outer<short>::size == 2 && sizeof(Outer<long>::Inner) == 8 && Outer<int>().twice(2) == 4 && Outer<char>().twice(2) == 0);
static_assert(Outer<int>::odd<3>() == 3 && Outer<int>::Nested<int *>::value == 2 && Outer<int>::Nested<char>().get() == 5);
static_assert(Outer<int>() == Outer<int>() && !(Outer<char>() == Outer<char>()));
template <class T> constexpr int through() { return T::template Nested<int>::value + typename T::template Nested<char>().get(); }
static_assert(through<Outer<char>>() == 3);

template <class T> constexpr int special(T) { return 1; }
template <> constexpr int special(char) { return 2; }
template <> constexpr int special<long>(long) { return 3; }
template <class T> constexpr T pi = T(3.5); template <> constexpr char pi<char> = 'p'; template <class T> constexpr int pi<T *> = 0;
static_assert(special(1) + special('a') + special(1l) == 6 && pi<int> == 3 && pi<float> == 3.5 && pi<char> == 'p' && pi<int *> == 0);

constexpr int square(int x) { return x * x; } constexpr int global = 5; struct Pair { int first, second; };
template <int (*F)(int), const int &R, int Pair::*M, auto V> constexpr auto values() { return F(R) + Pair{1, 2}.*M + V; }
static_assert(values<square, global, &Pair::second, 1ll>() == 28); HAS_TYPE((values<&square, global, &Pair::first, 1ll>()), long long);
template <class T, T V> struct constant { constexpr operator T() const { return V; } };
template <class T, T V> constexpr T unwrap(constant<T, V>) { return V; }
static_assert(unwrap(constant<char, 7>()) == 7 && tag<constant<int, 3>{}>::value == 3 && constant<int, 2>() * 2 == 4);

template <class T = int, int N = sizeof(T)> struct Declared;
template <class U, int M> struct Declared : tag<M> { using self = Declared; template <template <class, int> class> struct Takes {}; Takes<Declared> takes; };
static_assert(Declared<>::value == 4 && same<Declared<char>::self, Declared<char, 1>>);
template <class T, class U> struct Both { constexpr Both(T, const U &) {} }; template <class T> struct Box { T value; }; template <class T> Box(T) -> Box<T>;
HAS_TYPE(Both(1, 'a'), Both<int, char>); HAS_TYPE(Box{1.f}, Box<float>);

template <class T> constexpr auto branch(T value) { if constexpr (sizeof(T) == 1) return 1.f; else if constexpr (same<T, int>) return value; else return value.missing; }
HAS_TYPE(branch('a'), float); HAS_TYPE(branch(1), int);
decltype(auto) as_declared() { return variable; } decltype(auto) as_reference() { return (variable); } auto &&universal = variable; const auto *pointer = &variable;
HAS_TYPE(as_declared(), int); HAS_TYPE(as_reference(), int &); HAS_TYPE(universal, int &); HAS_TYPE(pointer, const int *);
template <class T> struct Curious { constexpr int call() const { return static_cast<const T *>(this)->own; } };
struct Concrete : Pair, Curious<Concrete> { int own; };
static_assert(Concrete{{}, {}, 6}.call() == 6);

template <class T, class Size = int> struct View {
  using pointer = const T *;
  typedef Size size_type;
  View(pointer, size_type);
  template <class U> View(U, list<View>);
};
HAS_TYPE(View(table, 2l), View<int, long>); HAS_TYPE(View(0, list<View<char>>()), View<char, int>);

class HidesType { using type = int; };
static_assert(!has_type<HidesType>::value);
template <class T> tag<1> swaps(T &, typename plain<T>::type &); template <class T> tag<2> swaps(list<T> &, list<T> &);
HAS_TYPE(swaps(declval<list<int> &>(), declval<list<int> &>()), tag<2>);
void safe() noexcept; template <bool B> using Callback = void (*)() noexcept(B);
HAS_TYPE(&safe, Callback<true>); HAS_TYPE(function(safe), list<void>);
static_assert(noexcept(Callback<true>()()) && __is_constructible(Callback<false>, Callback<true>) && !__is_constructible(Callback<true>, Callback<false>));

// Substitution stops at the first element that fails.
template <class T> struct explodes { static_assert(sizeof(T) == 0); static constexpr bool value = true; };
template <class... P> list<enable_if_t<P::value>...> conjoin(int); template <class...> tag<0> conjoin(...);
HAS_TYPE((conjoin<tag<0>, explodes<int>>(0)), tag<0>);
using ConstPair = const Pair;
struct Calls { using Plain = short (*)(long); operator Plain() const; double operator()(char, char); };
HAS_TYPE(ConstPair{}, const Pair); HAS_TYPE(Calls()(1), short); HAS_TYPE(Calls()(1, 2), double);

namespace deduced_values {
// A value is deduced only for a parameter of its own type, unless it is a length.
template <unsigned long N> struct Wide {};
template <unsigned long... N> struct Wides {};
template <int N> constexpr int kind(Wide<N>) { return 1; }
template <int... N> constexpr int kind(Wides<N...>) { return 1; }
template <int N> constexpr int kind(const char (&)[N]) { return N; }
constexpr int kind(...) { return 0; }
static_assert(kind(Wide<1>()) == 0 && kind(Wides<1, 2>()) == 0 && kind("ab") == 3);

template <class T> struct Table { static const int values[]; };
template <class T> const int Table<T>::values[] = {1, 2, 3};
static_assert(sizeof(Table<int>::values) == 12);
}

namespace strict_substitutions {
// What is tolerated in a statement still fails in a substitution.
template <class To, class From, class = void> constexpr bool reinterprets = false;
template <class To, class From>
constexpr bool reinterprets<To, From, void_t<decltype(reinterpret_cast<To>(declval<From>()))>> = true;
static_assert(reinterprets<const char *, const int *> && reinterprets<long, int *> && reinterprets<char &, int &>);
static_assert(!reinterprets<char *, const int *> && !reinterprets<char &, volatile int &>);
static_assert(!reinterprets<char **, const int **> && !reinterprets<int, int *>);

struct Empty {};
struct Made { Made(); int value; };
struct Unset { const int value; };
struct Set { const int value = 1; const Made made; const Empty empty; };
struct Holds { Unset inner; };
struct Derives : Unset { Derives() = default; };
struct Provides : Unset { Provides(); };
union Skips { Made made; int value; };
union Mixed { const int fixed; int value; };
static_assert(!__is_constructible(Unset) && !__is_constructible(Holds) && !__is_constructible(Derives));
static_assert(!__is_constructible(Skips));
static_assert(__is_constructible(Set) && __is_constructible(Provides) && __is_constructible(Mixed));

template <class> struct One;
template <class, class> struct Two;
template <class, int = 0> struct Defaulted;
template <template <class> class> constexpr int arity(int) { return 1; }
template <template <class, class> class> constexpr int arity(long) { return 2; }
template <template <int> class> constexpr int arity(char) { return 3; }
static_assert(arity<One>('a') == 1 && arity<Two>(0) == 2 && arity<Defaulted>(0L) == 1 && arity<tag>(0) == 3);
static_assert(arity<list>(0) == 1 && arity<list>(0L) == 2);
}
