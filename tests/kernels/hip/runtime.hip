#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

// run: vectors<<<1, 1>>>(f32[1, 2, 3, 4, 0; 4] -> [1, 2, 3, 4, 2, 4.5, 7, 9.5])
extern "C" __global__ void vectors(float4 *p) {
  float4 steps(0, 0.5f, 1, 1.5f);
  p[1] = 2 * p[0] + steps;
  assert(p[0] == make_float4(1, 2, 3, 4) && (-int2(3)).y == -3);
}

// run: narrow<<<1, 1>>>(f16[1.5] -> [2.25], bf16[3] -> [6])
extern "C" __global__ void narrow(__half *h, __hip_bfloat16 *b) {
  _Float16 native = *h;
  *h = __shfl(*h * __half(native), 0);
  *b = __hadd(*b, *b);
}

// run: atomics<<<2, 8>>>(f32[100, 0] -> [-15, -16], i32[0, 0] -> [16, 7])
extern "C" __global__ void atomics(float *f, int *i) {
  atomicMin(f, -1.0f * (blockIdx.x * 8 + threadIdx.x));
  __hip_atomic_fetch_sub(f + 1, 1.0f, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  __atomic_fetch_add(i, 1, __ATOMIC_SEQ_CST);
  int expected = 0;
  __hip_atomic_compare_exchange_strong(i + 1, &expected, 7, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED,
                                       __HIP_MEMORY_SCOPE_AGENT);
}

extern "C" __attribute__((device, const)) unsigned long __ockl_get_local_id(unsigned);
extern "C" __attribute__((device, pure)) float __ocml_exp2_f32(float);

// run: bare<<<1, 2>>>(f32[1, 3] -> [8, 2])
extern "C" __attribute__((global)) void __attribute__((amdgpu_flat_work_group_size(1, 2))) bare(float *p) {
  __attribute__((shared)) float both[2];
  auto *in_lds = (__attribute__((address_space(3))) float *)both;
  int own = __ockl_get_local_id(0);
  in_lds[own] = __ocml_exp2_f32(p[own]);
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  p[own] = both[1 - own];
}
