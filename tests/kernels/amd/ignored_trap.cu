// This processor can take s_trap 2 for nothing, so the wave tells the host itself.
// targets: gfx1100
// options: --emit asm

// ptx: s_sendmsg_rtn_b32
// ptx: s_sethalt 5
extern "C" __global__ void fails(int *p) {
  if (*p) __trap();
}
