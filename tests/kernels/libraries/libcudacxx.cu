// The containers, numbers and atomics of `cuda::std`.
// needs: cuda/std/tuple
// targets: sm_90
// not-amd: inline PTX
// options: -default-device
// run: library<<<1, 64>>>(i32 1)
#include <cuda/atomic>
#include <cuda/std/array>
#include <cuda/std/atomic>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/optional>
#include <cuda/std/tuple>
#include <cuda/std/variant>
namespace lib = cuda::std;

__device__ lib::atomic<int> arrivals;
__device__ int highest;

extern "C" __global__ void library(int one) {
  lib::tuple<int, float, char> mixed(one, 2.5f, 'a');
  auto [whole, real, letter] = mixed;
  assert(lib::get<3>(lib::tuple_cat(mixed, lib::make_tuple(7ll))) == 7 && whole == 1 && real == 2.5f && letter == 'a');
  assert(mixed < lib::make_tuple(2, 0.f, 'b') && lib::apply([](int a, float b, char) { return a + b; }, mixed) == 3.5f);

  lib::array<int, 3> numbers{one, 2, 3};
  lib::optional<int> maybe;
  lib::variant<int, float> either = 2.f * one;
  for (int number : numbers) maybe = maybe.value_or(0) + number;
  assert(*maybe == 6 && either.index() == 1 && lib::visit([](auto value) { return int(value); }, either) == 2);

  lib::complex<float> z(3 * one, 4);
  assert(abs(z) == 5 && (z * z).real() == -7 && fabsf(exp(log(z)).imag() - 4) < 1e-4f);
  assert(lib::numeric_limits<float>::max() * (1 + one) == lib::numeric_limits<float>::infinity());

  cuda::atomic_ref<int, cuda::thread_scope_block> record(highest);
  arrivals.fetch_add(one);
  record.fetch_max(threadIdx.x);
  __syncthreads();
  assert(arrivals.load() == 64 && record.load(cuda::memory_order_relaxed) == 63);
}
