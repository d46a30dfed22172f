/* Many programs include this header only for CUDA_VERSION, or out of habit. The functions of the
   driver API are not implemented, so they are not declared. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000

typedef int CUdevice;
__extension__ typedef unsigned long long CUdeviceptr;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;

#endif
