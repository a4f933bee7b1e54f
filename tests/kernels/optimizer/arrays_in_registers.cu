// Inner counts depend on outer variables, so the nest must be unrolled from the outside in.
// run: triangle<<<1, 1>>>(i32[1..17] -> [1, 11, 30, 58, 5..17])
// no-ptx: .local
// no-ptx: bra
struct Square {
  int cell[4][4];
  __device__ int &at(int row, int column) { return cell[row][column]; }
};

extern "C" __global__ void triangle(int *p) {
  Square square;
  for (int i = 0; i < 16; i++) square.at(i / 4, i % 4) = p[i];
  int sums[4] = {};
  for (int row = 0; row < 4; row++)
    for (int column = 0; column <= row; column++) sums[row] += square.at(row, column);
  auto emit = [&](int sum) { *p++ = sum; };
  for (int sum : sums) emit(sum);
}
