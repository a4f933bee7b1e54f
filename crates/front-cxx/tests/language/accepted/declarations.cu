// Declarators, literals, enumerations, namespaces and the places where types and expressions look alike.
#include "checks.h"

int (*table[3])(float);
HAS_TYPE(table, int (*[3])(float));
int (*(*returns_array)(int))[2];
HAS_TYPE(*returns_array(0), int (&)[2]);
typedef int Row[4], Function(int), *Pointer;
const Row rows[2] = {};
HAS_TYPE(rows[0][0], const int &);
Function declared;
HAS_TYPE(declared(0), int);
long unsigned const int long mixed = 0;
HAS_TYPE(mixed, const unsigned long long);
void adjusts(const int, int[3], int(int), Row *);
HAS_TYPE(adjusts, void(int, int *, int (*)(int), int (*)[4]));
auto trailing(int a) -> decltype(a * 1.0) (*)[2];
HAS_TYPE(trailing(0), double (*)[2]);

HAS_TYPE(2147483647, int);
HAS_TYPE(2147483648, long);
HAS_TYPE(0x80000000, unsigned);
HAS_TYPE(1ull, unsigned long long);
HAS_TYPE(0xffffffffffffffff, unsigned long);
HAS_TYPE('a', char);
HAS_TYPE(u'a', char16_t);
HAS_TYPE("ab" "c", const char (&)[4]);
static_assert(0b101 == 5 && 017 == 15 && 1'000 == 1000 && 0x1.8p1 == 3 && 1e1f == 10 && '\n' == 10 && '\xff' == -1);
static_assert(0.1f != 0.1 && 16777217.0f == 16777216.0f && sizeof(R"(a\b)") == 4 && U"x"[0] == 'x');
constexpr unsigned long long operator""_k(unsigned long long n) { return n * 1024; }
template <char... Digits> constexpr int operator"" _digits() { return sizeof...(Digits); }
constexpr long double operator""h(long double hours) { return 60 * hours; }
constexpr int operator""_last(const char *text, unsigned long length) { return text[length - 1]; }
static_assert(1.5h == 90 && "ab"_last == 'b' && 2_k == 2048 && 1234_digits == 4);

HAS_TYPE('a' + 'a', int);
HAS_TYPE(1u + 1l, long);
HAS_TYPE(1ul + 1ll, unsigned long long);
HAS_TYPE(1u + 1, unsigned);
HAS_TYPE(1ll * 1.f, float);
HAS_TYPE(char(1) << 1ll, int);
HAS_TYPE(true ? 1 : 2u, unsigned);
HAS_TYPE(true ? 'a' : 'b', char);
HAS_TYPE(true ? nullptr : (int *)0, int *);
HAS_TYPE(true ? (const int *)0 : (void *)0, const void *);
HAS_TYPE((__int128)1 + 1ull, __int128);
int variable;
const int constant = 1;
HAS_TYPE((variable), int &);
HAS_TYPE(variable++, int);
HAS_TYPE(++variable, int &);
HAS_TYPE((0, variable), int &);
HAS_TYPE(true ? variable : constant, const int &);
HAS_TYPE(&rows - &rows, long);

enum Small { one = 1, two, many = two << 4 };
enum Large { large = 0xffffffffu };
enum Negative { minus = -1 };
enum class Byte : unsigned char { low, high = low + 255 };
enum class Later : short;
enum class Later : short { value = 7 };
static_assert(many == 32 && sizeof(Small) == 4 && sizeof(Byte) == 1 && int(Byte::high) == 255 && int(Later::value) == 7);
HAS_TYPE(+one, int);
HAS_TYPE(+large, unsigned);
static_assert(same<__underlying_type(Negative), int> && same<__underlying_type(Small), unsigned>);
static_assert(Byte{3} < Byte::high);

namespace outer::inner { constexpr int value = 1; inline namespace v2 { constexpr int version = 2; } }
namespace alias = outer::inner;
namespace { constexpr int hidden = 3; }
namespace user { using namespace outer; using inner::value; constexpr int both = value + inner::version; }
static_assert(alias::version == 2 && ::hidden == 3 && user::both == 3 && user::inner::v2::version == 2);

struct stat { int size; };
int stat(struct stat *);
static_assert(sizeof(struct stat) == 4);
typedef struct Node { struct Node *next; struct Unseen *other; } Node;
Unseen *unseen;

struct Widget { constexpr Widget(int a = 0, int b = 0) : sum(a + b) {} int sum; };
template <int N> constexpr int less = N;
constexpr int ambiguities(int a, int b) {
  typedef int T;
  T(x) = 1;
  T *p = &a, (&r) = b;
  Widget w(T(a) + 1, b), made{Widget(a).sum};
  Widget(a, b).sum;
  a * b;
  int c = (T)-a + (a)-b + sizeof(T) + sizeof a + (a < b) + (b > (a)) + less<(3 > 2)> + (T(2)) + T{};
  { int T = 2; c += (T)*b; }
  return x + *p + r + w.sum + made.sum + c;
}
static_assert(ambiguities(1, 2) == 1 + 1 + 2 + 4 + 1 + (-2 + 8 + 2 + 1 + 2 + 4));
static_assert(same<list<list<int>>, list<list<int> > > && less<(8 >> 1)> == 4);

// Variables that start as zeros cost nothing, whatever their size.
__device__ float unset[1ll << 32], cleared[1ll << 32] = {0};

// An implicit copy takes a source that is not const if a part's copy needs one.
struct Sloppy { Sloppy(); Sloppy(Sloppy &); Sloppy &operator=(Sloppy &); };
struct HoldsSloppy { Sloppy parts[2]; };
struct FromSloppy : HoldsSloppy {};
static_assert(__is_constructible(FromSloppy, FromSloppy &) && !__is_constructible(FromSloppy, const FromSloppy &));
static_assert(__is_assignable(FromSloppy &, FromSloppy &) && !__is_assignable(FromSloppy &, const FromSloppy &));
