// Two pixel shaders. `tiles` draws a texture, and `scene` lays it on a floor that a ball reflects.
typedef float vec4 __attribute__((ext_vector_type(4)));

__device__ float dot(vec4 a, vec4 b) { return __builtin_amdgpu_dp4(a, b); }

__attribute__((amdgpu_ps)) vec4 tiles(vec4 uv) {
  return (uv.x < 0.5f) == (uv.y < 0.5f) ? vec4{0.95f, 0.92f, 0.85f, 1} : vec4{0.75f, 0.2f, 0.15f, 1};
}

__attribute__((amdgpu_ps)) vec4 scene(vec4 uv) {
  const vec4 ball = __builtin_amdgpu_load_imm(0), sky = {0.45f, 0.65f, 0.95f, 1};
  vec4 from = {0, 1, 0, 0}, ray = {1.6f * (uv.x - 0.5f), 0.4f - uv.y, 1, 0};
  ray *= __builtin_amdgpu_rsq(dot(ray, ray));

  vec4 away = from - ball;
  float along = dot(away, ray), inside = along * along - dot(away, away) + 1;
  if (inside > 0) {
    from -= ray * (along + sqrtf(inside));
    ray -= 2 * dot(ray, from - ball) * (from - ball);
  }
  // The texture is read outside any branch, since its level of detail depends on the neighbours.
  vec4 hit = from - ray * (from.y / ray.y);
  vec4 ground = __builtin_amdgpu_tex(hit.xzyw / 2, 0, 2);
  vec4 colour = ray.y < 0 ? ground : sky + (1 - sky) * (1 - ray.y) * (1 - ray.y);
  colour.xyz *= inside > 0 ? 0.85f : 1;
  return colour;
}
