// A spilled value is loaded between a store to an array in scratch and the wait for it.
// targets: cypress cayman gfx1200
// run: crowded<<<1, 1>>>(u32[2, 1; 599] -> [602, 1; 599])
extern "C" __global__ void crowded(unsigned *p) {
  unsigned array[600], kept[600], sum = 0;
#pragma unroll
  for (int i = 0; i < 600; i++) kept[i] = ((volatile unsigned *)p)[i];
#pragma unroll 1
  for (int turn = 0; turn < p[0]; turn++) {
#pragma unroll
    for (int i = 0; i < 600; i++) array[i] = kept[i] + turn;
    sum += array[p[1]] - 1;
  }
#pragma unroll
  for (int i = 0; i < 600; i++) sum += kept[i];
  p[0] = sum;
}
