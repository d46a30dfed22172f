// One function for each `tcgen05` instruction that several tests use.
#pragma once

#include "../../async/Inputs/async.h"

/// All 512 columns, whose address is therefore 0. The whole block calls these two.
template <int Blocks = 1> INLINE void allocateAll() {
  __shared__ unsigned address;
  if (threadIdx.x < 32)
    PTX("tcgen05.alloc.cta_group::%1.sync.aligned.shared::cta.b32 [%0], 512;",
        "r"(shared(&address)), "n"(Blocks));
  __syncthreads();
}

template <int Blocks = 1> INLINE void freeAll() {
  syncCluster();
  if (threadIdx.x < 32)
    PTX("tcgen05.dealloc.cta_group::%0.sync.aligned.b32 0, 512;", "n"(Blocks));
}

INLINE unsigned ownColumn(unsigned column) { return threadIdx.x / 32 % 4 * 32 << 16 | column; }

INLINE void storeCell(unsigned column, unsigned value) {
  PTX("tcgen05.st.sync.aligned.32x32b.x1.b32 [%0], {%1};", "r"(ownColumn(column)), "r"(value));
}

INLINE unsigned loadCell(unsigned column) {
  unsigned value;
  asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];"
               : "=r"(value)
               : "r"(ownColumn(column)));
  return value;
}

INLINE void waitForStores() { PTX("tcgen05.wait::st.sync.aligned;"); }
INLINE void waitForLoads() { PTX("tcgen05.wait::ld.sync.aligned;"); }

INLINE void commit(uint64_t *barrier) {
  PTX("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];",
      "r"(shared(barrier)));
}

/// Without its start, which is added.
__host__ __device__ constexpr uint64_t descriptor(unsigned leading, unsigned stride,
                                                  uint64_t swizzle = 0) {
  return leading / 16 << 16 | uint64_t{stride / 16} << 32 | uint64_t{1} << 46 | swizzle << 61;
}

INLINE uint64_t startOf(const void *matrix) { return shared(matrix) % (1 << 18) / 16; }
