// Sizes and offsets, as the Itanium ABI gives them, and the traits of classes.
#include "checks.h"
#define OFFSET __builtin_offsetof

struct Empty {};
struct Padded { char a; double b; short c; };
struct OnEmpty : Empty { int a; };
struct Clash : Empty { Empty first; int a; };
struct OtherEmpty : Empty {};
struct TwoEmpties : Empty, OtherEmpty {};
static_assert(sizeof(Empty) == 1 && sizeof(Padded) == 24 && OFFSET(Padded, c) == 16 && sizeof(OnEmpty) == 4);
static_assert(OFFSET(Clash, first) == 1 && sizeof(Clash) == 8 && sizeof(TwoEmpties) == 2);

struct Pod { int a; char b; };
struct NotPod { NotPod(); int a; char b; };
struct AfterPod : Pod { char c; };
struct AfterNotPod : NotPod { char c; };
struct Two : Pod, NotPod { char c; };
static_assert(sizeof(AfterPod) == 12 && sizeof(AfterNotPod) == 8 && OFFSET(Two, c) == 13);

struct Bits { unsigned a : 3, : 0, b : 30, c : 3; char d; long long e : 40; };
struct SmallBits { char a : 4; short b : 10; char c : 7; };
static_assert(sizeof(Bits) == 16 && OFFSET(Bits, d) == 9 && sizeof(SmallBits) == 4 && alignof(SmallBits) == 2);

union Either { char bytes[5]; int word; };
struct Anonymous { char kind; union { short s; struct { int lo, hi; }; }; };
static_assert(sizeof(Either) == 8 && OFFSET(Anonymous, hi) == 8 && OFFSET(Either, bytes[3]) == 3);

struct alignas(32) Wide { int a; };
struct HasWide { char a; alignas(8) char b; alignas(Wide) char c; };
struct __attribute__((packed)) Packed { char a; int b; };
struct Late { char a; } __attribute__((aligned(4)));
#pragma pack(push, 2)
struct PackedByTwo { char a; double b; };
#pragma pack(pop)
struct Unpacked { char a; double b; };
template <class T, int N> struct alignas(sizeof(T) * N) Vector { T lanes[N]; };
static_assert(sizeof(Wide) == 32 && OFFSET(HasWide, b) == 8 && sizeof(HasWide) == 64 && sizeof(Packed) == 5);
static_assert(sizeof(PackedByTwo) == 10 && sizeof(Unpacked) == 16 && alignof(Vector<short, 4>) == 8 && sizeof(Late) == 4);

struct Virtual { virtual int f(); char a; };
struct Second : Pod, Virtual { char c; };
struct Holder { int &reference; int Pod::*data; int (Virtual::*method)(); __int128 wide; };
static_assert(sizeof(Virtual) == 16 && sizeof(Second) == 24 && OFFSET(Second, c) == 20 && sizeof(Holder) == 48);

struct Copies { Copies(const Copies &); };
struct MoveOnly { MoveOnly(MoveOnly &&) = default; };
struct Holds { MoveOnly part; };
struct Fixed { const int a; };
struct Destroys { ~Destroys(); };
struct Abstract { virtual void f() = 0; };
struct Defaults { int a = 1; };
class Hidden { Hidden(); };
struct Explicit { explicit Explicit(int) noexcept; explicit operator bool() const; };
static_assert(__is_empty(OtherEmpty) && !__is_empty(Virtual) && __is_polymorphic(Second) && __is_abstract(Abstract));
static_assert(__is_pod(Pod) && !__is_pod(NotPod) && __is_trivially_copyable(NotPod) && !__is_trivially_copyable(Copies));
static_assert(__is_standard_layout(OnEmpty) && !__is_standard_layout(AfterPod) && !__is_trivial(Defaults));
static_assert(__is_aggregate(Defaults) && __is_aggregate(AfterPod) && !__is_aggregate(NotPod) && __is_union(Either));
static_assert(__is_base_of(Pod, Two) && !__is_base_of(Two, Pod) && !__is_base_of(int, int) && __is_same(int, signed));
static_assert(__is_constructible(Holds, Holds) && !__is_constructible(Holds, const Holds &) && !__is_constructible(Holds));
static_assert(!__is_assignable(Fixed &, Fixed) && !__is_assignable(MoveOnly &, MoveOnly) && __is_assignable(Pod, Pod));
static_assert(!__is_assignable(int, int) && __is_trivially_assignable(int &, char) && !__is_constructible(Abstract));
static_assert(!__is_constructible(Hidden) && __is_nothrow_constructible(Explicit, int) && __is_constructible(bool, Explicit));
static_assert(!__is_constructible(int &, int) && __is_constructible(const int &, long) && !__is_constructible(int, Explicit));
static_assert(!__has_trivial_destructor(Destroys) && __is_trivially_constructible(Pod, const Pod &));
static_assert(__has_unique_object_representations(OnEmpty) && !__has_unique_object_representations(Pod));
static_assert(noexcept(Pod()) && !noexcept(NotPod()) && noexcept(Explicit(1)) && !noexcept(AfterNotPod()));
