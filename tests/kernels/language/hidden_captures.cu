__device__ int copies;

struct Noisy {
  int value;
  __device__ Noisy(int value) : value(value) {}
  __device__ Noisy(const Noisy &other) : value(other.value) { ++copies; }
};

// run: hidden<<<1, 1>>>(i32[0; 4] -> [5, 0, 10, 1])
extern "C" __global__ void hidden(int *out) {
  Noisy a(1), b(7);
  out[0] = [=](auto two) {
    int a = 3;
    for (auto b : {two}) { a += b; }
    return a;
  }(2);
  out[1] = copies;
  out[2] = [=] {
    int total = 0;
    { const int &b = 3; total += b; }
    return total + b.value;
  }();
  out[3] = copies;
}
