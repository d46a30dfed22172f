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

  __WASTE_DEVICE size_t commit() {
    __pipeline_commit();
    return batches++;
  }
  __WASTE_DEVICE void commit_and_wait() { wait(commit()); }
  __WASTE_DEVICE void wait(size_t batch) {
    __pipeline_wait_prior(batch < batches ? batches - batch - 1 : 0);
  }
  template <unsigned pending> __WASTE_DEVICE void wait_prior() { __pipeline_wait_prior(pending); }
  /// An awbarrier, or a cuda::barrier of a block. Each is just its mbarrier.
  template <class TBarrier> __WASTE_DEVICE void arrive_on(TBarrier &barrier) {
    __waste::holdUpForCopies(&barrier);
  }

private:
  size_t batches = 0;
};

template <size_t count, class TElement>
__WASTE_DEVICE auto segment(TElement *first) -> TElement (*)[count] {
  return reinterpret_cast<TElement(*)[count]>(first);
}

template <class TElement>
__WASTE_DEVICE void memcpy_async(TElement &to, const TElement &from, pipeline &) {
  __waste::startShare(0, 1, &to, &from, sizeof to);
}

/// Elements past the end of the source are cleared.
template <class TElement, size_t room, size_t count>
__WASTE_DEVICE void memcpy_async(TElement (*to)[room], const TElement (*from)[count], pipeline &) {
  static_assert(count <= room, "the source is longer than the destination");
  __waste::startShare(0, 1, to, from, sizeof *from);
  for (size_t index = count; index < room; ++index)
    (*to)[index] = TElement();
}

} // namespace experimental
} // namespace nvcuda
#endif

#endif
