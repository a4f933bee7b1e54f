// A program may declare, overload or replace what the library provides.
// run: names<<<1, 1>>>(f32 4)
typedef unsigned long size_t;
typedef unsigned long long uint64_t;
struct __half { unsigned short bits; };
extern "C" __device__ int printf(const char *, ...);
extern "C" __device__ float sqrtf(float);
__device__ float rsqrtf(float) { return -1; }
template <class T> __device__ T max(T a, T b, T c) { return max(max(a, b), c); }
__device__ float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
namespace std { using ::sqrt; template <class T> __device__ T abs(T) { return 7; } }

extern "C" __global__ void names(float four) {
  int min = 3, y1 = 2;
  assert(sqrtf(four) == 2 && rsqrtf(four) == -1 && max(1.f, four, 2.f) == 4 && ::min(min, y1) == 2);
  assert((make_float2(1, 2) + make_float2(3, four)).y == 6 && std::sqrt(four) == 2 && std::abs(__half{1}.bits) == 7);
  assert(sizeof(size_t) == sizeof(uint64_t));
}
