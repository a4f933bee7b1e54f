#define CUDART_VERSION 13000
#define __inline_hint__ inline
#define __VECTOR_TYPES_H__
#define __DRIVER_TYPES_H__
#define __CUDA_RUNTIME_H__
