// The driver would refuse the whole module.
// targets: sm_60
// not-amd: the limit is PTX's

struct Bytes { char all[4400]; };
__global__ void large(char *out, Bytes bytes) { *out = bytes.all[0]; } // error: parameters take 4408 bytes
