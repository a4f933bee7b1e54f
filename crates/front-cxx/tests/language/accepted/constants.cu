// Constant evaluation.
#include "checks.h"

static_assert(-7 / 2 == -3 && -7 % 2 == -1 && -1 >> 1 == -1 && 1 << 31 < 0 && 0u - 1 == 4294967295 && !(-1 < 0u));
static_assert((char)300 == 44 && int(-2.9) == -2 && bool(0.1) && 1.f / 3 != 1. / 3 && float(16777217) == 16777216);
static_assert(((unsigned __int128)1 << 100) / 3 % 1000 == 125 && (__int128)-1 < 0 && ~(unsigned __int128)0 > 0);
static_assert(__builtin_bit_cast(unsigned, 1.f) == 0x3f800000 && __builtin_nanf("") != __builtin_nanf("") && __builtin_huge_val() > 1e308);
static_assert(true || 1 / (sizeof(int) - 4));

constexpr int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
constexpr int control(int n) {
  int sum = 0;
  for (int i = 0;; ++i) {
    if (i == 2) continue;
    if (i > n) break;
    switch (i % 3) { case 0: sum += 100; [[fallthrough]]; case 1: sum += 10; break; default: sum++; }
  }
  do sum *= 2; while (sum < 0);
  while (int rest = sum % 8) sum += rest > 0;
  return sum;
}
static_assert(fibonacci(10) == 55 && control(5) == 488);

template <class T, int N> struct Array {
  T items[N];
  constexpr T &operator[](int i) { return items[i]; }
  constexpr const T &operator[](int i) const { return items[i]; }
  constexpr const T *begin() const { return items; }
  constexpr const T *end() const { return items + N; }
};
constexpr auto sorted(Array<int, 4> a) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < i; j++)
      if (a[i] < a[j]) { int &x = a[i], *y = &a[j], old = x; x = *y; *y = old; }
  return a;
}
constexpr int digits(const Array<int, 4> &a) { int n = 0; for (auto x : a) n = n * 10 + x; return n; }
constexpr auto ordered = sorted({{3, 1, 4, 2}});
static_assert(digits(ordered) == 1234 && ordered.end() - ordered.begin() == 4 && tag<ordered[2]>::value == 3);

constexpr int length(const char *text) { const char *p = text; while (*p) ++p; return p - text; }
constexpr char padded[6] = "ab"; constexpr const char *words[] = {"one", "three"};
static_assert(length("four") == 4 && padded[5] == 0 && length(words[1]) == 5 && sizeof words == 16);

struct Inner { int a = 1, b = a + 1; };
struct Whole : Inner { Inner more[2]; double d; int bits : 4; };
constexpr Whole elided{5, 6, 7}; constexpr Whole braced{{}, {{}, {3}}, 0.5, -3}; constexpr int matrix[2][3] = {1, 2, 3, 4};
static_assert(elided.b == 6 && elided.more[0].b == 8 && elided.more[1].a == 1 && elided.d == 0 && matrix[1][0] == 4 && matrix[1][2] == 0);
static_assert(braced.more[1].b == 4 && braced.bits == -3 && Inner{.b = 9}.a == 1);

struct Counted {
  int copies = 0, moves = 0;
  constexpr Counted() = default;
  constexpr Counted(const Counted &other) : copies(other.copies + 1), moves(other.moves) {}
  constexpr Counted(Counted &&other) : copies(other.copies), moves(other.moves + 1) {}
  constexpr Counted &operator=(const Counted &) { copies += 10; return *this; }
};
struct Wrapper { Counted parts[2]; };
constexpr Counted make() { return Counted(); }
constexpr Counted pass(Counted c) { return c; }
constexpr int copied() { Wrapper a, b = a, c = move(b); a = c; return c.parts[1].copies * 100 + c.parts[1].moves * 1000 + a.parts[0].copies; }
static_assert(make().moves == 0 && pass(make()).moves == 1 && copied() == 1110);

struct Self { const Self *self = this; int value; constexpr Self(int v) : value(v) {} constexpr Self() : Self(4) { value++; } };
constexpr Self self; constexpr const int &extended = 3;
union Choice { int whole; float real; constexpr Choice(float r) : real(r) {} };
static_assert(self.self == &self && self.self->value == 5 && extended == 3 && Choice(2).real == 2);

constexpr int total(std::initializer_list<int> all) { int sum = 0; for (int x : all) sum += x; return sum * all.size(); }
constexpr int closures(int n) {
  auto add = [n](int x) { return x + n; };
  auto counter = [&n, step = 2]() mutable { return n += step++; };
  counter(); counter();
  auto curry = [=](auto a) { return [=](auto b) { return a * b + n; }; };
  int (*plain)(int) = [](int x) { return -x; };
  auto [first, second] = Inner{7};
  return add(1) + curry(2)(3) + plain(100) + second;
}
static_assert(total({1, 2, 3}) == 18 && closures(1) == 2 + 12 - 100 + 8);

constexpr int order() { int i = 0, a[3] = {}; a[i] = ++i; i += i++; return a[1] * 10 + i; }
struct Scaled { int factor; constexpr int times(int x) const { return factor * x; } };
constexpr int (Scaled::*method)(int) const = &Scaled::times;
static_assert(order() == 13 && (Scaled{3}.*method)(4) == 12);

constexpr int fallback(...) { return 1; }
constexpr int seen_as_const() { int x = 1; x = 2; return static_cast<const int &>(x); }
struct Narrow { unsigned long long few : 3, word : 32; };
static_assert(fallback(1, Inner()) == 1 && seen_as_const() == 2 && (unsigned long long)Narrow{1}.few << 40 == 1ull << 40);
HAS_TYPE(+Narrow().few, int); HAS_TYPE(+Narrow().word, unsigned);
static_assert(__builtin_isfinite(1.0) && __builtin_isinf(__builtin_huge_valf()) && __builtin_copysignf(1, -2) == -1);
