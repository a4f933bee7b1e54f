// Without its header a name is free, or unknown.
typedef float half;
struct int32_t { half value; };

__global__ void convert(int32_t *p) {
  p->value = __half2float(1); // error: __half2float
}
