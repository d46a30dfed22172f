// One function for each instruction that these tests use.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <cuda.h>

#define PTX(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")
#define INLINE __device__ inline __attribute__((nodebug))

INLINE unsigned shared(const void *pointer) { return __cvta_generic_to_shared(pointer); }

INLINE unsigned inBlock(unsigned rank, const void *pointer) {
  unsigned address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(shared(pointer)), "r"(rank));
  return address;
}

INLINE void syncCluster() { PTX("barrier.cluster.arrive; barrier.cluster.wait;"); }

INLINE void init(uint64_t *barrier, int count) {
  PTX("mbarrier.init.shared.b64 [%0], %1;", "r"(shared(barrier)), "r"(count));
}

INLINE void arrive(unsigned barrier) {
  PTX("mbarrier.arrive.shared::cluster.b64 _, [%0];", "r"(barrier));
}

INLINE void expect(uint64_t *barrier, int bytes) {
  PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;", "r"(shared(barrier)), "r"(bytes));
}

INLINE void wait(uint64_t *barrier, int parity) {
  PTX("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }",
      "r"(shared(barrier)), "r"(parity));
}

INLINE void copyWord(void *to, const void *from) {
  PTX("cp.async.ca.shared.global [%0], [%1], 4;", "r"(shared(to)), "l"(from));
}

INLINE void load(void *to, const void *from, int bytes, uint64_t *barrier) {
  PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];",
      "r"(shared(to)), "l"(from), "r"(bytes), "r"(shared(barrier)));
}

INLINE void multicast(void *to, const void *from, int bytes, uint64_t *barrier, short ranks) {
  PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
      "[%0], [%1], %2, [%3], %4;",
      "r"(shared(to)), "l"(from), "r"(bytes), "r"(shared(barrier)), "h"(ranks));
}

INLINE void store(void *to, const void *from, int bytes) {
  PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group;",
      "l"(to), "r"(shared(from)), "r"(bytes));
}

INLINE void loadTile(void *to, const CUtensorMap *map, int x, int y, uint64_t *barrier) {
  PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
      "[%0], [%1, {%2, %3}], [%4];",
      "r"(shared(to)), "l"(map), "r"(x), "r"(y), "r"(shared(barrier)));
}

/// Device memory that holds 1, 2, 3 and so on.
inline int *counting(int count) {
  int *numbers;
  cudaMallocManaged(&numbers, count * sizeof(int));
  for (int index = 0; index < count; ++index)
    numbers[index] = index + 1;
  return numbers;
}

/// Of ints, in boxes of 8 by 4. The encoder is fetched as libraries do it.
inline CUtensorMap describe(int *base, cuuint64_t width, cuuint64_t height, cuuint64_t pitch) {
  void *found = nullptr;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000, cudaEnableDefault);
  const cuuint64_t sizes[] = {width, height};
  const cuuint32_t box[] = {8, 4}, steps[] = {1, 1};
  CUtensorMap map{};
  reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(found)(
      &map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, base, sizes, &pitch, box, steps,
      CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
      CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}
