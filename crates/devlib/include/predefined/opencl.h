#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define CL_VERSION_2_0 200
#define CL_VERSION_3_0 300
#define __STDC_VERSION__ 199901L
#define __ENDIAN_LITTLE__ 1
#define NULL ((void*)0)
#define vec_step __builtin_vec_step
#define __kernel_exec(size, type) __kernel __attribute__((work_group_size_hint(size, 1, 1), vec_type_hint(type)))
#define kernel_exec(size, type) __kernel_exec(size, type)

#define cl_khr_byte_addressable_store 1
#define cl_khr_global_int32_base_atomics 1
#define cl_khr_global_int32_extended_atomics 1
#define cl_khr_local_int32_base_atomics 1
#define cl_khr_local_int32_extended_atomics 1
#if __OPENCL_C_VERSION__ >= 200
#define __opencl_c_int64 1
#define __opencl_c_generic_address_space 1
#define __opencl_c_program_scope_global_variables 1
#define __opencl_c_atomic_order_acq_rel 1
#define __opencl_c_atomic_order_seq_cst 1
#define __opencl_c_atomic_scope_device 1
#define __opencl_c_atomic_scope_all_devices 1
#define ATOMIC_VAR_INIT(value) (value)
#define ATOMIC_FLAG_INIT 0
#ifdef cl_khr_fp64
#define __opencl_c_fp64 1
#endif
#endif

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
#define CLK_IMAGE_MEM_FENCE 4
#define CLK_NORMALIZED_COORDS_FALSE 0
#define CLK_NORMALIZED_COORDS_TRUE 1
#define CLK_ADDRESS_NONE 0
#define CLK_ADDRESS_CLAMP_TO_EDGE 2
#define CLK_ADDRESS_CLAMP 4
#define CLK_ADDRESS_REPEAT 6
#define CLK_ADDRESS_MIRRORED_REPEAT 8
#define CLK_FILTER_NEAREST 0x10
#define CLK_FILTER_LINEAR 0x20

#define CHAR_BIT 8
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define UCHAR_MAX 255
#define CHAR_MAX SCHAR_MAX
#define CHAR_MIN SCHAR_MIN
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-2147483647 - 1)
#define UINT_MAX 0xffffffff
#define LONG_MAX 0x7fffffffffffffffL
#define LONG_MIN (-0x7fffffffffffffffL - 1)
#define ULONG_MAX 0xffffffffffffffffUL

#define MAXFLOAT 0x1.fffffep127f
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VAL __builtin_huge_val()
#define INFINITY __builtin_huge_valf()
#define NAN __builtin_nanf("")
#define FP_ILOGB0 INT_MIN
#define FP_ILOGBNAN INT_MAX
#define FLT_DIG 6
#define FLT_MANT_DIG 24
#define FLT_MAX_10_EXP 38
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MIN_EXP (-125)
#define FLT_RADIX 2
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_DIG 15
#define DBL_MANT_DIG 53
#define DBL_MAX_10_EXP 308
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MIN_EXP (-1021)
#define DBL_RADIX 2
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#define HALF_DIG 3
#define HALF_MANT_DIG 11
#define HALF_MAX_10_EXP 4
#define HALF_MAX_EXP 16
#define HALF_MIN_10_EXP (-4)
#define HALF_MIN_EXP (-13)
#define HALF_RADIX 2
#define HALF_MAX 0x1.ffcp15h
#define HALF_MIN 0x1p-14h
#define HALF_EPSILON 0x1p-10h

#define M_E 2.71828182845904523536
#define M_E_F 2.718281828459f
#define M_E_H 2.718281h
#define M_LOG2E 1.44269504088896340736
#define M_LOG2E_F 1.442695040888f
#define M_LOG2E_H 1.442695h
#define M_LOG10E 0.434294481903251827651
#define M_LOG10E_F 0.434294481903f
#define M_LOG10E_H 0.434294h
#define M_LN2 0.693147180559945309417
#define M_LN2_F 0.693147180559f
#define M_LN2_H 0.693147h
#define M_LN10 2.30258509299404568402
#define M_LN10_F 2.302585092994f
#define M_LN10_H 2.302585h
#define M_PI 3.14159265358979323846
#define M_PI_F 3.141592653589f
#define M_PI_H 3.141592h
#define M_PI_2 1.57079632679489661923
#define M_PI_2_F 1.570796326794f
#define M_PI_2_H 1.570796h
#define M_PI_4 0.785398163397448309616
#define M_PI_4_F 0.785398163397f
#define M_PI_4_H 0.785398h
#define M_1_PI 0.318309886183790671538
#define M_1_PI_F 0.318309886183f
#define M_1_PI_H 0.318309h
#define M_2_PI 0.636619772367581343076
#define M_2_PI_F 0.636619772367f
#define M_2_PI_H 0.636619h
#define M_2_SQRTPI 1.1283791670955125739
#define M_2_SQRTPI_F 1.128379167095f
#define M_2_SQRTPI_H 1.128379h
#define M_SQRT2 1.4142135623730950488
#define M_SQRT2_F 1.414213562373f
#define M_SQRT2_H 1.414213h
#define M_SQRT1_2 0.707106781186547524401
#define M_SQRT1_2_F 0.707106781186f
#define M_SQRT1_2_H 0.707106h
