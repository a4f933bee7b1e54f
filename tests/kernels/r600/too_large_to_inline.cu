// targets: cypress
template <int depth> __device__ void fill(volatile int *p) { fill<depth - 1>(p), fill<depth - 1>(p); }
template <> __device__ void fill<0>(volatile int *p) { *p = 1, *p = 2, *p = 3, *p = 4, *p = 5, *p = 6, *p = 7, *p = 8; }

extern "C" __device__ void huge(int *p) { fill<14>(p), fill<14>(p); }
__global__ void caller(int *p) { huge(p); }  // error: a call to `huge
