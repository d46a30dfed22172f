// The class form of cuda_pipeline_primitives.h.
#ifndef _CUDA_PIPELINE_H_
#define _CUDA_PIPELINE_H_

#include "cuda_awbarrier.h"
#include "cuda_pipeline_primitives.h"

#ifdef __CUDACC__
namespace nvcuda {
namespace experimental {

class pipeline {
public:
  pipeline() = default;
  pipeline(const pipeline &) = delete;
  pipeline &operator=(const pipeline &) = delete;

  __WASTE_DEVICE size_t commit() { return batches++; }
  __WASTE_DEVICE void commit_and_wait() { commit(); }
  __WASTE_DEVICE void wait(size_t /*batch*/) {}
  template <unsigned pending> __WASTE_DEVICE void wait_prior() {}
  template <class TBarrier> __WASTE_DEVICE void arrive_on(TBarrier &) {}

private:
  size_t batches = 0;
};

template <size_t count, class TElement>
__WASTE_DEVICE auto segment(TElement *first) -> TElement (*)[count] {
  return reinterpret_cast<TElement(*)[count]>(first);
}

template <class TElement>
__WASTE_DEVICE void memcpy_async(TElement &to, const TElement &from, pipeline &) {
  to = from;
}

/// Elements past the end of the source are cleared.
template <class TElement, size_t room, size_t count>
__WASTE_DEVICE void memcpy_async(TElement (*to)[room], const TElement (*from)[count], pipeline &) {
  static_assert(count <= room, "the source is longer than the destination");
  for (size_t index = 0; index < room; ++index)
    (*to)[index] = index < count ? (*from)[index] : TElement();
}

} // namespace experimental
} // namespace nvcuda
#endif

#endif
