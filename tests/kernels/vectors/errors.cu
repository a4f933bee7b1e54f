typedef float f4 __attribute__((ext_vector_type(4)));
typedef int i2 __attribute__((ext_vector_type(2)));
typedef int odd __attribute__((vector_size(6)));  // error: whole lanes
typedef int *pointers __attribute__((mode(QI)));  // error: `mode` is not supported

__global__ void misuse(f4 f, i2 i) {
  f = i;  // error: cannot be converted
  f % f;  // error: `%` cannot be applied
  i.z = 1;  // error: no lanes called `z`
  i.xx = i;  // error: named twice
  i + 0.5f;  // error: `+` cannot be applied
  if (i) return;  // error: cannot be converted to `bool`
  i = {1, 2, 3};  // error: too many values
}
