// Neither a template nor a conversion to another type overrides a virtual function.

struct Base {
  __device__ virtual int number() { return 1; }
  __device__ virtual operator int() { return 2; }
  __device__ virtual operator float() { return 3; }
};

struct Derived : Base {
  template <class T = int> __device__ int number() { return 4; }
  __device__ operator long() { return 5; }
  __device__ operator float() override { return 6; }
};

// run: call<<<1, 1>>>(i32[0; 4] -> [1, 2, 6, 4])
extern "C" __global__ void call(int *out) {
  Derived derived;
  Base &base = derived;
  out[0] = base.number();
  out[1] = base;
  out[2] = float(base);
  out[3] = derived.number();
}
