// run: positions<<<(2, 1), (1, 2)>>>(i32[0; 4] -> [2200, 2210, 2201, 2211])
kernel void positions(global int *out) {
  size_t x = get_global_id(0), y = get_global_id(1);
  out[y * get_global_size(0) + x] =
      1000 * get_num_groups(0) + 100 * get_local_size(1) + 10 * get_group_id(0) + get_local_id(1) + get_global_id(3);
}

// run: exchange<<<1, 4>>>(i32[1, 2, 3, 4] -> [44, 33, 22, 11], local 16, local 32, i32[10] -> [10])
kernel void exchange(global int *p, local int *first, local long *second, constant int *scale) {
  local int count;
  size_t own = get_local_id(0);
  if (own == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
  first[own] = p[own];
  second[own] = p[own] * *scale;
  barrier(CLK_LOCAL_MEM_FENCE);
  p[own] = first[count - 1 - own] + second[count - 1 - own];
}

// run: copies<<<1, 2>>>(i32[1, 2, 3, 4, 5, 6] -> [1, 3, 5, 4, 5, 6])
kernel void copies(global int *p) {
  local int odd[3];
  event_t event = async_work_group_strided_copy(odd, p, 3, 2, 0);
  wait_group_events(1, &event);
  event = async_work_group_copy(p, odd, 3, 0);
  wait_group_events(1, &event);
}
