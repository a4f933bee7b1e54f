// Promotions, conversions and compound assignment, on values that the compiler cannot know.
// run: integers<<<1, 1>>>(i32 1)
enum Level : unsigned char { low, high = 200 };
enum class Signed : short { least = -32768 };

extern "C" __global__ void integers(int one) {
  signed char small = 127 * one;
  unsigned char byte = 255 * one;
  assert(small + one == 128 && ++small == -128 && byte++ == 255 && byte == 0 && ~byte == -1);
  unsigned short half = 65535 * one;
  assert(half * 2 == 131070 && (half >>= 4) == 4095 && (half -= 4096) == 65535);
  assert(-7 * one / 2 == -3 && -7 * one % 2 == -1 && -7 * one / 2u == 2147483644 && (-8 * one >> 1) == -4);
  assert(!(-one < 1u) && -one < 1l && (long long)(unsigned)-one == 4294967295 && (unsigned long long)-one == ~0ull);
  assert((1ull << (40 * one)) == 0x10000000000 && (one << 4ll) == 16 && (char)(300 * one) == 44);

  int mixed = 7 * one;
  mixed *= 0.5;
  assert(mixed == 3 && (mixed /= 2.5f) == 1 && (mixed -= 3u) == -2 && (mixed %= 3ll) == -2);
  bool truth = 256 * one;
  truth += truth;
  assert(truth == 1 && truth + truth == 2 && (truth ^= 1) == false && bool(0.25f * one) && float(!truth) == 1);
  assert(int(-2.9f * one) == -2 && unsigned(3e9 * one) == 3000000000u && float(0xffffffffu * one) == 4294967296.f);
  assert(double(-one * (1ll << 53)) == -9007199254740992.0 && (unsigned char)(200.5f * one) == 200);

  float nan = (one - 1.f) / (one - 1.f);
  assert(nan != nan && !(nan == nan) && !(nan < 1) && !(nan >= 1) && bool(nan) && 1 / -(one - 1.f) < 0);

  Level level = Level(200 * one);
  assert(level == high && level + level == 400 && Signed(-32768 * one) < Signed(0) && float(level) == 200);
  int a = one, b = 0;
  (one ? a : b) = 5;
  (b = 2) += a;
  ++ ++a;
  assert(a == 7 && b == 7 && (a++, b--, a - b) == 2 && (one ? 'x' : 1.5) == 120);
}
