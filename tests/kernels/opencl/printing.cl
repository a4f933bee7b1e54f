// run: print<<<1, 1>>>(i32[7] -> [0])
// prints: 7% 1.5,2.0,3.0 ff,01 -1,5 text
kernel void print(global int *p) {
  *p = printf("%d%% %.1v3hlf %02v2hhx %v2ld %s\n", *p, (float3)(1.5f, 2, 3), (char2)(-1, 1), (long2)(-1, 5), "text");
}
