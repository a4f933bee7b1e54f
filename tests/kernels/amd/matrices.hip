// Twice the product of a matrix whose row i is all i, and one of ones, plus one: 32i + 1 in row i.
// targets: gfx90a gfx942 gfx950 gfx1100 gfx1200

template <class T, int N> using Vector = T __attribute__((ext_vector_type(N)));

// run: product<<<1, 64>>>(i32[0] -> [0], i32 2)
extern "C" __global__ void product(int *wrong, int rounds) {
  int lane = threadIdx.x % warpSize;
#if defined(__GFX11__)
  constexpr int FACTORS = 16, SUMS = 8;
  auto row = [=](int index) { return 2 * index + lane / 16; };
#define MULTIPLY __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
#elif defined(__GFX12__)
  constexpr int FACTORS = 8, SUMS = 8;
  auto row = [=](int index) { return index + lane / 16 * 8; };
#define MULTIPLY __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12
#else
  constexpr int FACTORS = 4, SUMS = 4;
  auto row = [=](int index) { return index + lane / 16 * 4; };
#define MULTIPLY(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#endif
  Vector<_Float16, FACTORS> a = (_Float16)(lane % 16), b = (_Float16)1;
  Vector<float, SUMS> sums = 1.0f;
  for (int round = 0; round < rounds; round++) sums = MULTIPLY(a, b, sums);
  for (int index = 0; index < SUMS; index++) atomicAdd(wrong, sums[index] != 32 * row(index) + 1);
}
