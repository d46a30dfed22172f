// Every kind of half-precision function, bit for bit on special and random values.
#include <cuda_fp16.h>
using One = half;
using Two = half2;
#define N(before, after) before##half##after
__device__ const unsigned special[] = {0, 0x8000, 1, 0x83ff, 0x400, 0x3800, 0x3c00, 0xbc00, 0x3e00, 0x4100,
                                       0x6800, 0x7bff, 0xfbff, 0x7c00, 0xfc00, 0x7e00, 0xfc01};
#include "parts/short_floats.h"
