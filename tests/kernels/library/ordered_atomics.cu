// CUDA's atomics that take an order and a scope.

constexpr auto relaxed = __NV_ATOMIC_RELAXED;
constexpr auto device = __NV_THREAD_SCOPE_DEVICE;

// run: combine<<<2, 32>>>(i32[0, 0, 100, 0] -> [128, -64, 0, 31])
// ptx: atom.global.add
// ptx: atom.acq_rel.cta
extern "C" __global__ void combine(int *p) {
  __nv_atomic_add(p, 2, relaxed, device);
  __nv_atomic_fetch_sub(p + 1, 1, __NV_ATOMIC_SEQ_CST);
  __nv_atomic_min(p + 2, threadIdx.x, relaxed, __NV_THREAD_SCOPE_CLUSTER);
  if (blockIdx.x == 0) __nv_atomic_fetch_max(p + 3, threadIdx.x, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_BLOCK);
}

// run: transfer<<<1, 1>>>(i32[5] -> [4], i32[0; 6] -> [5, 9, 1, 0, 4, 4])
extern "C" __global__ void transfer(int *p, int *out) {
  int nine = 9, four = 4, expected = 5;
  __nv_atomic_load(p, out, __NV_ATOMIC_ACQUIRE, device);
  __nv_atomic_store(p, &nine, __NV_ATOMIC_RELEASE, device);
  __nv_atomic_exchange(p, out, out + 1, relaxed, device);
  out[2] = __nv_atomic_compare_exchange(p, &expected, &four, false, relaxed, relaxed, device);
  out[3] = __nv_atomic_compare_exchange_n(p, &expected, 7, false, relaxed, relaxed, device);
  out[4] = expected;
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, device);
  out[5] = __nv_atomic_load_n(p, relaxed, device);
}
