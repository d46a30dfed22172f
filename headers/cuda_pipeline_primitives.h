// Asynchronous copies to shared memory.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDACC__
#include "waste/async_copies.h"

/// Copies 4, 8 or 16 bytes. The last `zeros` of them are cleared, and not read.
__WASTE_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                            size_t zeros = 0) {
  const unsigned bytes = static_cast<unsigned>(zeros < size ? size - zeros : 0);
  if (size == 4)
    __waste::startCopy<4>(to, from, bytes);
  else if (size == 8)
    __waste::startCopy<8>(to, from, bytes);
  else if (size == 16)
    __waste::startCopy<16>(to, from, bytes);
  else
    for (size_t index = 0; index < size; ++index)
      static_cast<char *>(to)[index] = index < bytes ? static_cast<const char *>(from)[index] : 0;
}

__WASTE_DEVICE void __pipeline_commit() { __waste::commitCopies(); }
__WASTE_DEVICE void __pipeline_wait_prior(size_t pending) { __waste::awaitCopies(pending); }
__WASTE_DEVICE void __pipeline_arrive_on(__mbarrier_t *barrier) {
  __waste::holdUpForCopies(barrier);
}
#endif

#endif
