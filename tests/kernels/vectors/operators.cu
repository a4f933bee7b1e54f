typedef float f4 __attribute__((ext_vector_type(4)));
typedef int i4 __attribute__((ext_vector_type(4)));
typedef unsigned char b4 __attribute__((ext_vector_type(4)));
typedef short s4 __attribute__((vector_size(8)));
typedef _Float16 h2 __attribute__((ext_vector_type(2)));

// run: arithmetic<<<1, 1>>>(f32[1, 2, 3, 4, 10, 20, 30, 40] -> [-12, -24, -36, -48, 6, 11, 16, 21])
extern "C" __global__ void arithmetic(f4 *p) {
  p[0] = -(p[0] * 2 + p[1]);
  p[1] /= 2;
  ++p[1];
}

// run: narrow<<<1, 1>>>(u8[200, 100, 1, 255] -> [72, 100, 1, 127], i16[-8, 8, 32767, 3] -> [-2, 2, -8192, 1])
extern "C" __global__ void narrow(b4 *bytes, s4 *shorts) {
  *bytes = (*bytes + *bytes) >> 1;
  *shorts = (*shorts + 1) >> 2;
}

// run: compare<<<1, 1>>>(f32[1, 5, 3, 0x7fc00000] -> [1, 0, 0, 0], i32[0; 8] -> [-1, 0, 0, 0, 0, -1, -1, -1])
extern "C" __global__ void compare(f4 *p, i4 *masks) {
  masks[0] = *p < 3;
  masks[1] = !masks[0] && 1;
  *p = masks[0] ? *p : 0.0f;
}

// run: halves<<<1, 1>>>(f16[1.5, -2] -> [3.25, 5])
extern "C" __global__ void halves(h2 *p) { *p = *p * *p + 1; }

// run: reinterpret<<<1, 1>>>(u32[0x04030201, 0, 0] -> [0x04030201, 0x01020304, 0x3f800000])
extern "C" __global__ void reinterpret(unsigned *p) {
  p[1] = __builtin_bit_cast(unsigned, __builtin_bit_cast(b4, p[0]).wzyx);
  p[2] = ((i4)(f4)1.0f).z;
}

// run: builtins<<<1, 1>>>(f32[1.5, 2.5, -3.5, 4.5] -> [4.5, -3, 1.5, 4])
extern "C" __global__ void builtins(f4 *p) {
  f4 whole = __builtin_convertvector(__builtin_convertvector(*p, i4), f4);
  *p = __builtin_shufflevector(*p, whole, 3, 6, 0, 7);
}

// run: stored_half<<<1, 1>>>(f16[2048, 1, 1] -> [2050, 1, 1])
extern "C" __global__ void stored_half(__fp16 *p) { p[0] = p[0] + p[1] + p[2]; }
