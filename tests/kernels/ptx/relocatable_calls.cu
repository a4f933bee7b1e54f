// Relocatable code calls as other compilers' code does.
// options: -rdc=true
#include <cuda_fp16.h>

#define CALLED __device__ __noinline__

struct Mixed { char a; short b; float c; };
struct Three { char all[3]; };
struct Empty {};
struct Counted {
  int n;
  __device__ Counted(int n) : n(n) {}
  __device__ Counted(const Counted &other) : n(other.n + 1) {}
};

// ptx: _Z6narrowas(.param .b32
CALLED signed char narrow(signed char a, short b) { return a + b; }
CALLED Mixed turned(Mixed m, Empty, float4 v) { return {char(m.b), m.a, m.c + v.w}; }
CALLED Three reversed(Three t) { return {{t.all[2], t.all[1], t.all[0]}}; }
CALLED __int128 doubled(__int128 n) { return n * 2; }
CALLED Counted same(Counted c) { return c; }
CALLED const Mixed &referred(const Mixed &m, signed char &c) { return c = -3, m; }
CALLED __half2 swapped(__half2 pair, __half h) { return __halves2half2(__high2half(pair), h); }
template <class F> CALLED auto called(F f, short s) { return f(s); }

struct Left { int left = 1; virtual __device__ short side() { return -1; } };
struct Right { int right = 2; virtual __device__ Mixed make(short, Mixed m) { return m; } };
struct Both : Left, Right {
  CALLED Mixed make(short s, Mixed m) override { return {m.a, s, m.c + right}; }
  CALLED Three three(signed char c) const { return {{char(c), char(left), 0}}; }
};
CALLED Mixed made(Right &right) { return right.make(-7, {1, 2, 3}); }

// run: calls<<<1, 1>>>(i32[0; 14] -> [-5, 2, 1, 7, 3, 3, 7, -2, 6, -24, -7, 5, -9, 12], i32 1)
extern "C" __global__ void calls(int *p, int one) {
  p[0] = narrow(-2 * one, -3);
  Mixed (*volatile pointer)(Mixed, Empty, float4) = turned;
  Mixed m = pointer({1, 2, 3}, {}, {0, 0, 0, 4});
  p[1] = m.a, p[2] = m.b, p[3] = m.c;
  p[4] = reversed({{1, 2, 3}}).all[0];
  p[5] = doubled((__int128)(3 * one) << 63) >> 64;
  p[6] = same(Counted(6)).n;
  signed char c;
  p[7] = referred(m, c).b, p[7] += c;
  __half2 pair = swapped(__floats2half2_rn(1, 2), __float2half(4));
  p[8] = __low2float(pair) + __high2float(pair);
  p[9] = called([m](short s) { return Mixed{0, short(s * m.a), 0}; }, -12).b;
  Both both;
  m = made(both);
  p[10] = m.b, p[11] = m.c;
  Three (Both::*volatile method)(signed char) const = &Both::three;
  p[12] = (signed char)(both.*method)(-9).all[0];
  p[13] = turned(turned({4, 0, 4}, {}, {0, 0, 0, 4}), {}, {0, 0, 0, 4}).c;
}
