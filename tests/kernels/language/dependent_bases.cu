// An unqualified name does not see the members of a base that depends on a template parameter, however that is named.

constexpr int value = 1;
template <class T> struct Holder { static constexpr int value = 2; };
struct Plain { static constexpr int value = 3; };

template <class T> struct Outer {
  typedef Holder<T> First;
  using Second = First;
  using Fixed = Plain;
  struct Nested { static constexpr int value = 4; };

  struct A : First { static constexpr int seen = value; };
  struct B : Second { static constexpr int seen = value; };
  struct C : Fixed { static constexpr int seen = value; };
  struct D : Nested { static constexpr int seen = value; };
};

template <> struct Outer<char> {
  typedef Holder<char> First;
  struct A : First { static constexpr int seen = value; };
};

// NVRTC makes an exception of local classes.
template <class T> __device__ int local() {
  struct Local : Holder<T> { __device__ int seen() { return value; } };
  return Local().seen();
}

// run: look<<<1, 1>>>(i32[0; 6] -> [1, 1, 3, 1, 2, 2])
extern "C" __global__ void look(int *out) {
  out[0] = Outer<int>::A::seen;
  out[1] = Outer<int>::B::seen;
  out[2] = Outer<int>::C::seen;
  out[3] = Outer<int>::D::seen;
  out[4] = Outer<char>::A::seen;
  out[5] = local<int>();
}
