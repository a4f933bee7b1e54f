// options: -std=c++20
struct Empty {};
struct Padded { int wide = 1; char narrow = 2; };
struct Pair { [[no_unique_address]] Empty first; int value; [[no_unique_address]] Empty second; };
struct Tail { [[no_unique_address]] Padded padded; char last; };
struct Nothing { [[no_unique_address]] Empty only; };
static_assert(sizeof(Pair) == 8 && __builtin_offsetof(Pair, value) == 0 && __builtin_offsetof(Pair, second) == 4);
static_assert(sizeof(Tail) == 8 && __is_empty(Nothing));

// run: neighbours<<<1, 1>>>(i32[0; 2] -> [7, 9])
extern "C" __global__ void neighbours(int *out) {
  Pair pair{{}, 7, {}};
  Tail tail{{}, 9};
  pair.first = Empty();
  tail.padded = Padded();
  out[0] = pair.value;
  out[1] = tail.last;
}
