// Variables in each memory space, their initial values, and raw memory.
// run: memory<<<1, 2, 16>>>(i32 1)
struct Entry { const char *name; const int *value; float weight = 0.5f; };
struct Built { int twice; constexpr Built(int x) : twice(2 * x) {} };
__constant__ int primes[] = {2, 3, 5, 7};
__device__ int grid[2][3] = {{1, 2}, {4}}, zeros[100];
__device__ Entry entries[] = {{"one", &grid[0][1]}, {"two", grid[1], 2}};
__device__ Built built(21);
__device__ double third = 1.0 / 3;
constexpr short squares[] = {0, 1, 4, 9};
const float scale = 1.5f;
template <class T> struct Limits { static constexpr T values[2] = {1, 2}; };
template <class T> __device__ T *dynamic() { extern __shared__ unsigned char bytes[]; return (T *)bytes; }
template <int N> __device__ int &cell() { __shared__ int own; return own; }

extern "C" __global__ void memory(int one) {
  const int me = threadIdx.x;
  assert(primes[me + 2] == 5 + 2 * me && grid[one][me] == 4 * !me && zeros[99 * one] == 0 && squares[me + 2 * one] == 4 + 5 * me);
  assert(entries[me].name[1] == "nw"[me] && *entries[me].value == 2 + 2 * me && entries[!one].weight == 0.5f);
  assert(built.twice == 42 && third * 3 == 1 && scale * one == 1.5f && Limits<char>::values[one] == 2);

  __shared__ Entry tile[2];
  tile[me].weight = me;
  dynamic<double>()[me] = me + 1;
  if (me) cell<0>() = 3; else cell<1>() = 4;
  __syncthreads();
  assert(tile[!me].weight == !me && dynamic<double>()[!me] == 1 + !me && cell<0>() + cell<1>() == 7);

  char text[8] = "abc", copy[8];
  const int local[4] = {9, 8, 7, 6};
  int partial[40] = {one}, *end = partial + 40;
  memset(copy, 'x', sizeof copy);
  memcpy(copy + one, text, 2 + me);
  assert(text[7] == 0 && copy[0] == 'x' && copy[3] == (me ? 'c' : 'x') && local[me] == 9 - me && end[-one] == 0 && end - partial == 40);
  volatile int watched = one;
  watched += 2;
  float real = one;
  assert(watched == 3 && reinterpret_cast<unsigned &>(real) == 0x3f800000 && (size_t)(end - one) % alignof(int) == 0);

  uint3 place = threadIdx;
  dim3 shape = blockDim;
  assert(place.x == me && shape.x * shape.z == 2 && warpSize == 32);
}
