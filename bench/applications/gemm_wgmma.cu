// Hopper's way: one warp fetches tiles by TMA into a ring of stages, and two warpgroups use wgmma.
// flags: -gencode arch=compute_90a,code=sm_90a -lcuda
#include <cuda.h>

#include "cuda_host.h"
#include "halves.cuh"
#include "problems.h"

constexpr int TILE = 128, DEPTH = 64, STAGES = 3, CONSUMERS = 256;

struct __align__(1024) Stage {
  __half a[TILE][DEPTH], b[2][DEPTH][TILE / 2];
};

__device__ unsigned shared_address(const void *p) { return __cvta_generic_to_shared(p); }

__device__ void wait(uint64_t &barrier, int parity) {
  asm volatile("{ .reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, [%0], %1;"
               "@!done bra again; }" ::"r"(shared_address(&barrier)),
               "r"(parity)
               : "memory");
}

__device__ void fetch(void *to, const CUtensorMap &map, int x, int y, uint64_t &barrier) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
               " [%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(to)),
               "l"(&map), "r"(x), "r"(y), "r"(shared_address(&barrier))
               : "memory");
}

// With a swizzle of 128 bytes, and 1,024 from one group of 8 rows to the next.
__device__ uint64_t describe(const void *start, unsigned leading) {
  return (shared_address(start) & 0x3ffff) / 16 | leading / 16 << 16 | 64ull << 32 | 1ull << 62;
}

#define EIGHT(i)                                                                                   \
  "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3]), "+f"(d[i + 4]), "+f"(d[i + 5]),      \
      "+f"(d[i + 6]), "+f"(d[i + 7])
#define SUMS EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24), EIGHT(32), EIGHT(40), EIGHT(48), EIGHT(56)
#define TEN(i)                                                                                     \
  "%" #i "0,%" #i "1,%" #i "2,%" #i "3,%" #i "4,%" #i "5,%" #i "6,%" #i "7,%" #i "8,%" #i "9,"

__global__ void __launch_bounds__(CONSUMERS + 32)
    gemm(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, float *c,
         int n) {
  extern __shared__ Stage stages[];
  __shared__ uint64_t full[STAGES], empty[STAGES];
  int t = threadIdx.x, row = blockIdx.y * TILE, col = blockIdx.x * TILE;
  if (t < STAGES) {
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(shared_address(&full[t])));
    asm volatile("mbarrier.init.shared.b64 [%0], 2;" ::"r"(shared_address(&empty[t])));
    asm volatile("fence.proxy.async;" ::: "memory");
  }
  __syncthreads();

  if (t >= CONSUMERS) {
    for (int step = 0; t == CONSUMERS && step < n / DEPTH; ++step) {
      int s = step % STAGES;
      wait(empty[s], step / STAGES % 2 ^ 1);
      asm volatile(
          "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(&full[s])),
          "n"(sizeof(Stage))
          : "memory");
      fetch(stages[s].a, a, step * DEPTH, row, full[s]);
      for (int half = 0; half < 2; ++half)
        fetch(stages[s].b[half], b, col + half * TILE / 2, step * DEPTH, full[s]);
    }
    return;
  }

  float d[TILE / 2] = {};
  for (int step = 0; step < n / DEPTH; ++step) {
    int s = step % STAGES;
    wait(full[s], step / STAGES % 2);
    asm volatile("wgmma.fence.sync.aligned;" : SUMS::"memory");
#pragma unroll
    for (int k = 0; k < DEPTH; k += 16)
      asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {" TEN() TEN(1) TEN(2)
                       TEN(3) TEN(4) TEN(5) "%60,%61,%62,%63}, %64, %65, 1, 1, 1, 0, 1;"
                   : SUMS
                   : "l"(describe(&stages[s].a[t / 128 * 64][k], 16)),
                     "l"(describe(stages[s].b[0][k], sizeof stages->b[0])));
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                 : SUMS::"memory");
    if (t % 128 == 0)
      asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(&empty[s]))
                   : "memory");
  }
  c += (row + t / 32 * 16 + t % 32 / 4) * n + col + t % 4 * 2;
#pragma unroll
  for (int i = 0; i < TILE / 2; i += 2)
    *(float2 *)&c[i / 2 % 2 * 8 * n + i / 4 * 8] = make_float2(d[i], d[i + 1]);
}

CUtensorMap tiles_of(__half *matrix, unsigned n, unsigned rows) {
  CUtensorMap map;
  cuuint64_t sizes[] = {n, n}, pitch = n * sizeof(__half);
  cuuint32_t box[] = {64, rows}, steps[] = {1, 1};
  if (cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, matrix, sizes, &pitch, box,
                             steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                             CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE))
    std::abort();
  return map;
}

int main() {
  using namespace bench;
  Gemm p;
  DeviceArray<__half> a(to_halves(p.a)), b(to_halves(p.b));
  DeviceArray<float> c(p.n * p.n);
  CUtensorMap of_a = tiles_of(a.get(), p.n, TILE), of_b = tiles_of(b.get(), p.n, DEPTH);
  constexpr int bytes = STAGES * sizeof(Stage);
  cudaFuncSetAttribute(gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  double ms = best_ms([&] {
    gemm<<<dim3(p.n / TILE, p.n / TILE), CONSUMERS + 32, bytes>>>(of_a, of_b, c.get(), p.n);
    synchronize();
  });
  report("gemm_wgmma", ms, c.download());
}
