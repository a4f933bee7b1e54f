template <class T, int N> using vec = T __attribute__((ext_vector_type(N)));
typedef vec<int, 4> i4;
typedef int loose __attribute__((ext_vector_type(4), aligned(4)));

static_assert(sizeof(vec<float, 3>) == 16 && alignof(vec<double, 4>) == 32 && alignof(loose) == 4, "");
constexpr i4 steps = {1, 2, 3};
constexpr i4 more = steps.wzyx * 2 + (steps > 1);
static_assert(more.x == 0 && more[1] == 5 && more.hi.lo == 3 && more.s3 == 2, "");
__device__ i4 table[2] = {steps, more};

template <class T, int N> __device__ T sum(vec<T, N> v) {
  T total = 0;
  for (int lane = 0; lane < N; ++lane) total += v[lane];
  return total;
}

__device__ __noinline__ i4 rotated(i4 v, int by) {
  for (int step = 0; step < by; ++step) v = v.yzwx;
  return v;
}

struct Holder { char before; i4 lanes; };

// run: lanes<<<1, 1>>>(i32[1, 2, 3, 4, 0; 8] -> [3, 104, 1, 2, 7, 2, 9, 4, 22, 10, 16, 3], i32 2)
extern "C" __global__ void lanes(i4 *p, int two) {
  i4 v = p[0];
  p[0] = rotated(v, two);
  p[0].y += 100;
  v.zx = (vec<int, 2>){9, 7};
  p[1] = v;
  Holder holder = {0, v};
  holder.lanes[two] = 3;
  p[2] = {sum(v), sum(table[two - 1]), sum(holder.lanes), holder.lanes.even.y};
}

// run: unaligned<<<1, 1>>>(i32[0, 1, 2, 3, 4] -> [0, 4, 3, 2, 1])
extern "C" __global__ void unaligned(int *p) { *(loose *)(p + 1) = ((loose *)(p + 1))->wzyx; }

// run: statements<<<1, 2>>>(i32[3, 9] -> [6, 9])
extern "C" __global__ void statements(int *p) {
  p[threadIdx.x] = ({
    int total = 0;
    if (p[threadIdx.x] > 5) return;
    for (int i = 1; i <= p[threadIdx.x]; ++i) total += i;
    total;
  });
}
