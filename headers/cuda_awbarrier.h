// The class form of cuda_awbarrier_primitives.h.
#ifndef _CUDA_AWBARRIER_H_
#define _CUDA_AWBARRIER_H_

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDACC__
namespace nvcuda {
namespace experimental {

class awbarrier {
public:
  struct arrival_token {
    __WASTE_DEVICE uint32_t pending_count() const {
      return __mbarrier_token_pending_count(__token);
    }
    __mbarrier_token_t __token;
  };

  awbarrier() = default;
  awbarrier(const awbarrier &) = delete;
  awbarrier &operator=(const awbarrier &) = delete;

  static constexpr __WASTE_HOST_DEVICE uint32_t max() { return __mbarrier_maximum_count(); }

  __WASTE_DEVICE arrival_token arrive() { return {__mbarrier_arrive(&__state)}; }
  __WASTE_DEVICE arrival_token arrive_and_drop() { return {__mbarrier_arrive_and_drop(&__state)}; }
  __WASTE_DEVICE void arrive_and_wait() { wait(arrive()); }
  __WASTE_DEVICE void wait(arrival_token token) {
    while (!try_wait(token, 0)) {
    }
  }

  __WASTE_DEVICE bool try_wait(arrival_token token, uint32_t nanoseconds) {
    return __mbarrier_try_wait(&__state, token.__token, nanoseconds);
  }
  __WASTE_DEVICE bool try_wait_parity(bool parity, uint32_t nanoseconds) {
    return __mbarrier_try_wait_parity(&__state, parity, nanoseconds);
  }
  __WASTE_DEVICE bool timed_wait(arrival_token token, uint32_t cycles) {
    return try_wait(token, cycles);
  }
  __WASTE_DEVICE bool timed_wait_parity(bool parity, uint32_t cycles) {
    return try_wait_parity(parity, cycles);
  }

  __mbarrier_t __state;
};

__WASTE_DEVICE void init(awbarrier *barrier, uint32_t expected) {
  __mbarrier_init(&barrier->__state, expected);
}
__WASTE_DEVICE void inval(awbarrier *barrier) { __mbarrier_inval(&barrier->__state); }

} // namespace experimental
} // namespace nvcuda
#endif

#endif
