// Shifts and masks that only move bytes are one permutation for each word.
// ptx: 4x prmt

// run: words<<<1, 1>>>(u32[0x81223384, 0xaabbccdd, 0] -> [0x84332281, 0xcc84aa22, 0x0084dd33])
extern "C" __global__ void words(unsigned *p) {
  const unsigned x = p[0], y = p[1];
  p[0] = x >> 24 | (x >> 8 & 0xff00) | (x << 8 & 0xff0000) | x << 24;
  p[1] = (y << 16 & 0xff000000) | (x << 16 & 0xff0000) | (y >> 16 & 0xff00) | (x >> 16 & 0xff);
  // Two words and a zero are one source too many.
  p[2] = (x << 16 & 0xff0000) | (y << 8 & 0xff00) | (x >> 8 & 0xff);
}

// run: pairs<<<1, 1>>>(u64[0x8122334455667788] -> [0x8877665544332281])
extern "C" __global__ void pairs(unsigned long long *p) {
  unsigned long long x = *p >> 32 | *p << 32;
  x = (x & 0xffff0000ffff0000) >> 16 | (x & 0x0000ffff0000ffff) << 16;
  *p = (x & 0xff00ff00ff00ff00) >> 8 | (x & 0x00ff00ff00ff00ff) << 8;
}
