// Asynchronous copies to shared memory. Each is made at once, so nothing is left to wait for.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDACC__
namespace __waste {

/// The type carries the alignment, which is then checked as for any access.
template <class TUnit> __WASTE_DEVICE void copyUnit(void *to, const void *from) {
  *static_cast<TUnit *>(to) = *static_cast<const TUnit *>(from);
}

} // namespace __waste

/// Copies 4, 8 or 16 bytes. The last `zeros` of them are cleared, and not read.
__WASTE_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                            size_t zeros = 0) {
  if (zeros == 0 && size == 4)
    return __waste::copyUnit<unsigned>(to, from);
  if (zeros == 0 && size == 8)
    return __waste::copyUnit<uint2>(to, from);
  if (zeros == 0 && size == 16)
    return __waste::copyUnit<uint4>(to, from);
  for (size_t index = 0; index < size; ++index)
    static_cast<char *>(to)[index] =
        index + zeros < size ? static_cast<const char *>(from)[index] : 0;
}

__WASTE_DEVICE void __pipeline_commit() {}
__WASTE_DEVICE void __pipeline_wait_prior(size_t /*pending*/) {}
__WASTE_DEVICE void __pipeline_arrive_on(__mbarrier_t * /*barrier*/) {}
#endif

#endif
