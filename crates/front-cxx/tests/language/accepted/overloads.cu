// Overload resolution. Each candidate returns its own tag.
#include "checks.h"
#define PICKS(n, ...) static_assert(decltype(__VA_ARGS__)::value == n, #__VA_ARGS__)

enum Plain { plain_value };
enum Narrow : char { narrow_value };
tag<1> rank(int); tag<2> rank(double); tag<3> rank(char); tag<4> rank(...);
PICKS(1, rank(short())); PICKS(1, rank(true)); PICKS(2, rank(1.f)); PICKS(3, rank('a'));
PICKS(1, rank(plain_value)); PICKS(3, rank(narrow_value)); PICKS(4, rank(nullptr));

struct A {}; struct B : A {}; struct C : B {};
tag<1> pointer(A *); tag<2> pointer(B *); tag<3> pointer(void *); tag<4> pointer(bool); tag<5> pointer(const B *);
PICKS(2, pointer((C *)0)); PICKS(3, pointer((int *)0)); PICKS(4, pointer((const int *)0)); PICKS(5, pointer((const C *)0));
tag<1> base(const A &); tag<2> base(const B &);
PICKS(2, base(C())); PICKS(1, base(A()));

int variable; const int constant = 0;
tag<1> bind(int &); tag<2> bind(const int &); tag<3> bind(int &&);
PICKS(1, bind(variable)); PICKS(2, bind(constant)); PICKS(3, bind(1)); PICKS(3, bind(move(variable))); PICKS(3, bind(1.0));
PICKS(2, bind(move(constant)));

struct Methods {
  tag<1> get(); tag<2> get() const;
  tag<3> take() &; tag<4> take() &&; tag<5> take() const &;
  static tag<6> mixed(int); tag<7> mixed(long);
} methods;
const Methods fixed{};
PICKS(1, methods.get()); PICKS(2, fixed.get()); PICKS(1, Methods().get());
PICKS(3, methods.take()); PICKS(4, Methods().take()); PICKS(5, fixed.take()); PICKS(6, methods.mixed(1)); PICKS(7, methods.mixed(1l));

struct FromInt { FromInt(int); }; struct ToInt { operator int() const; }; struct Strict { explicit Strict(int); };
struct Several { operator int() const; operator double() const; operator const char *() const; };
struct ToAny { template <class T> operator T *() const; };
tag<1> user(FromInt); tag<2> user(long); tag<3> user(Strict);
tag<1> after(int); tag<2> after(long);
tag<1> text(const char *); tag<2> text(Strict);
PICKS(2, user(1)); PICKS(2, user(ToInt())); PICKS(1, after(ToInt())); PICKS(1, text(Several())); PICKS(1, text(ToAny()));
HAS_TYPE(ToInt() + 1.f, float); HAS_TYPE(-ToInt(), int); HAS_TYPE(true ? ToInt() : 1, int); HAS_TYPE("abc"[ToInt()], const char &);
struct ToPointer { operator float *() const; }; struct ToReference { operator int &(); };
HAS_TYPE(ToPointer()[1], float &); HAS_TYPE(*ToPointer(), float &); HAS_TYPE(ToPointer() == nullptr, bool);
HAS_TYPE(ToReference() += 1, int &); HAS_TYPE(ToReference()++, int); PICKS(1, bind(ToReference()));
HAS_TYPE(true ? A() : B(), A); HAS_TYPE(true ? declval<A &>() : declval<B &>(), A &); HAS_TYPE(true ? 1 : FromInt(1), FromInt);

template <class T> tag<1> order(T); template <class T> tag<2> order(T *); template <class T> tag<3> order(const T *);
tag<4> order(char); template <class T> tag<5> order(list<T>); template <class... T> tag<6> order(list<T...>);
PICKS(1, order(1)); PICKS(2, order(&variable)); PICKS(3, order(&constant)); PICKS(4, order('a')); PICKS(1, order<>('a'));
PICKS(5, order(list<int>())); PICKS(6, order(list<int, int>())); PICKS(6, order(list<>()));
template <class T> tag<1> refer(T &); template <class T> tag<2> refer(const T &); template <class T> tag<3> refer(T &&);
PICKS(1, refer(variable)); PICKS(2, refer(constant)); PICKS(3, refer(1));
template <class T, class U> tag<1> pair(T, U); template <class T> tag<2> pair(T, T); template <class... T> tag<3> pair(T...);
template <class T, class... U> tag<4> pair(T, U...);
PICKS(1, pair(1, 'a')); PICKS(2, pair(1, 1)); PICKS(3, pair()); PICKS(4, pair(1));

namespace space {
  struct Item { friend tag<1> found(Item); friend tag<2> operator+(Item, int); tag<3> operator+(double) const; };
  template <class T> struct Wrap {};
  enum Flag { flag };
  tag<4> found(Flag); template <class T> tag<5> found(Wrap<T>); tag<6> operator|(Flag, Flag); tag<7> found(list<Item>);
}
PICKS(1, found(space::Item())); PICKS(2, space::Item() + 1); PICKS(3, space::Item() + 1.0); PICKS(4, found(space::flag));
PICKS(5, found(space::Wrap<int>())); PICKS(6, space::flag | space::flag); PICKS(7, found(list<space::Item>()));
HAS_TYPE(space::flag & space::flag, int); HAS_TYPE(space::flag | 1, int);

struct Parent { tag<1> f(int); tag<2> f(char); tag<3> g(int); Parent(int, int); };
struct Child : Parent { using Parent::f; using Parent::Parent; tag<4> f(int); tag<5> g(double); };
PICKS(4, Child(1, 2).f(1)); PICKS(2, Child(1, 2).f('a')); PICKS(5, Child(1, 2).g(1));

struct Point { int x, y; };
tag<1> braces(Point); tag<2> braces(int); tag<3> braces(const char *const (&)[3]);
tag<1> listed(std::initializer_list<int>); tag<2> listed(std::initializer_list<double>); tag<3> listed(Point);
PICKS(2, braces({1})); PICKS(1, braces({1, 2})); PICKS(3, braces({"a", "b"})); PICKS(1, listed({1, 2})); PICKS(2, listed({1.0}));

int twin(int); int twin(float); template <class T> T only(T);
tag<1> callback(int (*)(float)); template <class R> tag<2> deduced(R (*)(int)); 
PICKS(1, callback(twin)); PICKS(2, deduced(twin)); HAS_TYPE(&only<char>, char (*)(char));
HAS_TYPE(static_cast<long (&)(long)>(only), long (&)(long));
struct Arrow { Methods *operator->(); }; struct Arrows { Arrow operator->(); tag<8> operator()(int = 0); tag<9> operator++(int); };
PICKS(1, Arrows()->get()); PICKS(8, Arrows()()); PICKS(9, Arrows()++);

// A template's plain names are bound where it is written, and its dependent calls also where it is used.
tag<1> early(long);
template <class T> auto calls_early(T value) { return early(value); }
tag<2> early(int); tag<3> early(A);
PICKS(1, calls_early(1)); PICKS(3, calls_early(A()));
tag<1> member();
struct HasMember { tag<2> member(); };
template <class T> struct Inherits : T { auto plain() { return member(); } auto through_this() { return this->member(); } };
PICKS(1, Inherits<HasMember>().plain()); PICKS(2, Inherits<HasMember>().through_this());

// A member's declaration sees only earlier members, and no function is visible in its own signature.
struct year { int value; };
struct Date {
  constexpr Date(const year &given, int more = later()) : stored(given.value + more) {}
  template <class T> static tag<1> takes(year, T);
  constexpr int year() const { return stored; }
  static constexpr int later() { return 1; }
  int stored;
};
static_assert(Date(year{1}).year() == 2);
PICKS(1, Date::takes(year{}, 0));
namespace space { template <class T> auto found(T *pointer) -> decltype(found(*pointer)); tag<8> found(int, ...); }
PICKS(4, space::found((space::Flag *)0));

struct Gives { operator int &&() &&; operator const int &() &&; };
template <class C> tag<1> holds(C &, typename C::type); template <class T> tag<2> holds(plain<T> &, T);
static_assert(__is_constructible(const int &, Gives));
PICKS(2, holds(declval<plain<int> &>(), 1));
