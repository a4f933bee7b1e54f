#define CUDART_VERSION 13000
#define __inline_hint__ inline
#define __CUDA_ARCH_HAS_FEATURE__(feature) __CUDA_ARCH_FEAT_##feature
#define __NV_SILENCE_DEPRECATION_BEGIN
#define __NV_SILENCE_DEPRECATION_END
#define __VECTOR_TYPES_H__
#define __DRIVER_TYPES_H__
#define __CUDA_RUNTIME_H__
#define va_start va_start
#define va_arg va_arg
#define va_copy va_copy
#define va_end va_end
