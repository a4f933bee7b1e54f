// Parameters beyond the early limit need a later PTX.
// targets: sm_70

template <int N> struct Bytes { char all[N]; };

// ptx: .version 8.1
__global__ void large(char *out, Bytes<4400> bytes) { *out = bytes.all[4399]; }
