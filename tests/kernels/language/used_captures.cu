// A default captures what the body uses, and nothing else.

struct Unique {
  int value;
  __device__ Unique(int value) : value(value) {}
  Unique(const Unique &) = delete;
};
template <class T> struct Box { T value; };
namespace elsewhere { __device__ int one() { return 1; } }

struct Owner {
  int member;
  __device__ int size() { auto call = [=] { return elsewhere::one(); }; return sizeof call; }
  __device__ auto snapshot() { return [*this] { return [=] { return member; }(); }; }
};

// run: unused<<<1, 1>>>(i32[0; 6] -> [2, 1, 3, 4, 1, 5])
extern "C" __global__ void unused(int *out) {
  Unique name(9);
  out[0] = [=] { Box<int> name; name.value = 2; return name.value; }();
  out[1] = [=] { int sum = 0; for (int name = 0; name < 2; name++) sum += name; return sum; }();
  out[2] = [=] { decltype(name) other(3); return other.value; }();
  int plain = 0;
  auto typed = [=] { static_assert(__is_same(decltype((plain)), const int &)); return sizeof plain; };
  out[3] = typed() * sizeof typed;
  Owner owner{5};
  out[4] = owner.size();
  auto later = owner.snapshot();
  owner.member = 0;
  out[5] = later();
}

// run: nested<<<1, 1>>>(i32[0; 3] -> [13, 1, 21])
extern "C" __global__ void nested(int *out) {
  char small = 1;
  double wide = 2;
  short sum = 10;
  auto outer = [=]() mutable { return [&](auto scale) { return [&] { return sum += small++ + wide * scale; }(); }(1); };
  out[0] = outer();
  out[1] = small;
  out[2] = outer() + 4;
}

// run: bindings<<<1, 1>>>(i32[0; 2] -> [6, 10])
extern "C" __global__ void bindings(int *out) {
  struct { int a, b; } pair{1, 2};
  auto [a, b] = pair;
  auto sum = [&b, a] { return a + b; };
  auto store = [=, &b] { b = a + 9; };
  a = 7, b = 5;
  out[0] = sum();
  store();
  out[1] = b;
}

// run: templates<<<1, 1>>>(i32[0; 3] -> [3, 8, 7])
extern "C" __global__ void templates(int *out) {
  short three[3];
  out[0] = []<class T, int N>(T(&)[N]) { return N; }(three);
  out[1] = [&]<int... Steps>(auto start) { return (start + ... + Steps) + out[0]; }.operator()<1, 2>(2);
  auto twice = [](auto value) { return value + value; };
  int (*of_int)(int) = twice;
  double (*of_double)(double) = twice;
  out[2] = of_int(2) + of_double(1.5);
}
