// A volatile vector of two or four lanes is one access, in any memory.
// ptx: ld.global.volatile.v4.b32
// ptx: st.global.volatile.v4.b32
// ptx: st.shared.volatile.v2.b16
// ptx: ld.global.volatile.v4.u8

// run: moves<<<1, 1>>>(i32[1..5, 0; 4] -> [1..5, 4, 3, 2, 1], i16[7, 8] -> [8, 7], u8[1..5] -> [2, 3, 4, 1])
kernel void moves(volatile global int4 *words, volatile global short2 *halves, volatile global uchar4 *bytes) {
  volatile local short2 kept;
  volatile int4 own = words[0];
  const int4 word = own;
  words[1] = word.wzyx;
  kept = *halves;
  const short2 pair = kept;
  *halves = pair.yx;
  const uchar4 four = *bytes;
  *bytes = four.yzwx;
}
