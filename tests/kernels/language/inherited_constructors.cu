// The arguments of an inherited constructor are evaluated before any base is built, and are not copied on their way.

__device__ int events;

struct Earlier {
  int order;
  __device__ Earlier() : order(++events) {}
};

struct Counted {
  int *counts;
  __device__ Counted(int *counts) : counts(counts) {}
  __device__ Counted(const Counted &other) : counts(other.counts) { counts[0]++; }
  __device__ ~Counted() { counts[1]++; }
};

struct Later {
  int value;
  __device__ constexpr Later(int first, const int &second = 10) : value(first + second) {}
  __device__ Later(Counted counted, float2 pair) : value(counted.counts[1] + pair.y) {}
};

struct Both : Earlier, Later {
  using Later::Later;
};

struct Outer : Both {
  using Both::Both;
  int last = ++events;
};

struct Fixed { int number = 7; };
struct Constant : Fixed, Later { using Later::Later; };
static_assert(Constant(1).value == 11 && Constant(1).number == 7, "");

// run: build<<<1, 1>>>(i32[0; 8] -> [0, 1, 11, 2, 13, 4, 5, 6])
extern "C" __global__ void build(int *out) {
  Both both(++events);
  out[2] = both.value;
  out[3] = both.order;
  Outer outer(++events);
  out[4] = outer.value;
  out[5] = outer.order;
  out[6] = outer.last;
  out[7] = Both(Counted(out), make_float2(0, 6)).value;
}
