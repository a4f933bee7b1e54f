// A local table that is only read stays in the data that it was initialised from.
// run: look_up<<<1, 4>>>(i32[7, 0, 3, 5] -> [24, 7, 12, 18])
// no-ptx: .local
extern "C" __global__ void look_up(int *p) {
  constexpr int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
  p[threadIdx.x] = primes[p[threadIdx.x]] + primes[2];
}
