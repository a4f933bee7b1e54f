// A kernel has the attributes of all its declarations.
// targets: sm_90
// not-amd: only NVIDIA has clusters

// ptx: .maxntid 96
template <int A, int B> __global__ void late();
template <int B, int A> __global__ void __launch_bounds__(B) late() {}
template __global__ void late<96, 64>();

// ptx: .reqnctapercluster 2
// ptx: .maxntid 160
__global__ void __cluster_dims__(2) both();
__global__ void __launch_bounds__(160) both() {}
