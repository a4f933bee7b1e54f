// `nvcuda::wmma`: matrices that a warp holds and multiplies together.
//
// Every instruction is given eight operands for each fragment, and its text lists as many of them as the fragment has.

#define EIGHT(constraint, at) \
  constraint(at(0)), constraint(at(1)), constraint(at(2)), constraint(at(3)), \
  constraint(at(4)), constraint(at(5)), constraint(at(6)), constraint(at(7))

// Runs `statement(output, input)` with the constraints that suit the registers of `Fragment`.
#define BY_WIDTH(Fragment, statement, narrow, wide) \
  if constexpr (sizeof(typename Fragment::__word) == 4) { statement(narrow, "r"); } else { statement(wide, "l"); }

#define RESULT(index) result[index]
#define WORD_OF_A(index) a.__at(index)
#define WORD_OF_B(index) b.__at(index)
#define WORD_OF_C(index) c.__at(index)

#define LOAD(output, input) \
  asm volatile("wmma.load.%10.sync.aligned.%11.%12%@.%13 {%14}, [%8], %9;" \
               : EIGHT(output, RESULT) \
               : "p"(from), "r"(stride), "C"(F::__role), "C"(by_rows ? "row" : "col"), "C"(F::__shape), \
                 "C"(F::__type), "C"(__ws_operands(0, F::__words)) \
               : "memory")

#define STORE(output, input) \
  asm volatile("wmma.store.d.sync.aligned.%10.%11%@.%12 [%8], {%13}, %9;" \
               : \
               : EIGHT(input, WORD_OF_C), "p"(to), "r"(stride), "C"(by_rows ? "row" : "col"), "C"(F::__shape), \
                 "C"(F::__type), "C"(__ws_operands(0, F::__words)) \
               : "memory")

// With f16 factors the instruction names only the types of D and C.
#define MULTIPLY(output, input) \
  asm volatile("wmma.mma.sync.aligned.%32.%33.%34.%35%36%37%36%37.%38%39 {%40}, {%41}, {%42}, {%43};" \
               : EIGHT(output, RESULT) \
               : EIGHT(input, WORD_OF_A), EIGHT(input, WORD_OF_B), EIGHT(input, WORD_OF_C), \
                 "C"(A::__by_rows ? "row" : "col"), "C"(B::__by_rows ? "row" : "col"), "C"(D::__shape), \
                 "C"(D::__type), "C"(A::__is_half ? "" : "."), "C"(A::__is_half ? "" : A::__type), "C"(C::__type), \
                 "C"(saturates ? ".satfinite" : ""), "C"(__ws_operands(0, D::__words)), \
                 "C"(__ws_operands(8, A::__words)), "C"(__ws_operands(16, B::__words)), \
                 "C"(__ws_operands(24, C::__words)))

#define LISTS(a, b, c, d, e, f, g, h) \
  (count == 1   ? "%" #a \
   : count == 2 ? "%" #a ", %" #b \
   : count == 4 ? "%" #a ", %" #b ", %" #c ", %" #d \
                : "%" #a ", %" #b ", %" #c ", %" #d ", %" #e ", %" #f ", %" #g ", %" #h)

#define ELEMENT(T, Stored, Word, ptx) \
  template <> struct __ws_element<T> { \
    typedef Stored stored; \
    typedef Word word; \
    static constexpr const char* name = ptx; \
  };

__ws_header("mma.h") {
namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };
namespace precision { struct tf32; }

template <class T> struct __ws_element;
ELEMENT(__half, __half, unsigned, "f16")
ELEMENT(__nv_bfloat16, __nv_bfloat16, unsigned, "bf16")
ELEMENT(precision::tf32, float, unsigned, "tf32")
ELEMENT(float, float, unsigned, "f32")
ELEMENT(double, double, unsigned long long, "f64")
ELEMENT(signed char, signed char, unsigned, "s8")
ELEMENT(unsigned char, unsigned char, unsigned, "u8")
ELEMENT(int, int, unsigned, "s32")

constexpr const char* __ws_operands(int first, int count) {
  return first == 0    ? LISTS(0, 1, 2, 3, 4, 5, 6, 7)
         : first == 8  ? LISTS(8, 9, 10, 11, 12, 13, 14, 15)
         : first == 16 ? LISTS(16, 17, 18, 19, 20, 21, 22, 23)
                       : LISTS(24, 25, 26, 27, 28, 29, 30, 31);
}

template <class Use, int m, int n, int k, class T, class Layout = void> struct fragment {
  typedef T element_type;
  typedef typename __ws_element<T>::stored storage_element_type;
  typedef typename __ws_element<T>::word __word;

  static constexpr bool __is_sum = __is_same(Use, accumulator), __is_half = __is_same(T, __half);
  static constexpr bool __by_rows = __is_same(Layout, row_major);
  static constexpr const char* __type = __ws_element<T>::name;
  static constexpr const char* __role = __is_sum ? "c" : __is_same(Use, matrix_a) ? "a" : "b";
  static constexpr const char* __shape = k == 16 && m == 16 && n == 16 ? "m16n16k16"
                                         : k == 16 && m == 32 && n == 8 ? "m32n8k16"
                                         : k == 16 && m == 8 && n == 32 ? "m8n32k16"
                                         : k == 8 && m == 16 && n == 16 ? "m16n16k8"
                                         : k == 4 && m == 8 && n == 8   ? "m8n8k4"
                                                                        : nullptr;
  static_assert(__shape, "there is no fragment of this shape");
  static_assert(__is_sum == __is_same(Layout, void), "factors, and only those, are row_major or col_major");

  // The f16 factors hold each element more than once.
  enum {
    num_elements = __is_sum ? m * n / 32 : __is_half ? 16 : (__is_same(Use, matrix_a) ? m : n) * k / 32,
    num_storage_elements = num_elements,
    __words = num_elements * sizeof(storage_element_type) / sizeof(__word)
  };
  alignas(8) storage_element_type x[num_elements];

  __word __at(int index) const { return reinterpret_cast<const __word*>(x)[index % __words]; }
  void __set(const __word* words) {
#pragma unroll
    for (int index = 0; index < __words; index++) reinterpret_cast<__word*>(x)[index] = words[index];
  }
};

template <bool by_rows, class F> void __ws_load(F& into, const void* from, unsigned stride) {
  typename F::__word result[8];
  BY_WIDTH(F, LOAD, "=r", "=l")
  into.__set(result);
}

template <bool by_rows, class F> void __ws_store(void* to, const F& c, unsigned stride) { BY_WIDTH(F, STORE, , ) }

template <bool saturates, class D, class A, class B, class C>
void __ws_multiply(D& d, const A& a, const B& b, const C& c) {
  typename D::__word result[8];
  BY_WIDTH(D, MULTIPLY, "=r", "=l")
  d.__set(result);
}

template <class Use, int m, int n, int k, class T, class Layout>
void load_matrix_sync(fragment<Use, m, n, k, T, Layout>& into, const typename __ws_element<T>::stored* from,
                      unsigned stride) {
  static_assert(!__is_same(Use, accumulator), "loading an accumulator needs mem_row_major or mem_col_major");
  __ws_load<__is_same(Layout, row_major)>(into, from, stride);
}

template <int m, int n, int k, class T>
void load_matrix_sync(fragment<accumulator, m, n, k, T>& into, const T* from, unsigned stride, layout_t layout) {
  if (layout == mem_row_major) __ws_load<true>(into, from, stride);
  else __ws_load<false>(into, from, stride);
}

template <int m, int n, int k, class T>
void store_matrix_sync(T* to, const fragment<accumulator, m, n, k, T>& from, unsigned stride, layout_t layout) {
  if (layout == mem_row_major) __ws_store<true>(to, from, stride);
  else __ws_store<false>(to, from, stride);
}

template <class Use, int m, int n, int k, class T, class Layout>
void fill_fragment(fragment<Use, m, n, k, T, Layout>& into, const typename __ws_element<T>::stored& value) {
#pragma unroll
  for (auto& element : into.x) element = value;
}

template <int m, int n, int k, class D, class T, class LayoutA, class LayoutB, class C>
void mma_sync(fragment<accumulator, m, n, k, D>& d, const fragment<matrix_a, m, n, k, T, LayoutA>& a,
              const fragment<matrix_b, m, n, k, T, LayoutB>& b, const fragment<accumulator, m, n, k, C>& c,
              bool saturates = false) {
  if constexpr (__is_same(D, int))
    if (saturates) return __ws_multiply<true>(d, a, b, c);
  __ws_multiply<false>(d, a, b, c);
}

float __float_to_tf32(float value) {
  unsigned bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return __uint_as_float(bits);
}

}
}
}
