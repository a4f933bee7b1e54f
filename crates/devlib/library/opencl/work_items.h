// Types, the launch, barriers, atomics and copies by a whole work-group.

typedef unsigned long __cl_size_t;
typedef unsigned long __cl_uintptr_t;
typedef long __cl_ptrdiff_t;
typedef long __cl_intptr_t;
typedef unsigned __cl_cl_mem_fence_flags;
typedef int __cl_event_t;

// Headers that kernels share often name these, in functions that the kernel at hand never calls.
typedef unsigned __cl_sampler_t;
struct __cl_image1d_t {};
struct __cl_image1d_array_t {};
struct __cl_image1d_buffer_t {};
struct __cl_image2d_t {};
struct __cl_image2d_array_t {};
struct __cl_image3d_t {};

#define LAUNCH_QUERY(name) FORWARD_1(unsigned long, __cl_get_##name, __ockl_get_##name, unsigned)
LAUNCH_QUERY(global_id) LAUNCH_QUERY(global_size) LAUNCH_QUERY(global_offset)
LAUNCH_QUERY(local_id) LAUNCH_QUERY(local_size) LAUNCH_QUERY(enqueued_local_size)
LAUNCH_QUERY(group_id) LAUNCH_QUERY(num_groups)
unsigned __cl_get_work_dim() { return __ockl_get_work_dim(); }
unsigned long __cl_get_global_linear_id() { return __ockl_get_global_linear_id(); }
unsigned long __cl_get_local_linear_id() { return __ockl_get_local_linear_id(); }

#define GLOBAL_FENCE_FLAG 2
#define MEMORY_FENCE(name) \
  void __cl_##name(unsigned flags) { \
    if (flags & GLOBAL_FENCE_FLAG) __threadfence(); \
    else __threadfence_block(); \
  }
MEMORY_FENCE(mem_fence) MEMORY_FENCE(read_mem_fence) MEMORY_FENCE(write_mem_fence)

ROUTINE void __cl_barrier(unsigned) { __syncthreads(); }

#define NUMBERED(name, number) constexpr int __cl_##name = number;
typedef int __cl_memory_order;
NUMBERED(memory_order_relaxed, 0) NUMBERED(memory_order_acquire, 2) NUMBERED(memory_order_release, 3)
NUMBERED(memory_order_acq_rel, 4) NUMBERED(memory_order_seq_cst, 5)
typedef int __cl_memory_scope;
NUMBERED(memory_scope_work_item, 0) NUMBERED(memory_scope_work_group, 1) NUMBERED(memory_scope_device, 2)
NUMBERED(memory_scope_all_svm_devices, 3) NUMBERED(memory_scope_all_devices, 3) NUMBERED(memory_scope_sub_group, 4)

void __cl_atomic_work_item_fence(unsigned, int order, int scope) {
  if (order == __cl_memory_order_relaxed) return;
  if (scope == __cl_memory_scope_all_devices) __threadfence_system();
  else if (scope == __cl_memory_scope_device) __threadfence();
  else __threadfence_block();
}

void __cl_work_group_barrier(unsigned flags, int scope = __cl_memory_scope_work_group) {
  bool is_wider = scope == __cl_memory_scope_device || scope == __cl_memory_scope_all_devices;
  if (is_wider) __cl_atomic_work_item_fence(flags, __cl_memory_order_release, scope);
  __syncthreads();
  if (is_wider) __cl_atomic_work_item_fence(flags, __cl_memory_order_acquire, scope);
}

#define CL_ATOMIC(name, T, operation) \
  T name(volatile T* p, T value) { return __ws_atomic_##operation##_device(p, value); }
#define CL_ATOMICS(prefix, T, bits, sign) \
  CL_ATOMIC(prefix##add, T, add_##bits) CL_ATOMIC(prefix##xchg, T, exchange_##bits) \
  CL_ATOMIC(prefix##min, T, sign##min_##bits) CL_ATOMIC(prefix##max, T, sign##max_##bits) \
  CL_ATOMIC(prefix##and, T, and_##bits) CL_ATOMIC(prefix##or, T, or_##bits) CL_ATOMIC(prefix##xor, T, xor_##bits) \
  T prefix##sub(volatile T* p, T value) { return __ws_atomic_add_##bits##_device(p, -(__ws_bits_of<T>)value); } \
  T prefix##inc(volatile T* p) { return __ws_atomic_add_##bits##_device(p, 1); } \
  T prefix##dec(volatile T* p) { return __ws_atomic_add_##bits##_device(p, -1); } \
  T prefix##cmpxchg(volatile T* p, T expected, T value) { \
    return __ws_compare_swap_##bits##_device(p, expected, value); \
  }
CL_ATOMICS(__cl_atomic_, int, u32, s)
CL_ATOMICS(__cl_atomic_, unsigned, u32, u)
CL_ATOMICS(__cl_atom_, int, u32, s)
CL_ATOMICS(__cl_atom_, unsigned, u32, u)
CL_ATOMICS(__cl_atom_, long, u64, s)
CL_ATOMICS(__cl_atom_, unsigned long, u64, u)
float __cl_atomic_xchg(volatile float* p, float value) {
  return __uint_as_float(__ws_atomic_exchange_u32_device(p, __float_as_uint(value)));
}

// OpenCL 2.0's types. The front end has the operations that take any of them.
#define ATOMIC_TYPE(name, T) typedef T __cl_atomic_##name;
ATOMIC_TYPE(int, int) ATOMIC_TYPE(uint, unsigned) ATOMIC_TYPE(long, long) ATOMIC_TYPE(ulong, unsigned long)
ATOMIC_TYPE(float, float) ATOMIC_TYPE(double, double) ATOMIC_TYPE(flag, int) ATOMIC_TYPE(size_t, unsigned long)
ATOMIC_TYPE(intptr_t, long) ATOMIC_TYPE(uintptr_t, unsigned long) ATOMIC_TYPE(ptrdiff_t, long)

template <class T, class U> void __cl_atomic_init(volatile T* p, U value) { *p = value; }
#define FLAG_OPERATIONS(suffix, ...) \
  template <class T> bool __cl_atomic_flag_test_and_set##suffix(volatile T* flag __VA_OPT__(,) __VA_ARGS__) { \
    return __opencl_atomic_exchange(flag, 1, __cl_memory_order_seq_cst, __cl_memory_scope_all_devices); \
  } \
  template <class T> void __cl_atomic_flag_clear##suffix(volatile T* flag __VA_OPT__(,) __VA_ARGS__) { \
    __opencl_atomic_store(flag, 0, __cl_memory_order_seq_cst, __cl_memory_scope_all_devices); \
  }
FLAG_OPERATIONS()
FLAG_OPERATIONS(_explicit, int order, int scope = 0)

// The copy is made at once, each work-item taking its share, so waiting for it is a barrier.
template <class T>
void __ws_copy_together(T* to, long to_stride, const T* from, long from_stride, unsigned long count) {
  unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  for (unsigned long index = __ockl_get_local_linear_id(); index < count; index += threads)
    to[index * to_stride] = from[index * from_stride];
}

#define IN_LOCAL __attribute__((address_space(3)))
#define IN_GLOBAL __attribute__((address_space(1)))

template <class T> int __cl_async_work_group_copy(T* to, const T* from, unsigned long count, int event) {
  __ws_copy_together(to, 1, from, 1, count);
  return event;
}
template <class T>
int __cl_async_work_group_strided_copy(IN_LOCAL T* to, const T* from, unsigned long count, long stride, int event) {
  __ws_copy_together(to, 1, from, stride, count);
  return event;
}
template <class T>
int __cl_async_work_group_strided_copy(T* to, const IN_LOCAL T* from, unsigned long count, long stride, int event) {
  __ws_copy_together(to, stride, from, 1, count);
  return event;
}
void __cl_wait_group_events(int, const int*) { __syncthreads(); }
void __cl_prefetch(const volatile void*, unsigned long) {}

template <class T> auto __cl_to_global(T* p) { return (IN_GLOBAL T*)(__isGlobal(p) ? p : nullptr); }
template <class T> auto __cl_to_local(T* p) { return (IN_LOCAL T*)(__isShared(p) ? p : nullptr); }
template <class T> T* __cl_to_private(T* p) { return __isLocal(p) ? p : nullptr; }
unsigned __cl_get_fence(const void* p) { return __isShared(p) ? 1 : GLOBAL_FENCE_FLAG; }
