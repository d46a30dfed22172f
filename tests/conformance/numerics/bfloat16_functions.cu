// Every kind of bfloat16 function, bit for bit on special and random values.
#include <cuda_bf16.h>
using One = nv_bfloat16;
using Two = nv_bfloat162;
#define N(before, after) before##bfloat16##after
__device__ const unsigned special[] = {0, 0x8000, 1, 0x807f, 0x80, 0x3f00, 0x3f80, 0xbf80, 0x3fc0, 0x4020,
                                       0x4380, 0x7f7f, 0xff7f, 0x7f80, 0xff80, 0x7fc0, 0xff81};
#include "parts/short_floats.h"
