// An arrival that drops its result needs a later PTX than one that keeps it.
// targets: sm_80
// not-amd: this is PTX

// ptx: .version 7.1
__global__ void arrive(unsigned barrier) { asm volatile("mbarrier.arrive.shared.b64 _, [%0];" : : "r"(barrier)); }
