// The two 16-bit float types. Each file of the family is read once for each, under these macros:
//
//   HALF, PAIR      the type and its pair
//   NATIVE          the arithmetic type of the same format
//   NAMED(a, b)     a function whose name holds the type's: `NAMED(__float2, _rn)` is `__float2half_rn`
//   FORMAT          the builtins' name for the format
//   INFINITY_BITS, ONE_BITS

#define NAMED(prefix, suffix) JOIN3(prefix, WORD, suffix)
#define BUILTIN(prefix, suffix) JOIN3(prefix, FORMAT, suffix)
#define PAIR JOIN(HALF, 2)
#define RAW JOIN(HALF, _raw)
#define RAW_PAIR JOIN(PAIR, _raw)

#define FROM_BITS NAMED(__ushort_as_, )
#define PAIR_FROM_BITS(bits) __builtin_bit_cast(PAIR, bits)
#define PAIR_BITS(pair) __builtin_bit_cast(unsigned, pair)
#define WIDEN(half) BUILTIN(__ws_, _to_f32)((half).__x)
#define NARROW NAMED(__float2, )
#define NAN_BITS 0x7fff

#define FOR_ROUNDINGS(each, ...) each(rn, __VA_ARGS__) each(rz, __VA_ARGS__) each(rd, __VA_ARGS__) each(ru, __VA_ARGS__)

#define HALF __half
#define OTHER_HALF __nv_bfloat16
#define WIDEN_OTHER __bfloat162float
#define NATIVE _Float16
#define WORD half
#define FORMAT f16
#define INFINITY_BITS 0x7c00
#define ONE_BITS 0x3c00
__ws_header("cuda_fp16.h") {
  struct __nv_bfloat16;
  typedef __half half;
  typedef __half2 half2;
  typedef __half nv_half;
  typedef __half2 nv_half2;
  typedef __half __nv_half;
  typedef __half2 __nv_half2;
  typedef __half_raw __nv_half_raw;
  typedef __half2_raw __nv_half2_raw;
  #include "classes.h"
  #include "conversions.h"
  #include "arithmetic.h"
  #include "functions.h"
  #include "functions_f16.h"
}
#undef HALF
#undef OTHER_HALF
#undef WIDEN_OTHER
#undef NATIVE
#undef WORD
#undef FORMAT
#undef INFINITY_BITS
#undef ONE_BITS

#define HALF __nv_bfloat16
#define OTHER_HALF __half
#define WIDEN_OTHER __half2float
#define NATIVE __bf16
#define WORD bfloat16
#define FORMAT bf16
#define INFINITY_BITS 0x7f80
#define ONE_BITS 0x3f80
__ws_header("cuda_bf16.h") {
  typedef __nv_bfloat16 nv_bfloat16;
  typedef __nv_bfloat162 nv_bfloat162;
  #include "classes.h"
  #include "conversions.h"
  #include "arithmetic.h"
  #include "functions.h"
  #include "functions_bf16.h"
}
