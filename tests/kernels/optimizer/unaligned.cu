// An access that may be misaligned is made in pieces that are not.
// run: shift<<<1, 1>>>(u8[0..12] -> [0, 3..11, 9..12], i32 1)
extern "C" __global__ void shift(unsigned char *bytes, int at) {
  unsigned long long word;
  memcpy(&word, bytes + at + 2, sizeof word);
  memcpy(bytes + at, &word, sizeof word);
}
