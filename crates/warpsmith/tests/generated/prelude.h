// What every generated program starts with.
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef long long i64;
typedef unsigned __int128 u128;

struct alignas(16) Quad { u32 x, y; u16 low, high; u8 bytes[4]; };
struct Mixed { u8 tag; i64 wide; short small; u32 *link; int nibble : 4; u32 middle : 17; bool flag; };
struct Given { u32 words[16]; short small; u64 wide; };

__device__ const u32 TABLE[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, ~0u};
__constant__ u32 CONSTANTS[16] = {2, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5, 9, 0, 1u << 31, 5};

template <class To, class From> __device__ To bits(const From &from, int at) {
  To to;
  __builtin_memcpy(&to, (const char *)&from + at, sizeof to);
  return to;
}

template <class T> __device__ void put(void *to, int at, T value) {
  __builtin_memcpy((char *)to + at, &value, sizeof value);
}

template <class T> __device__ T quotient(T a, T b) { return b == 0 || b == T(-1) ? a : T(a / b + a % b * u64(3)); }

template <class T> __device__ T least(T a, T b) { return b < a ? b : a; }

template <class T> __device__ T rotated_left(T x, u32 count) {
  const u32 last = 8 * sizeof(T) - 1;
  return x << (count & last) | x >> (-count & last);
}

template <class T> __device__ T rotated_right(T x, u32 count) {
  count %= 8 * sizeof(T);
  return count == 0 ? x : x >> count | x << (8 * sizeof(T) - count);
}

// Keeps a float far from denormals and infinities, in which processors differ.
template <class T> __device__ T tame(T x) {
  T size = x < 0 ? -x : x;
  return size > T(0.001) && size < T(1e6) ? x : T(1.5);
}

__device__ void exchange(u32 &a, u32 &b) { u32 kept = a; a = b; b = kept; }
__device__ bool is_chosen(const u32 *p, u32 x) { if (x & 1) return false; return p[x & 15] > x; }
__device__ __noinline__ Quad stir(Quad q, u32 *p) { q.x += p[q.y & 15]; p[3] ^= q.low; q.bytes[1]++; return q; }
