#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__
#include <cuda_fp16.h>
#include <cuda_bf16.h>
#endif
