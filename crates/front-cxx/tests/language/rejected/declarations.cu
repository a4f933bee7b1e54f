// Errors outside function bodies.
struct Incomplete;
struct Holds { Incomplete part; };                  // error: `Incomplete` is incomplete
struct Twice {};
struct Twice {};                                    // error: already defined
struct Shared : virtual Twice {};                   // error: virtual base classes are not supported
struct Bits { int wide : 33; };                     // error: cannot be 33 bits wide
long float mixed;                                   // error: do not make a type
int negative[-1];                                   // error: cannot have -1 elements
int &*pointer;                                      // error: no pointers to
alignas(3) int odd;                                 // error: power of two
typedef int Narrow __attribute__((mode(QI))); // error: `mode` is not supported
enum class Byte : char { big = 300 };               // error: does not fit
__global__ int gives() { return 1; }                // error: must return `void`
__device__ void again() {}
__device__ void again() {}                          // error: already defined
void Twice::absent() {}                             // error: declares no `absent`
static_assert(sizeof(int) == 2, "too narrow");      // error: fails: too narrow
__device__ int runtime();
__device__ int dynamic = runtime();                 // error: must be a constant
constexpr int divided = 1 / 0;                      // error: divides by zero
constexpr int overflows = 2147483647 + 1;           // error: overflows
constexpr int table[2] = {};
constexpr int outside = table[2];                   // error: outside an object
int missing_semicolon
const int after = 1;                                // error: expected `;`
int sized[after];
oops;                                               // error: `oops` is not declared

template <class T> struct Box { typename T::type value; }; // error: `int` is not a class
constexpr int size = sizeof(Box<int>);
Box<1> *value_for_type;                             // error: must be a type
Box<int, int> *too_many;                            // error: too many template arguments
template <class A, class B> struct Pick {};
template <class A> struct Pick<A, int> {};
template <class B> struct Pick<int, B> {};
constexpr int picked = sizeof(Pick<int, int>);      // error: several partial specialisations
constexpr int used = sizeof(Pick<char, char>);
template <> struct Pick<char, char> {};             // error: specialised after its first use

struct MoveOnly { MoveOnly() = default; MoveOnly(MoveOnly &&) = default; };
struct Abstract { virtual void f() = 0; };
struct Overrides : Abstract { void f(int) override; }; // error: overrides nothing
struct Explicit { __device__ explicit Explicit(int) {} };
__device__ void objects(MoveOnly &original) {
  MoveOnly copy = original;                         // error: is deleted
  Abstract abstract;                                // error: pure virtual
  Explicit implicit = 1;                            // error: cannot be converted
  Explicit none;                                    // error: no constructor of `Explicit` takes `()`
}
}                                                   // error: closes nothing
