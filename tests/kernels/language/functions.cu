// Lambdas, function pointers, default arguments, packs and structured bindings.
// run: functions<<<1, 1>>>(i32 1)
struct Point { int x, y; };
__device__ int negated(int x) { return -x; }
__device__ int squared(int x) { return x * x; }
__device__ int (*const operations[])(int) = {negated, squared};
__device__ int (*chosen)(int) = squared;
__device__ Point mirrored(Point p) { return {p.y, p.x}; }
__device__ int with_defaults(int a, int b = 2, Point c = {3, 4}) { return a + b + c.y; }
__device__ int next() { static int counter = 10; return counter++; }

__device__ double alternating(int pairs, ...) {
  va_list values;
  va_start(values, pairs);
  double sum = 0;
  while (pairs--) sum += va_arg(values, int), sum += va_arg(values, double);
  va_end(values);
  return sum;
}

template <class F, class... A> __device__ decltype(auto) invoke(F &&f, A &&...a) { return f(static_cast<A &&>(a)...); }
template <class... A> __device__ int digits(A... a) { int n = 0; ((n = n * 10 + a), ...); return [=] { return n + (a + ...); }(); }

struct Counter {
  int count;
  __device__ auto by_pointer() { return [=](int by) { return count += by; }; }
  __device__ auto by_copy() { return [*this]() mutable { return ++count; }; }
  __device__ int nested() { return [&] { return [this] { return twice(); }(); }(); }
  __device__ int twice() const { return 2 * count; }
};

struct Range {
  struct Cursor {
    int at;
    __device__ int operator*() const { return at; }
    __device__ void operator++() { at += 2; }
    __device__ bool operator!=(int end) const { return at < end; }
  };
  int last;
  __device__ friend Cursor begin(Range) { return {0}; }
  __device__ friend int end(Range range) { return range.last; }
};

extern "C" __global__ void functions(int one) {
  Point (*flip)(Point) = one ? mirrored : +[](Point p) { return p; };
  int (&reference)(int) = negated;
  assert(operations[one](3) == 9 && (**operations)(3) == -3 && chosen(4) == 16 && flip({1, 2}).x == 2 && reference(one) == -1);
  assert(with_defaults(one) == 7 && with_defaults(one, 0) == 5 && next() == 10 && next() == 11);

  assert(alternating(2 * one, 'a', 0.5f, one, 2.0) == 100.5 && alternating(0) == 0);

  int value = one, table[2] = {one, 2};
  constexpr int limit = 5;
  constexpr Point origin{6, 7};
  auto by_copy = [=]() mutable { return ++value + table[1]++ + limit; };
  auto by_reference = [&](auto step) -> int & { return value += step; };
  invoke(by_reference, 10) *= 2;
  assert(by_copy() == 9 && by_copy() == 11 && value == 22 && table[1] == 2 && digits(one, 2, 3) == 129);
  assert([] { const int &bound = +limit; return bound + origin.y; }() == 12);
  auto factorial = [](auto self, int n) -> int { return n ? n * self(self, n - 1) : 1; };
  assert(factorial(factorial, 5 * one) == 120);

  Counter counter{one};
  auto copy = counter.by_copy();
  assert(counter.by_pointer()(4) == 5 && copy() == 2 && copy() == 3 && counter.nested() == 10);

  Point points[2] = {{1, 2}, {3, 4}};
  for (auto &[x, y] : points) x += y;
  auto [first, second] = points;
  first.x = 0;
  int sum = 0;
  for (int even : Range{7 * one}) sum += even;
  assert(points[0].x == 3 && second.x == 7 && sum == 12);
}
