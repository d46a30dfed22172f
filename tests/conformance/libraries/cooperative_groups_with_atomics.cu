// The collectives of cooperative groups that update a cuda::atomic, and copies of an aligned size.
// needs: cuda/__cccl_config
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cuda/atomic>
#include <cuda/pipeline>
namespace cg = cooperative_groups;
using Total = cuda::atomic_ref<int, cuda::thread_scope_device>;

__managed__ int totals[6], slots[2][256];
__managed__ __align__(16) int input[64];

__global__ void kernel() {
  __shared__ __align__(16) int staged[64];
  auto block = cg::this_thread_block();
  auto tile = cg::tiled_partition<16>(block);
  cg::memcpy_async(block, staged, input, cuda::aligned_size_t<16>(sizeof staged));
  cg::wait_prior<0>(block);
  int value = staged[63 - threadIdx.x];
  cg::reduce_update_async(tile, Total(totals[0]), value, cg::plus<int>());
  cg::reduce_update_async(tile, Total(totals[1]), value, cg::greater<int>());
  cg::reduce_update_async(cg::tiled_partition<64>(block), Total(totals[2]), 1 << value % 20, cg::bit_or<int>());
  if (blockIdx.x == 0 && tile.meta_group_rank() == 1) cg::reduce_store_async(tile, &totals[3], value, cg::less<int>());
  slots[0][cg::exclusive_scan_update(tile, Total(totals[4]), 2)] += 1;
  slots[1][cg::inclusive_scan_update(tile, Total(totals[5]), 1)] += 1;
}

int main() {
  for (int i = 0; i < 64; ++i) input[i] = i * 7 % 50;
  kernel<<<2, 64>>>();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  for (int total : totals) printf("%d ", total);
  for (auto &row : slots) {
    int sum = 0;
    for (int i = 0; i < 256; ++i) sum += row[i] * i;
    printf("slots %d ", sum);
  }
  printf("\n");
}
