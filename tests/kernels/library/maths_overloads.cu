// run: check<<<1, 1>>>(f32 2, i32 3)
#include <cmath>

static_assert(__is_same(decltype(sqrt(1.0f)), float) && __is_same(decltype(sqrt(1)), double), "");
static_assert(__is_same(decltype(pow(1.0f, 2)), float) && __is_same(decltype(pow(1.0f, 2.0)), double), "");
static_assert(__is_same(decltype(fmax(1.0f, 2)), float) && __is_same(decltype(std::fmax(1, 2)), double), "");

extern "C" __global__ void check(float two, int three) {
  assert(pow(two, three) == 8 && pow(two, -7) == 1.0f / 128 && pow(three, 2) == 9 && powf(-two, three) == -8);
  assert(std::exp2(three) == 8 && log2(two) == 1 && std::abs(-two) == 2 && cos(two - 2) == 1);
  assert(isnan(sqrt(-two)) && isinf(1 / (two - 2)) && signbit(-two) && std::isfinite(three));
  assert(std::fpclassify(two * 1e-40f) == FP_SUBNORMAL && std::isless(two, three) && !std::isnormal(INFINITY));

  int exponent, quotient;
  float whole, sine, cosine;
  assert(frexp(two * 0x1.8p-133f, &exponent) == 0.75f && exponent == -131);
  assert(ilogb(two * 5) == 3 && ilogb(two - 2) == FP_ILOGB0 && scalbln(two, 1l << 40) == INFINITY);
  assert(modf(-two - 0.25f, &whole) == -0.25f && whole == -2);
  assert(remquo(-7.0f, two, &quotient) == 1 && quotient == -4);
  assert(lround(two + 0.5f) == 3 && lrint(two + 0.5f) == 2);
  assert(nextafter(two, 0.0f) == 0x1.fffffep0f && nextafter(two - 2.0, -1.0) == -0x1p-1074);
  sincospi(two + 0.5f, &sine, &cosine);
  assert(sine == 1 && cosine == 0);
  const float sides[] = {two, 3, 6};
  assert(normf(3, sides) == 7 && rnormf(1, sides) == 0.5f);
}
