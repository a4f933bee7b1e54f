// options: -std=c++20

struct Base { __device__ virtual int which() { return 1; } };
struct Middle : Base { __device__ int which() override { return 2; } };
struct Last : Middle { using Base::which; };

struct Halves {
  union { struct { short low, high; }; int whole = 1; };
  __device__ Halves() : low(5), high(0) {}
};

struct Rounded {
  int value;
  __device__ operator bool() const { return true; }
  __device__ bool operator==(const Rounded &other) const { return value == other.value; }
};

// run: members<<<1, 1>>>(i32[0; 3] -> [2, 5, 1])
extern "C" __global__ void members(int *out) {
  Last last;
  out[0] = last.which();
  out[1] = Halves().low;
  out[2] = Rounded{1} != Rounded{2};
}

struct Tagged { int tag; union { int whole; float real; }; struct { int x, y; }; int last; };
struct Pinned {
  int value;
  __device__ Pinned(int value) : value(value) {}
  __device__ Pinned(const Pinned &) : value(-1) {}
};
struct Source { __device__ operator Pinned() const { return 6; } };

// run: initialisers<<<1, 1>>>(i32[0; 5] -> [2, 3, 4, 6, 8])
extern "C" __global__ void initialisers(int *out) {
  Tagged tagged{.tag = 1, .real = 2, .y = 3, .last = 4};
  out[0] = tagged.real, out[1] = tagged.x + tagged.y, out[2] = tagged.last;
  Source source;
  Pinned pinned(source);
  out[3] = pinned.value;
  int both[] = {7, 8};
  auto [first, second]{both};
  out[4] = second;
}
