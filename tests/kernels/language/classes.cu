// Bases, virtual functions, unions, bit-fields and pointers to members.
// run: classes<<<1, 1>>>(i32 1)
struct Left { int left = 1; __device__ int side() const { return left; } };
struct Right { double right = 2; __device__ Right &bump() { right++; return *this; } };
struct Both : Left, Right { int own = left + 2; static constexpr int shared = 9; };

struct Shape {
  int seen;
  __device__ Shape() : seen(corners()) {}
  __device__ virtual ~Shape() {}
  __device__ virtual int corners() const { return 0; }
  __device__ virtual Left scaled(int by) const = 0;
};
struct Square : Left, Shape {
  int *ended;
  __device__ Square(int *ended) : ended(ended) {}
  __device__ ~Square() { ++*ended; }
  __device__ int corners() const override { return Shape::corners() + 4; }
  __device__ Left scaled(int by) const final { return {left * by}; }
};
struct Cube : Square { using Square::Square; int extra = 4; __device__ int corners() const { return 4 + extra; } };

struct Bits { unsigned a : 3; int b : 7; bool c : 1; unsigned long long d : 50; char after; };
struct __attribute__((packed)) Packed { char a; int b; unsigned c : 5; long long d : 62; };
struct Tagged { char kind; union { int whole; float real; struct { short lo, hi; }; }; };
struct Tail { __device__ Tail(int a) : a(a), b(a) {} int a; char b; };
struct InTail : Tail { char c; __device__ InTail() : Tail(1), c(7) {} };
struct Cache { mutable int hits; const int &target; };

__device__ __noinline__ Both doubled(Both both) { both.own *= 2; return both; }
__device__ __noinline__ int count(const Shape &shape) { return shape.corners(); }

extern "C" __global__ void classes(int one) {
  Both both, other = doubled(both), *null = one ? nullptr : &both;
  Right *right = &both;
  right->bump().bump();
  assert(both.right == 4 && both.own == 3 && other.own == 6 && static_cast<Both *>(right) == &both && both.shared == 9);
  assert((char *)right - (char *)&both == 8 && static_cast<Right *>(null) == nullptr && &static_cast<Both &>(*right) == right);

  int Both::*data = one ? &Both::own : &Both::left, Both::*none = nullptr;
  int (Left::*method)() const = &Left::side;
  (&both)->*data += 10;
  assert(both.own == 13 && data && !none && data != none && (both.*method)() == 1 && method != nullptr);

  int ended = 0;
  {
    Square square(&ended);
    Cube cube(&ended);
    Shape *shape = one ? static_cast<Shape *>(&cube) : &square;
    assert(count(square) == 4 && count(*shape) == 8 && shape->seen == 0 && shape->scaled(5).left == 5);
    shape->~Shape();
    new (&cube) Cube(&ended);
  }
  assert(ended == 3);

  Bits bits{9u * one, -3, true, (1ull << 50) - 1, 'x'};
  assert(bits.a == 1 && bits.b == -3 && bits.c && bits.d == (1ull << 50) - 1 && bits.a - 2 < 0);
  assert((bits.a += 7) == 0 && (bits.b = 64 * one) == -64 && bits.d++ > 0 && bits.d == 0 && bits.c && bits.after == 'x');
  Packed packed[2] = {{1, 2, 3, -4}, {5, 6 * one, 31, -one}};
  packed[one].d <<= 60;
  assert(sizeof packed == 28 && packed[one].b == 6 && packed[one].c == 31 && packed[one].d == -(1ll << 60) && packed[0].d == -4);

  Tagged tagged{'r', {}};
  tagged.real = one;
  union { unsigned word; unsigned char bytes[4]; };
  word = tagged.whole;
  assert(tagged.hi == 0x3f80 && tagged.lo == 0 && bytes[3] == 0x3f);

  InTail in_tail;
  static_cast<Tail &>(in_tail) = Tail(2 * one);
  const Cache cache{0, ended};
  cache.hits += cache.target;
  assert(in_tail.b == 2 && in_tail.c == 7 && cache.hits == 3 && Both().own == 3 && Tagged().whole == 0);
}
