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
