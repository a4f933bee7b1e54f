// run: by_constants<<<1, 4>>>(i32[-2147483648, -7, 13, 2147483647] -> [-306783378, -8, 6, 306783385])
// run: fused<<<1, 1>>>(f32[3, 4, 5] -> [-7, 4, 5])
// no-ptx: div.
// no-ptx: rem.
// ptx: 1x fma.rn.f32
extern "C" __global__ void by_constants(int *p) { p[threadIdx.x] = p[threadIdx.x] / 7 + p[threadIdx.x] % 8; }

extern "C" __global__ void fused(float *p) { p[0] = p[2] - p[0] * p[1]; }

// run: majority<<<1, 1>>>(u32[0xf0f0, 0xcccc, 0xaaaa, 0, 0] -> [0xf0f0, 0xcccc, 0xaaaa, 0xe8e8, 0xe817])
// ptx: 2x lop3
extern "C" __global__ void majority(unsigned *words) {
  const unsigned a = words[0], b = words[1], c = words[2], x = a ^ 255, y = b ^ 255, z = c ^ 255;
  words[3] = (a & b) ^ (a & c) ^ (b & c);
  words[4] = (x & y) | (y & z) | (z & x);
}
