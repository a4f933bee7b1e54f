// An operand can need a later PTX than its instruction does.
// targets: sm_80
// not-amd: this is PTX

// ptx: .version 7.5
__global__ void copy(unsigned to, const int *from, int is_ignored) {
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], 4, p; }"
               : : "r"(to), "l"(from), "r"(is_ignored));
}
