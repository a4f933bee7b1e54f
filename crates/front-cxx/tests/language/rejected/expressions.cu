// Errors in function bodies. One does not hide the next.
struct Point { int x; private: int secret; };
enum class Colour { red };
__device__ int two(int, float);
__device__ int twin(long);
__device__ int twin(short);
int on_host();
__global__ void other() {}

__device__ void f(int *p, const int *q, Point point, float real) {
  missing = 1;                       // error: `missing` is not declared
  Unknown u; u.x = 1;                // error: `Unknown` is not declared
  p = q;                             // error: `const int *` cannot be converted to `int *`
  *q = 1;                            // error: `const int` cannot be assigned to
  1 = 2;                             // error: only an lvalue
  point.y = 1;                       // error: `Point` has no member `y`
  point.secret = 1;                  // error: `secret` is private in `Point`
  (&point).x;                        // error: use `->`
  real % 2;                          // error: `%` cannot be applied to `float` and `int`
  point + 1;                         // error: `+` cannot be applied to `Point` and `int`
  int colour = Colour::red;          // error: cannot be converted
  two(1);                            // error: no `two` takes `(int)`
  twin(1);                           // error: more than one `twin` suits `(int)`
  on_host();                         // error: is a host function
  other();                           // error: only be launched from the host
  int &r = 1;                        // error: cannot refer to an rvalue
  int &unbound;                      // error: needs an initialiser
  int real_sized[*p];                // error: must be a constant
  int pair[2] = {1, 2, 3};           // error: too many values
  static_cast<float *>(p);           // error: cannot be cast
  int p;                             // error: already declared
  break;                             // error: not in a loop
  return 1;                          // error: returns no value
  *p = (1 + ;                        // error: expected an expression
}

__device__ int g(int x) {
  switch (x) {
    case 1:
    case 1: break;                   // error: already has `case 1`
  }
  [] { return x; }();                // error: is not captured
  [x] { x = 1; }();                  // error: cannot be assigned to
  asm("" : "=r"(x) : "l"(x));        // error: needs 8 bytes
  printf("%d", Point());             // error: cannot print a `Point`
  throw 1;                           // error: cannot throw
  __shared__ int s = 1;              // error: cannot have an initialiser
  return;                            // error: gives no value
}

__device__ void h() {
  goto nowhere;                      // error: there is no label `nowhere`
}

template <class... T> __device__ void unexpanded(T... values) {
  two(values, 1);                    // error: must be expanded
}
__device__ int undefined(int);
int host_variable;
__global__ void kernel(int *p) {
  unexpanded(1);
  *p = undefined(1);                 // error: is used, but never defined
}
__global__ void reads_host(int *p) {
  *p = host_variable;                // error: is a host variable
}

namespace known {}
__device__ void undeclared_templates(float *out) {
  *out = tex2D<float>(0, 1, 1); // error: `tex2D` is not declared
  *out = known::is_same<float4, int>::value; // error: has no member `is_same`
  *out = __is_unknown(int); // error: `__is_unknown` is not declared
  *out = sqrtf(int); // error: after a type in an expression
}
