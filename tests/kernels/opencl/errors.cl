kernel void blur(read_only image2d_t image) {}  // error: images are not supported
kernel void loose(int *p) {}  // error: must be to `__global`

kernel void misuse(global int *g, local int *l, constant int *c, float4 f) {
  int own;
  g = l;  // error: cannot be converted
  g = (global int *)&own;  // error: different address spaces
  *c = 1;  // error: cannot be assigned to
  (int4)f;  // error: `float4` cannot be cast to `int4`
  (float4)(1, 2, 3);  // error: needs 4 values
  fmax(f, f.xy);  // error: no `fmax` takes
  convert_int2(f);  // error: no `convert_int2` takes
  as_int(f);  // error: differ in size
  printf("%v2hlf", f);  // error: number of lanes
  threadIdx.x;  // error: `threadIdx` is not declared
  enqueue_kernel(0);  // error: device-side queues are not supported
  global float *other = g;  // warning: with no cast
}
