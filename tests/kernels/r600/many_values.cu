// 1,200 values live around a loop, so that most are spilled before the code is first scheduled.
// targets: cypress cayman
// run: values<<<1, 2>>>(u32[1, 2] -> [3846179441, 4137384660])
extern "C" __global__ void values(unsigned *p) {
    const int count = 1200;
    unsigned v[count], seed = p[threadIdx.x], sum = 0;
#pragma unroll
    for (int i = 0; i < count; i++) v[i] = seed + i;
#pragma unroll 1
    for (unsigned turn = 0; turn <= seed; turn++) {
#pragma unroll
        for (int i = 0; i < count; i++) v[i] += v[(i + 1) % count] >> 1;
    }
#pragma unroll
    for (int i = 0; i < count; i++) sum = sum * 3 + v[i];
    p[threadIdx.x] = sum;
}
