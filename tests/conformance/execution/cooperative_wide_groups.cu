// Cooperative groups beyond a warp: wide tiles, the grid, and clusters with their shared memory.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
namespace cg = cooperative_groups;

constexpr int Rows = 10, Threads = 256;
typedef int Table[Rows][Threads];

__global__ void tiles(Table &out) {
  cg::thread_block block = cg::this_thread_block();
  auto wide = cg::tiled_partition<128>(block);
  cg::thread_block_tile<64> pair = cg::tiled_partition<64>(wide);
  int t = block.thread_rank();
  __shared__ int s[Threads];
  s[t] = t;
  pair.sync();
  out[0][t] = s[t ^ 63];
  out[1][t] = wide.meta_group_rank() * 10000 + pair.meta_group_rank() * 1000 + wide.thread_rank();
  out[2][t] = wide.shfl(t * 2.5, 70);
  out[3][t] = pair.any(t == 100) * 10 + pair.all(t > 64);
  out[4][t] = cg::reduce(wide, t, cg::plus<int>());
  out[5][t] = __float_as_int(cg::reduce(wide, 1.0f / (t + 3), cg::plus<float>()));
  out[6][t] = cg::inclusive_scan(wide, t);
  out[7][t] = cg::exclusive_scan(pair, t);
  out[8][t] = cg::exclusive_scan(wide, t * 7 % 101, cg::greater<int>());
  out[9][t] = wide.meta_group_rank() == 1 ? cg::reduce(pair, 1 << t % 20, cg::bit_xor<int>()) : -1;
}

__global__ void halves(Table &out) {
  __shared__ int s[Threads];
  int t = threadIdx.x;
  s[t] = t;
  __barrier_sync_count(1 + t / 128, 128);
  out[0][t] = s[t ^ 127];
}

__global__ void grid(Table &out) {
  cg::grid_group g = cg::this_grid();
  int t = g.thread_rank();
  out[0][t] = t * 3;
  g.sync();
  out[1][t] = out[0][g.size() - 1 - t];
  g.barrier_wait(g.barrier_arrive());
  out[2][t] = out[1][(t + 64) % Threads];
  out[3][t] = g.is_valid() * 1000 + g.num_blocks() * 100 + g.block_rank();
  out[4][t] = g.thread_index().x * 100 + g.thread_index().y;
  out[5][t] = g.dim_threads().x * 100 + g.dim_threads().y;
}

__device__ void inCluster(Table &out) {
  cg::cluster_group c = cg::this_cluster();
  cg::grid_group g = cg::this_grid();
  __shared__ int s[32], total;
  int t = g.thread_rank(), next = (c.block_rank() + 1) % c.num_blocks();
  s[threadIdx.x] = t;
  if (threadIdx.x == 0) total = 0;
  c.sync();
  int *theirs = c.map_shared_rank(s, next);
  out[0][t] = theirs[31 - threadIdx.x];
  out[1][t] = c.query_shared_rank(theirs) * 10 + c.query_shared_rank(s);
  atomicAdd(c.map_shared_rank(&total, 0), t);
  c.barrier_wait(c.barrier_arrive());
  out[2][t] = total;
  out[3][t] = c.size() * 1000 + c.thread_rank();
  out[4][t] = c.block_index().x * 10 + c.block_index().y;
  out[5][t] = g.num_clusters() * 100 + g.cluster_rank() * 10 + g.cluster_index().x;
  out[6][t] = c.dim_threads().x * 100 + c.thread_index().x;
  out[7][t] = __clusterDimIsSpecified() * 100 + __isCtaShared(s) * 10 + __isClusterShared(theirs);
}

__global__ void clusters(Table &out) { inCluster(out); }
__global__ void __cluster_dims__(4, 1, 1) fixedClusters(Table &out) { inCluster(out); }

void show(const char *title, Table &out, int rows) {
  printf("%s: %s\n", title, cudaGetErrorName(cudaDeviceSynchronize()));
  for (int r = 0; r < rows; ++r, printf("\n"))
    for (int t : {0, 31, 32, 64, 100, 128, 161, 255}) printf(" %d", out[r][t]);
}

int main() {
  Table *out;
  cudaMallocManaged(&out, sizeof(Table));
  tiles<<<1, dim3(16, 16)>>>(*out);
  show("tiles", *out, Rows);

  halves<<<1, Threads>>>(*out);
  show("named barriers", *out, 1);

  void *arguments[] = {&out};
  cudaLaunchCooperativeKernel((void *)grid, dim3(2, 2), dim3(16, 4), arguments);
  show("grid", *out, 6);

  cudaLaunchAttribute shape = {cudaLaunchAttributeClusterDimension};
  shape.val.clusterDim = {2, 2, 1};
  cudaLaunchConfig_t config = {dim3(4, 2), dim3(32), 0, 0, &shape, 1};
  cudaLaunchKernelExC(&config, (void *)clusters, arguments);
  show("clusters", *out, 8);
  fixedClusters<<<8, 32>>>(*out);
  show("fixed clusters", *out, 8);
  clusters<<<8, 32>>>(*out);
  show("no clusters", *out, 8);
}
