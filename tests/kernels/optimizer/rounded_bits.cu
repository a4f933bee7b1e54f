// A choice between two floats that were made from bits keeps what is known of those bits.
// run: rounded<<<1, 2>>>(u32[0x3f80ffff, 0x40001234] -> [0x40000000, 0x3f800000], i32[0, 1])
// no-ptx: 65535
extern "C" __global__ void rounded(unsigned *p, const int *which) {
    float first = __uint_as_float(p[0] >> 16 << 16), second = __uint_as_float(p[1] >> 16 << 16);
    unsigned bits = __float_as_uint(which[threadIdx.x] ? first : second);
    __syncthreads();
    p[threadIdx.x] = bits & 0xffff ? 0 : bits;
}
