// Atomic functions. `suffix` is what the scope adds to a function's name.

#define ATOMIC(name, T, operation, scope) T name(T* p, T value) { return __ws_atomic_##operation##_##scope(p, value); }

#define ATOMIC_ON_INTEGERS(name, signed_operation, unsigned_operation, scope) \
  ATOMIC(name, int, signed_operation##_u32, scope) \
  ATOMIC(name, unsigned, unsigned_operation##_u32, scope) \
  ATOMIC(name, unsigned long long, unsigned_operation##_u64, scope)

#define ATOMIC_ON_ALL_INTEGERS(name, signed_operation, unsigned_operation, scope) \
  ATOMIC_ON_INTEGERS(name, signed_operation, unsigned_operation, scope) \
  ATOMIC(name, long long, signed_operation##_u64, scope)

#define COMPARE_SWAP(name, T, bits, scope) \
  T name(T* p, T expected, T value) { return __ws_compare_swap_##bits##_##scope(p, expected, value); }

#define ATOMICS(suffix, scope) \
  ATOMIC_ON_INTEGERS(atomicAdd##suffix, add, add, scope) \
  ATOMIC(atomicAdd##suffix, float, add_f32, scope) \
  ATOMIC(atomicAdd##suffix, double, add_f64, scope) \
  /* Each element is atomic by itself, which is all that CUDA promises. */ \
  float2 atomicAdd##suffix(float2* p, float2 v) { \
    return {__ws_atomic_add_f32_##scope(&p->x, v.x), __ws_atomic_add_f32_##scope(&p->y, v.y)}; \
  } \
  float4 atomicAdd##suffix(float4* p, float4 v) { \
    return {__ws_atomic_add_f32_##scope(&p->x, v.x), __ws_atomic_add_f32_##scope(&p->y, v.y), \
            __ws_atomic_add_f32_##scope(&p->z, v.z), __ws_atomic_add_f32_##scope(&p->w, v.w)}; \
  } \
  int atomicSub##suffix(int* p, int value) { return __ws_atomic_add_u32_##scope(p, 0u - value); } \
  unsigned atomicSub##suffix(unsigned* p, unsigned value) { return __ws_atomic_add_u32_##scope(p, 0u - value); } \
  ATOMIC_ON_INTEGERS(atomicExch##suffix, exchange, exchange, scope) \
  float atomicExch##suffix(float* p, float value) { \
    return __uint_as_float(__ws_atomic_exchange_u32_##scope(p, __float_as_uint(value))); \
  } \
  ATOMIC_ON_ALL_INTEGERS(atomicMin##suffix, smin, umin, scope) \
  ATOMIC_ON_ALL_INTEGERS(atomicMax##suffix, smax, umax, scope) \
  ATOMIC_ON_ALL_INTEGERS(atomicAnd##suffix, and, and, scope) \
  ATOMIC_ON_ALL_INTEGERS(atomicOr##suffix, or, or, scope) \
  ATOMIC_ON_ALL_INTEGERS(atomicXor##suffix, xor, xor, scope) \
  ATOMIC(atomicInc##suffix, unsigned, increment_u32, scope) \
  ATOMIC(atomicDec##suffix, unsigned, decrement_u32, scope) \
  COMPARE_SWAP(atomicCAS##suffix, unsigned short, u16, scope) \
  COMPARE_SWAP(atomicCAS##suffix, int, u32, scope) \
  COMPARE_SWAP(atomicCAS##suffix, unsigned, u32, scope) \
  COMPARE_SWAP(atomicCAS##suffix, unsigned long long, u64, scope)

ATOMICS(, device)
ATOMICS(_block, block)
ATOMICS(_system, system)

// For `__nv_atomic_*`, which the front end provides.
enum __ws_atomic_order {
  __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST
};
enum __ws_atomic_scope {
  __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM
};
