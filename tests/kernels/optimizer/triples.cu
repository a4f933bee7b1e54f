// Three words in a row are one access on AMD, from each lane or, in two parts, for the whole wave.

// run: moved<<<1, 2>>>(f32[1, 2, 3, 4, 5, 6] -> [11, 22, 33, 14, 25, 36], f32[0, 0, 0, 10, 20, 30], i32 1)
extern "C" __global__ void moved(float3 *points, const float3 *__restrict__ steps, int which) {
  const float3 point = points[threadIdx.x], step = steps[which];
  points[threadIdx.x] = make_float3(point.x + step.x, point.y + step.y, point.z + step.z);
}
