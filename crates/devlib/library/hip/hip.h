// What HIP has beside CUDA's names, and what it has instead of them.

// A name that is declared under this heading loses all its other declarations in HIP source.
__ws_header("HIP's own") {
  #include "vectors.h"
  #include "wave.h"
}

#define HIP_ATOMIC(name, T, operation, scope) \
  T name(T* p, T value) { return __hip_atomic_##operation(p, value, 0, scope); }
#define HIP_COMPARE_SWAP(name, T, scope) \
  T name(T* p, T expected, T value) { \
    __hip_atomic_compare_exchange_strong(p, &expected, value, 0, 0, scope); \
    return expected; \
  }
#define HIP_ARITHMETIC_ATOMICS(T, suffix, scope) \
  HIP_ATOMIC(atomicSub##suffix, T, fetch_sub, scope) \
  HIP_ATOMIC(atomicMin##suffix, T, fetch_min, scope) \
  HIP_ATOMIC(atomicMax##suffix, T, fetch_max, scope) \
  HIP_COMPARE_SWAP(atomicCAS##suffix, T, scope)
#define HIP_ATOMICS(suffix, scope) \
  HIP_ARITHMETIC_ATOMICS(float, suffix, scope) \
  HIP_ARITHMETIC_ATOMICS(double, suffix, scope) \
  HIP_ARITHMETIC_ATOMICS(unsigned long, suffix, scope) \
  HIP_ATOMIC(atomicSub##suffix, unsigned long long, fetch_sub, scope) \
  HIP_ATOMIC(atomicExch##suffix, double, exchange, scope) \
  HIP_ATOMIC(atomicExch##suffix, unsigned long, exchange, scope) \
  HIP_ATOMIC(atomicAdd##suffix, unsigned long, fetch_add, scope) \
  HIP_ATOMIC(atomicAnd##suffix, unsigned long, fetch_and, scope) \
  HIP_ATOMIC(atomicOr##suffix, unsigned long, fetch_or, scope) \
  HIP_ATOMIC(atomicXor##suffix, unsigned long, fetch_xor, scope)

#define HIP_FLOAT_ATOMICS(T, prefix) \
  T prefix##AtomicAdd(T* p, T value) { return atomicAdd(p, value); } \
  T prefix##AtomicMin(T* p, T value) { return atomicMin(p, value); } \
  T prefix##AtomicMax(T* p, T value) { return atomicMax(p, value); }

#define HIP_COMPLEX(Complex, T, f) \
  typedef cu##Complex hip##Complex; \
  hip##Complex make_hip##Complex(T real, T imaginary) { return make_cu##Complex(real, imaginary); } \
  T hipCreal##f(hip##Complex a) { return a.x; } \
  T hipCimag##f(hip##Complex a) { return a.y; } \
  T hipCabs##f(hip##Complex a) { return cuCabs##f(a); } \
  hip##Complex hipConj##f(hip##Complex a) { return cuConj##f(a); } \
  hip##Complex hipCadd##f(hip##Complex a, hip##Complex b) { return cuCadd##f(a, b); } \
  hip##Complex hipCsub##f(hip##Complex a, hip##Complex b) { return cuCsub##f(a, b); } \
  hip##Complex hipCmul##f(hip##Complex a, hip##Complex b) { return cuCmul##f(a, b); } \
  hip##Complex hipCdiv##f(hip##Complex a, hip##Complex b) { return cuCdiv##f(a, b); } \
  hip##Complex hipCfma##f(hip##Complex a, hip##Complex b, hip##Complex c) { return cuCfma##f(a, b, c); }

#define BIT_FIELDS(T, width) \
  T __bitextract_u##width(T bits, unsigned first, unsigned count) { \
    return bits >> first % width & (((T)1 << count % width) - 1); \
  } \
  T __bitinsert_u##width(T bits, T field, unsigned first, unsigned count) { \
    T mask = (((T)1 << count % width) - 1) << first % width; \
    return (bits & ~mask) | (field << first % width & mask); \
  }

__ws_header("hip/hip_runtime.h") {
  typedef unsigned char uchar;
  typedef unsigned short ushort;
  typedef unsigned uint;
  typedef unsigned long ulong;
  typedef unsigned long long ullong;
  typedef cudaError hipError_t;
  typedef struct ihipStream_t* hipStream_t;
  typedef struct ihipEvent_t* hipEvent_t;

  HIP_ATOMICS(, 4)
  HIP_ATOMICS(_system, 5)
  HIP_FLOAT_ATOMICS(float, unsafe) HIP_FLOAT_ATOMICS(double, unsafe)
  HIP_FLOAT_ATOMICS(float, safe) HIP_FLOAT_ATOMICS(double, safe)

  void atomicAddNoRet(float* p, float value) { atomicAdd(p, value); }
  void abort() { __trap(); }
  unsigned __lane_id() { return __ockl_lane_u32(); }
  unsigned long __lanemask_lt() { return (1ul << __lane_id()) - 1; }
  unsigned long __lanemask_gt() { return ~0ul >> (64 - warpSize) & ~1ul << __lane_id(); }
  unsigned long __lanemask_eq() { return 1ul << __lane_id(); }
  unsigned long long __ballot64(int condition) { return __ws_wave_ballot(condition); }
  float powif(float x, int n) { return __ws_pownf(x, n); }
  double powi(double x, int n) { return __ws_pown(x, n); }

  unsigned __mbcnt_lo(unsigned mask, unsigned sum) { return sum + __popc(mask & __lanemask_lt()); }
  unsigned __mbcnt_hi(unsigned mask, unsigned sum) { return sum + __popc(mask & __lanemask_lt() >> 32); }

  BIT_FIELDS(unsigned, 32)
  BIT_FIELDS(unsigned long, 64)
}

__ws_header("hip/hip_bf16.h") {
  typedef __nv_bfloat16 __hip_bfloat16;
  typedef __nv_bfloat162 __hip_bfloat162;
  typedef __nv_bfloat16_raw __hip_bfloat16_raw;
  typedef __nv_bfloat162_raw __hip_bfloat162_raw;
}

__ws_header("hip/hip_bfloat16.h") {
  struct hip_bfloat16 {
    unsigned short data;

    hip_bfloat16() = default;
    explicit hip_bfloat16(float value) : data(__ws_f32_to_bf16_rn(value)) {}
    hip_bfloat16& operator=(float value) { return *this = hip_bfloat16(value); }
    operator float() const { return __ws_bf16_to_f32(data); }

#define ROUNDED_OPERATOR(mark) \
    friend hip_bfloat16 operator mark(hip_bfloat16 a, hip_bfloat16 b) { return hip_bfloat16((float)a mark (float)b); } \
    friend hip_bfloat16& operator mark##=(hip_bfloat16& a, hip_bfloat16 b) { return a = a mark b; }
    ROUNDED_OPERATOR(+) ROUNDED_OPERATOR(-) ROUNDED_OPERATOR(*) ROUNDED_OPERATOR(/)
    friend hip_bfloat16 operator-(hip_bfloat16 a) { return hip_bfloat16(-(float)a); }
  };
}

__ws_header("hip/hip_complex.h") {
  HIP_COMPLEX(FloatComplex, float, f)
  HIP_COMPLEX(DoubleComplex, double, )
  typedef hipFloatComplex hipComplex;
}
