// run: integers<<<1, 1>>>(u8[250, 3, 128, 0, 0; 16] -> [250, 3, 128, 0, 255, 13, 138, 10, 200, 5, 128, 5, 175, 48, 8, 0, 255, 9, 255, 0])
kernel void integers(global uchar4 *p) {
  p[1] = add_sat(p[0], (uchar4)(10));
  p[2] = clamp(p[0], 5, 200);
  p[3] = rotate(p[0], (uchar4)(4));
  p[4] = mad_sat(p[0], p[0], (uchar4)(0));
}

// run: reals<<<1, 1>>>(f32[-1.25, 8, 0; 10] -> [-1.25, 8, 0.75, 0, -2, 8, 0, 8, -5, 32, -1.0772173, 2] ~ 1e-6)
kernel void reals(global float2 *p) {
  p[1] = fract(p[0], p + 2);
  p[3] = fmax(p[0], 0);
  p[4] = ldexp(p[0], 2);
  p[5] = rootn(p[0], (int2)(3));
}

// run: relations<<<1, 1>>>(f32[1, 0x7fc00000], i32[0; 8] -> [0, -1, 1, 1, 0, 7, 8, 7])
kernel void relations(global float2 *in, global int *out) {
  int2 mask = isnan(*in);
  vstore2(mask, 0, out);
  out[2] = isnan(in->y);
  out[3] = any(mask);
  out[4] = all(mask);
  vstore2(select((int2)(7), (int2)(8), mask | 1), 0, out + 5);
  out[7] = select(8, 7, out[2]);
}

// run: geometry<<<1, 1>>>(f32[3e30, 0, 4e30, 0, 0; 8] -> [3e30, 0, 4e30, 0, 0.6, 0, 0.8, 0, -0.8, 0, 0.6, 5e30] ~ 1e-6)
kernel void geometry(global float4 *p) {
  p[1] = normalize(p[0]);
  p[2] = cross(p[1], (float4)(0, 1, 0, 0));
  p[2].w = length(p[0].xyz) * dot(p[1], p[1]);
}

// run: shuffles<<<1, 1>>>(u32[5, 2, 7, 0] -> [11, 7, 13, 5])
kernel void shuffles(global uint4 *p) { *p = shuffle2(*p, (uint4)(10, 11, 12, 13), *p); }
