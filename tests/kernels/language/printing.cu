// `printf` promotes its arguments and aligns each in its buffer.
// run: printing<<<1, 1>>>(i8 -3, f32 0.5, u8 1)
// prints: -3 0.50 1 1099511627776 x printing 7
// prints: done
enum Small : short { seven = 7 };
extern "C" __global__ void printing(signed char small, float real, bool flag) {
  printf("%d %.2f %d %lld %c %s %d\n", small, real, flag, 1ll << 40, 'x', __func__, seven);
  printf("do" "ne\n");
}
