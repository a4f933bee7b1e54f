// Addresses whose indices have products of run-time numbers.

// The loop steps one pointer, and the other copies of its body add a row to that.
// run: column<<<1, 3>>>(i32[0..21], i32 7, i32 3, i32[0; 3] -> [63, 70, 77])
// run: column<<<1, 3>>>(i32[0..21], i32 0, i32 2147483647, i32[1; 3] -> [0; 3])
extern "C" __global__ void column(const int *matrix, int rows, int width, int *sums) {
  const int column = threadIdx.x;
  int sum = 0;
  for (int row = 0; row < rows; row++) sum += matrix[row * width + column];
  sums[column] = sum;
}

// run: upward<<<1, 3>>>(i32[0..21], i64 7, i64 3, i32[0; 3] -> [63, 70, 77])
extern "C" __global__ void upward(const int *matrix, long long rows, long long width, int *sums) {
  int sum = 0;
  for (long long row = rows; row > 0; row--) sum += matrix[(row - 1) * width + threadIdx.x];
  sums[threadIdx.x] = sum;
}

// run: stencil<<<1, 3>>>(i32[0..45], i32 3, i32 3, i32 5, i32 1, i32[0; 3] -> [306, 315, 324])
extern "C" __global__ void stencil(const int *cells, int width, int height, int depth, int y, int *sums) {
  const int x = threadIdx.x;
  auto at = [=](int y, int z) { return cells[(z * height + y) * width + x]; };
  int sum = 0;
  for (int z = 1; z < depth - 1; z++) sum += 2 * at(y, z + 1) - at(y, z - 1) + 3 * at(y + 1, z) - at(y - 1, z);
  sums[x] = sum;
}

// No access runs whenever another does.
// run: padded<<<1, (4, 3)>>>(i32[0..12], i32 4, i32 3, i32[0; 12] -> [83, 139, 178, 121, 198, 303, 348, 225, 117, 169, 190, 115])
extern "C" __global__ void padded(const int *image, int width, int height, int *out) {
  const int x = threadIdx.x, y = threadIdx.y;
  int sum = 0, weight = 1;
  for (int down = -1; down <= 1; down++)
    for (int right = -1; right <= 1; right++, weight++) {
      const int u = x + right, v = y + down;
      if (u >= 0 && u < width && v >= 0 && v < height) sum += image[v * width + u] * weight;
    }
  out[y * width + x] = sum;
}

// The index would overflow in the first iteration, which does not compute it.
// run: late_start<<<1, 1>>>(i32[5, 6], i32 -2, i32 2147483647, i32[0] -> [6])
extern "C" __global__ void late_start(const int *data, int first, int width, int *out) {
  int sum = 0;
  for (int row = first; row <= *out; row++)
    if (row >= 0) sum += data[row * width + 1];
  *out = sum;
}

// The first of the guarded indices would overflow.
// run: guarded<<<1, 1>>>(i32[5, 6, 7], i32 2147483647, i32 -2147483647, i32 6, i32[0] -> [11])
extern "C" __global__ void guarded(const int *data, int a, int b, int chosen, int *out) {
  int sum = 0;
  if (chosen & 1) sum += data[a + 1 + b + 1];
  if (chosen & 2) sum += data[a + b + 1];
  if (chosen & 4) sum += data[a + b];
  *out = sum;
}

// run: bounds<<<1, 1>>>(i32 -2147483647, i32 -2, i32[0; 2] -> [0, 1])
// run: bounds<<<1, 1>>>(i32 4, i32 -1, i32[0; 2] -> [1, 1])
extern "C" __global__ void bounds(int a, int b, int *out) {
  out[0] = a + 5 + b > 7;
  out[1] = a + 5 > -2147483647;
}
