// A store that puts back what was just read is dropped, unless it is part of a vector or something may come between.
// ptx: 1x st.global.v4
// ptx: 3x st.global.b32

struct Particle { float position, speed, mass; int kind, age; };

// run: members<<<1, 1>>>(f32[1, 2, 3, 4, 5] -> [3, 2, 3, 4, 5])
extern "C" __global__ void members(Particle *all) {
  Particle particle = all[threadIdx.x];
  particle.position += particle.speed;
  all[threadIdx.x] = particle;
}

// run: lanes<<<1, 1>>>(f32[1, 2, 3, 4] -> [5, 6, 7, 4])
extern "C" __global__ void lanes(float4 *all) {
  float4 point = *all;
  point.x += point.w, point.y += point.w, point.z += point.w;
  *all = point;
}

// run: restored<<<1, 1>>>(i32[7, 8] -> [7, 8], i32 0)
extern "C" __global__ void restored(int *p, int index) {
  const int kept = p[0];
  p[index] = 0;
  p[0] = kept;
}
