#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#ifndef __HIP__
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#include <without/half_conversions>
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#include <without/half_operators>
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#include <without/half2_operators>
#endif
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif
