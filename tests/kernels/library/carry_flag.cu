// The flag is the adder's carry, so after a subtraction it is set just when nothing was borrowed.
// run: compare<<<1, 3>>>(u32[4, 5, 6] -> [0, 1, 1])
// targets: sm_90
extern "C" __global__ void compare(unsigned *p) {
  asm("sub.cc.u32 %0, %0, 5; addc.u32 %0, 0, 0;" : "+r"(p[threadIdx.x]));
}
// not-amd: it needs inline PTX
