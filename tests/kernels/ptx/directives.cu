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
