// OpenCL C's built-in functions. A program's `name` is `__cl_name` here or, if it works on each lane alone, one
// function for each element type, such as `__cl_name_f32`. The front end repeats those over the lanes of vectors.

#define FOR_INTEGERS(each) \
  each(char, _i8, unsigned char, int) each(unsigned char, _u8, unsigned char, int) \
  each(short, _i16, unsigned short, int) each(unsigned short, _u16, unsigned short, unsigned) \
  each(int, _i32, unsigned, int) each(unsigned, _u32, unsigned, unsigned) \
  each(long, _i64, unsigned long, long) each(unsigned long, _u64, unsigned long, unsigned long)

#define BITS_IN(T) (8 * (int)sizeof(T))
#define IS_SIGNED(T) ((T)-1 < 0)
#define GREATEST(T) ((T)(~0ul >> (64 - BITS_IN(T) + IS_SIGNED(T))))
#define LEAST(T) ((T)~GREATEST(T))

__ws_header("opencl-c.h") {
  #include "work_items.h"
  #include "integers.h"
  #include "maths.h"
  #include "conversions.h"
  #include "vectors.h"
}
