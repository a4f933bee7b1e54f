
__device__ unsigned long freed;
__device__ void operator delete(void *p, unsigned long bytes) noexcept {
  freed = bytes;
  free(p);
}

struct Base { __device__ virtual ~Base() {} };
struct Derived : Base { long more[3]; };

// run: sizes<<<1, 1>>>(i32[0, 0] -> [2, 32])
extern "C" __global__ void sizes(int *out) {
  delete new short;
  out[0] = freed;
  delete static_cast<Base *>(new Derived);
  out[1] = freed;
}
