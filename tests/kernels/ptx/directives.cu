// What the driver and the linker read of a kernel.
// targets: sm_90
// not-amd: only NVIDIA has clusters
// options: -rdc=true

// Every unit that instantiates a template has a copy.
// ptx: .weak .entry _Z4fillIiEvPT_
template <class T> __global__ void fill(T *p) { *p = 1; }
template __global__ void fill<int>(int *);

// ptx: .explicitcluster
// no-ptx: .reqnctapercluster
__global__ void __cluster_dims__() any_cluster() {}

// Other units may have kernels of these names.
// run: _Z5localPi<<<1, 1>>>(i32[0] -> [2])
// no-ptx: .visible .entry _Z5local
static __global__ void local(int *p) { *p = 2; }

// ptx: .entry _ZN12_GLOBAL__N_17unnamedEv
// no-ptx: .visible .entry _ZN12_GLOBAL__N_1
namespace {
__global__ void unnamed() {}
}
