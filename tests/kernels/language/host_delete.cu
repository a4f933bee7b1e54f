struct Base { __device__ virtual ~Base() {} };
struct Pooled : Base { static void operator delete(void *); };

__global__ void drop() {
  Base *object = ::new Pooled;
  delete object;  // error: is a host function
}
