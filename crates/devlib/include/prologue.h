#define NULL 0
#define CUDART_VERSION 13000
#define __inline_hint__ inline
#define __VECTOR_TYPES_H__
#define __DRIVER_TYPES_H__
#define __CUDA_RUNTIME_H__
#ifdef NDEBUG
#define assert(e) ((void)0)
#else
#define assert(e) ((e) ? (void)0 : __assertfail(#e, __FILE__, __LINE__, __PRETTY_FUNCTION__, 1))
#endif
