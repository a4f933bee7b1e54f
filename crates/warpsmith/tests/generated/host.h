// Enough of CUDA to run one block on the host. Each thread is a coroutine, which runs until it must wait for others.
#include <ucontext.h>

#define __global__
#define __device__
#define __constant__
#define __noinline__
#define __shared__ static

extern "C" long write(int, const void *, unsigned long);
typedef unsigned __int128 Threads;

static struct { unsigned x; } threadIdx;
static ucontext_t scheduler, contexts[THREADS];
static Threads awaited[THREADS], finished;
static unsigned long long offered[THREADS];
static const Threads BLOCK = (Threads(1) << THREADS) - 1;

static void meet(Threads members) {
  awaited[threadIdx.x] = members;
  Threads arrived = 0;
  for (int t = 0; t < THREADS; t++) arrived |= Threads(awaited[t] == members) << t;
  for (int t = 0; t < THREADS && arrived == members; t++)
    if (members >> t & 1) awaited[t] = 0;
  if (awaited[threadIdx.x]) swapcontext(&contexts[threadIdx.x], &scheduler);
}

static void (*running)();
static void run_thread() { running(), finished |= Threads(1) << threadIdx.x; }

static void run_block(void (*kernel)()) {
  static char stacks[THREADS][1 << 17];
  running = kernel, finished = 0;
  for (int t = 0; t < THREADS; t++) {
    getcontext(&contexts[t]);
    contexts[t].uc_stack = {stacks[t], 0, sizeof stacks[t]};
    contexts[t].uc_link = &scheduler;
    makecontext(&contexts[t], run_thread, 0);
  }
  while (finished != BLOCK)
    for (unsigned t = 0; t < THREADS; t++)
      if (!(finished >> t & 1) && !awaited[t]) threadIdx.x = t, swapcontext(&scheduler, &contexts[t]);
}

static Threads in_warp(unsigned mask) { return Threads(mask) << (threadIdx.x & ~31); }

static Threads poll(Threads members, bool vote) {
  offered[threadIdx.x] = vote;
  meet(members);
  Threads ayes = 0;
  for (int t = 0; t < THREADS; t++) ayes |= Threads(offered[t] != 0) << t;
  meet(members);
  return ayes & members;
}

static void __syncthreads() { meet(BLOCK); }
static int __syncthreads_and(int vote) { return poll(BLOCK, vote) == BLOCK; }
static int __syncthreads_or(int vote) { return poll(BLOCK, vote) != 0; }
static int __syncthreads_count(int vote) {
  Threads ayes = poll(BLOCK, vote);
  return __builtin_popcountll(ayes) + __builtin_popcountll(ayes >> 64);
}

static void __syncwarp(unsigned mask) { meet(in_warp(mask)); }
static unsigned __ballot_sync(unsigned mask, int vote) { return poll(in_warp(mask), vote) >> (threadIdx.x & ~31); }
static int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) == mask; }
static int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }

// `lane` counts from the start of the caller's segment. Outside it, the caller keeps its own value.
template <class T> T read_lane(unsigned mask, T value, int lane, int width) {
  __builtin_memcpy(&offered[threadIdx.x], &value, sizeof value);
  __syncwarp(mask);
  if (lane >= 0 && lane < width) __builtin_memcpy(&value, &offered[(threadIdx.x & -width) + lane], sizeof value);
  __syncwarp(mask);
  return value;
}
#define SHUFFLE(name, lane) \
  template <class T> T name(unsigned mask, T value, int by, int width) { \
    int own = threadIdx.x % width; \
    return read_lane(mask, value, lane, width); \
  }
SHUFFLE(__shfl_sync, by % width)
SHUFFLE(__shfl_up_sync, own - by)
SHUFFLE(__shfl_down_sync, own + by)
SHUFFLE(__shfl_xor_sync, own ^ by)

template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a > b ? a : b; }

#define ATOMIC(name, result) \
  template <class T> T name(T *at, T value) { T old = *at; *at = result; return old; }
ATOMIC(atomicAdd, old + value)
ATOMIC(atomicSub, old - value)
ATOMIC(atomicAnd, old & value)
ATOMIC(atomicOr, old | value)
ATOMIC(atomicXor, old ^ value)
ATOMIC(atomicMin, min(old, value))
ATOMIC(atomicMax, max(old, value))
ATOMIC(atomicExch, value)
ATOMIC(atomicInc, old >= value ? 0 : old + 1)
ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
template <class T> T atomicCAS(T *at, T expected, T value) { return *at == expected ? atomicExch(at, value) : *at; }

#define __popc __builtin_popcount
#define __popcll __builtin_popcountll
#define __ffs __builtin_ffs
#define __ffsll __builtin_ffsll
static int __clz(unsigned x) { return x ? __builtin_clz(x) : 32; }
static int __clzll(unsigned long long x) { return x ? __builtin_clzll(x) : 64; }
static unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; bit++) reversed |= (x >> bit & 1) << (31 - bit);
  return reversed;
}
static int __mulhi(int a, int b) { return (long long)a * b >> 32; }
static unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
static long long __mul64hi(long long a, long long b) { return __int128(a) * b >> 64; }
static unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return Threads(a) * b >> 64; }
static unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
static unsigned long long pair(unsigned low, unsigned high) { return (unsigned long long)high << 32 | low; }
static unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return pair(low, high) << by % 32 >> 32; }
static unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) { return pair(low, high) >> by % 32; }
static unsigned __byte_perm(unsigned low, unsigned high, unsigned picks) {
  unsigned picked = 0;
  for (int at = 0; at < 4; at++) picked |= (pair(low, high) >> 8 * (picks >> 4 * at & 7) & 255) << 8 * at;
  return picked;
}

#define UNARY(name) extern "C" float name##f(float); extern "C" double name(double);
#define BINARY(name) extern "C" float name##f(float, float); extern "C" double name(double, double);
UNARY(fabs) UNARY(floor) UNARY(ceil) UNARY(trunc) UNARY(rint) UNARY(sqrt) BINARY(fmin) BINARY(fmax) BINARY(copysign)
extern "C" float fmaf(float, float, float);
extern "C" double fma(double, double, double);
