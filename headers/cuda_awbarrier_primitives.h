// Barriers in shared memory at which arriving and waiting are separate. They are PTX's mbarrier
// objects, so a program may mix these functions with inline PTX and libcu++.
#ifndef _CUDA_AWBARRIER_PRIMITIVES_H_
#define _CUDA_AWBARRIER_PRIMITIVES_H_

#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#ifdef __CUDACC__
#include "waste/inline.h"

constexpr __WASTE_HOST_DEVICE uint32_t __mbarrier_maximum_count() { return (1u << 14) - 1; }

__WASTE_DEVICE void __mbarrier_init(__mbarrier_t *barrier, uint32_t expected) {
  asm volatile("mbarrier.init.b64 [%0], %1;" : : "l"(barrier), "r"(expected) : "memory");
}

__WASTE_DEVICE void __mbarrier_inval(__mbarrier_t *barrier) {
  asm volatile("mbarrier.inval.b64 [%0];" : : "l"(barrier) : "memory");
}

__WASTE_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier) {
  __mbarrier_token_t token;
  asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
  return token;
}

__WASTE_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier) {
  __mbarrier_token_t token;
  asm volatile("mbarrier.arrive_drop.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
  return token;
}

__WASTE_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
  uint32_t count;
  asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
  return count;
}

__WASTE_DEVICE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token) {
  uint32_t is_over;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
               : "=r"(is_over)
               : "l"(barrier), "l"(token)
               : "memory");
  return is_over;
}

__WASTE_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity) {
  uint32_t is_over;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
               : "=r"(is_over)
               : "l"(barrier), "r"(uint32_t(parity))
               : "memory");
  return is_over;
}

__WASTE_DEVICE bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token,
                                        uint32_t nanoseconds) {
  uint32_t is_over;
  asm volatile("{ .reg .pred p; mbarrier.try_wait.b64 p, [%1], %2, %3; selp.b32 %0, 1, 0, p; }"
               : "=r"(is_over)
               : "l"(barrier), "l"(token), "r"(nanoseconds)
               : "memory");
  return is_over;
}

__WASTE_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool parity,
                                               uint32_t nanoseconds) {
  uint32_t is_over;
  asm volatile(
      "{ .reg .pred p; mbarrier.try_wait.parity.b64 p, [%1], %2, %3; selp.b32 %0, 1, 0, p; }"
      : "=r"(is_over)
      : "l"(barrier), "r"(uint32_t(parity)), "r"(nanoseconds)
      : "memory");
  return is_over;
}
#endif

#endif
