// A narrow bit-field is promoted to `int` after a comma, an assignment or a prefix increment too.
// run: bit_field_promotion<<<1, 1>>>(i32 1)
struct Bits { unsigned low : 3, high : 3; };

__global__ void bit_field_promotion(int one) {
  Bits bits{1, 1};
  assert((one++, bits.low) - 2 < 0);
  assert((one++, bits.low = 1) - 2 < 0);
  assert(((bits.low = 0) += 1) - 2 < 0);
  assert((one++, --++bits.low) - 2 < 0);
  // As in g++ and clang, the result of `?:` has the declared type.
  assert((one ? bits.low : bits.high) - 2 > 0);
  assert(unsigned((one++, bits.low)) - 2 > 0);
}
