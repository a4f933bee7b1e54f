// targets: cypress cayman amdil
__global__ void doubles(double *p) { *p += 1; }                       // error: on a `double` is not supported
__global__ void wide(unsigned long long *p) { atomicAdd(p, 1); }      // error: an atomic of 64 bits
__global__ void rounds(float *p) { *p = __fadd_ru(p[1], p[2]); }      // error: with directed rounding
__global__ void prints() { printf("text"); }                          // error: `printf` is not supported
__global__ void huge(int *p) {                                        // error: of shared memory
  __shared__ int words[8193];
  words[p[0]] = 1, p[1] = words[p[2]];
}
