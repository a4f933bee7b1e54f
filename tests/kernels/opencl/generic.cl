// options: -cl-std=CL2.0

global int launches = 5;

int where(int *p) { return (to_global(p) ? 1 : 0) + (to_local(p) ? 2 : 0) + (to_private(p) ? 4 : 0); }

// run: spaces<<<1, 1>>>(i32[0; 4] -> [1, 2, 4, 6])
kernel void spaces(global int *out) {
  local int shared;
  int own;
  out[0] = where(out);
  out[1] = where(&shared);
  out[2] = where(&own);
  out[3] = ++launches;
}

// run: atomics<<<2, 4>>>(i32[0, 0, 0] -> [16, 1, 1])
kernel void atomics(global atomic_int *p) {
  atomic_fetch_add_explicit(p, 2, memory_order_relaxed, memory_scope_device);
  int expected = 0;
  if (atomic_compare_exchange_strong(p + 1, &expected, 1)) atomic_store(p + 2, atomic_load(p + 2) + 1);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE);
}
