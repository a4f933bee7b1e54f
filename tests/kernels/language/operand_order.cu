// Assignments evaluate their right operand first, and subscripts their left one.
// run: operand_order<<<1, 1>>>()
struct Cell {
  int value;
  __device__ constexpr Cell &operator=(int other) { value = other; return *this; }
  __device__ constexpr Cell operator+=(int other) { value += other; return *this; }
};
__device__ constexpr void operator-=(Cell &cell, int other) { cell.value -= other; }

__device__ constexpr int assigned() {
  Cell cells[5] = {};
  int i = 0;
  cells[i] = ++i;
  cells[i] += ++i;
  cells[i] -= ++i;
  cells[i].operator=(++i);
  return cells[1].value * 100 + cells[2].value * 10 + cells[3].value;
}
__device__ constexpr int subscripted() {
  int values[] = {5, 6, 7}, i = 0;
  return (i++)[values + i];
}
static_assert(assigned() == 124 && subscripted() == 6, "");

__global__ void operand_order() {
  assert(assigned() == 124);
  assert(subscripted() == 6);
}
