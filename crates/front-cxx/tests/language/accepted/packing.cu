// The sizes and alignments here are those of g++ and clang.
#define LAYOUT(T, size, alignment) static_assert(sizeof(T) == size && alignof(T) == alignment, #T)

struct Wide { double value; };
struct Byte { char value; };
template <class T> struct Loose { struct Inner { char tag; T value; }; };

#pragma pack(push, 1)
struct Bases : Byte, Wide { char last; };
struct Table { __device__ virtual void run() {} char last; };
struct Capped { char tag; int value __attribute__((aligned(8))); };
template <class T> struct Tight { struct Inner { char tag; T value; }; };
LAYOUT(Loose<long>::Inner, 16, 8);
#pragma pack(pop)
LAYOUT(Bases, 10, 1);
LAYOUT(Table, 9, 1);
LAYOUT(Capped, 5, 1);
LAYOUT(Tight<int>::Inner, 5, 1);

#pragma pack(push, outer, 2)
#pragma pack(push, 1)
#pragma pack(pop, outer)
struct Restored { char tag; int value; };
#pragma pack(1)
#pragma pack(0)
struct Lifted { char tag; int value; };
LAYOUT(Restored, 8, 4);
LAYOUT(Lifted, 8, 4);

struct __attribute__((packed)) PackedTable { __device__ virtual void run() {} char last; };
struct AlignedBits { char tag; int bits : 4 __attribute__((aligned(8))); };
struct __attribute__((aligned(16))) Declared;
struct Declared { int value; };
LAYOUT(PackedTable, 9, 1);
LAYOUT(AlignedBits, 16, 8);
LAYOUT(Declared, 16, 16);

enum __attribute__((packed)) Small { SMALL = 200 };
typedef enum { LEAST = -1, MOST = 300 } __attribute__((packed)) Medium;
LAYOUT(Small, 1, 1);
LAYOUT(Medium, 2, 2);

typedef float Quad[4] __attribute__((aligned(16)));
using Again = Quad;
struct Row { char tag; Again values[2]; Quad *next; };
struct __attribute__((packed)) PackedRow { char tag; Quad values; };
LAYOUT(Again, 16, 16);
LAYOUT(Row, 64, 16);
LAYOUT(PackedRow, 17, 1);

__device__ void objects(Row row, PackedRow packed) {
  alignas(32) int local;
  Quad quad;
  static_assert(__alignof__(local) == 32 && __alignof__(quad) == 16);
  static_assert(__alignof__(row.values) == 16 && __alignof__(packed.values) == 1);
}

// Inside its braces, an enumerator has the type of its value.
enum Flags { FIRST = 1ull, HIGH = FIRST << 40 };
enum Masks { BIT = 1u, OTHERS = ~BIT };
enum Letters { LETTER = 'a', NEXT, SIZE = sizeof(NEXT) };
static_assert(HIGH == 1ull << 40 && OTHERS == 0xfffffffe && SIZE == 1);
