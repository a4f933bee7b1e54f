// `mma.h`: each type and shape of fragment, with each layout, against a product by loops.
// targets: sm_80 sm_90
// run: products<<<1, 32>>>()
#include <mma.h>
using namespace nvcuda::wmma;
// not-amd: it needs inline PTX

static_assert(sizeof(fragment<matrix_a, 8, 32, 16, signed char, row_major>) == 8, "fragments are aligned as NVIDIA's");

template <class T> struct Stored { using type = T; };
template <> struct Stored<precision::tf32> { using type = float; };

template <int M, int N, int K, class T, class Sum, class LayoutA, class LayoutB> __device__ void check(layout_t layout) {
  constexpr bool a_by_rows = __is_same(LayoutA, row_major), b_by_rows = __is_same(LayoutB, row_major);
  __shared__ __align__(32) typename Stored<T>::type a[32 * 32], b[32 * 32];
  __shared__ __align__(32) Sum c[32 * 32];
  auto at = [](bool by_rows, int row, int column) { return by_rows ? row * 32 + column : column * 32 + row; };
  const int lane = threadIdx.x;
  for (int k = 0; k < K; k++) {
    a[at(a_by_rows, lane, k)] = (lane + 2 * k) % 5;
    b[at(b_by_rows, k, lane)] = (3 * lane + k) % 4;
  }
  __syncwarp();

  fragment<matrix_a, M, N, K, T, LayoutA> left;
  fragment<matrix_b, M, N, K, T, LayoutB> right;
  fragment<accumulator, M, N, K, Sum> sum, again;
  load_matrix_sync(left, a, 32);
  load_matrix_sync(right, b, 32);
  fill_fragment(sum, 1);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(c, sum, 32, layout);
  load_matrix_sync(again, c, 32, layout);
  for (int i = 0; i < sum.num_elements; i++) assert(sum.x[i] == again.x[i]);

  int expected = 1, row = lane % M, column = lane * 7 % N;
  for (int k = 0; k < K; k++) expected += (row + 2 * k) % 5 * ((3 * column + k) % 4);
  assert(int(c[at(layout == mem_row_major, row, column)]) == expected);
}

extern "C" __global__ void products() {
  check<16, 16, 16, half, float, row_major, col_major>(mem_row_major);
  check<32, 8, 16, half, half, col_major, row_major>(mem_col_major);
  check<8, 32, 16, __nv_bfloat16, float, row_major, row_major>(mem_row_major);
  check<32, 8, 16, signed char, int, col_major, col_major>(mem_col_major);
  check<16, 16, 8, precision::tf32, float, row_major, col_major>(mem_row_major);
}
