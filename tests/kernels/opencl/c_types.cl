// Where C gives an expression another type than C++ does.

enum level { LOW, HIGH };

// run: types<<<1, 1>>>(i32[0; 6] -> [0, 1, 31, 4, 1, 0], i32 1)
kernel void types(global int *out, int one) {
  enum level level = LOW;
  out[0] = level - 1 < 0;
  out[1] = LOW - 1 < 0;
  uchar first = 1, second = 2;
  out[2] = clz(one ? first : second);
  int2 a = (int2)(1, 2), b = (int2)(3, 4);
  out[3] = (one ? b : a).y;
  bool flag = false;
  out[4] = ++flag;
  out[5] = --flag;
}
