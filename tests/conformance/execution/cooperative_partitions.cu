// Cooperative groups within a warp: coalesced groups, partitions, structs, copies and invoke_one.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
namespace cg = cooperative_groups;

struct Mixed {
  double d;
  short s;
  char c;
};

#define ROWS(X) X(rank) X(size) X(meta) X(shfl) X(up) X(down) X(ballot) X(vote) X(match) X(match_all) \
  X(sum) X(float_sum) X(least) X(inclusive) X(exclusive) X(float_scan) X(ordered) X(greatest_before) X(mixed) \
  X(one) X(sub_rank) X(sub_meta) X(erased)
#define ID(name) name##_row,
#define NAME(name) #name,
enum { ROWS(ID) Rows };
typedef int Table[Rows][64];

__device__ int erased(cg::thread_group g) {
  g.sync();
  return g.size() * 100 + g.thread_rank();
}

template <class Group> __device__ void exercise(Group g, Table &out) {
  int t = threadIdx.x, equal;
  out[rank_row][t] = g.thread_rank();
  out[size_row][t] = g.size();
  out[meta_row][t] = g.meta_group_size() * 100 + g.meta_group_rank();
  out[shfl_row][t] = g.shfl(t, g.size() - 1);
  out[up_row][t] = g.shfl_up(t, 2);
  out[down_row][t] = g.shfl_down(t, 3);
  out[ballot_row][t] = g.ballot(t % 4 == 1);
  out[vote_row][t] = g.any(t == 13) * 10 + g.all(t > 8);
  out[match_row][t] = g.match_any(t / 8);
  out[match_all_row][t] = g.match_all(t / 48, equal) + equal;
  out[sum_row][t] = cg::reduce(g, t, cg::plus<int>());
  out[float_sum_row][t] = __float_as_int(cg::reduce(g, 1.0f / (t + 3), cg::plus<float>()));
  out[least_row][t] = cg::reduce(g, (t * 37ll + 5) % 23, cg::less<long long>());
  out[inclusive_row][t] = cg::inclusive_scan(g, t);
  out[exclusive_row][t] = cg::exclusive_scan(g, t);
  out[float_scan_row][t] = __float_as_int(cg::exclusive_scan(g, 1.0f / (t + 3)));
  out[ordered_row][t] = cg::inclusive_scan(g, unsigned(t), [](unsigned a, unsigned b) { return a * 3 + b; });
  out[greatest_before_row][t] = cg::exclusive_scan(g, t * 7 % 19 - 30, cg::greater<int>());
  Mixed m = g.shfl(Mixed{t * 2.0, short(t), char(t + 1)}, 1);
  out[mixed_row][t] = int(m.d) * 10000 + m.s * 100 + m.c;
  out[one_row][t] = cg::invoke_one_broadcast(g, [](int x) { return x * 2; }, int(g.size()));
  out[erased_row][t] = erased(g);
}

__global__ void kernel(Table &out, int which) {
  int t = threadIdx.x;
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  if (which == 0) {
    exercise(cg::tiled_partition<16>(warp), out);
    return;
  }
  cg::coalesced_group g = which == 1   ? cg::labeled_partition(warp, t % 3)
                          : which == 2 ? cg::binary_partition(warp, t % 5 < 2)
                                       : cg::binary_partition(warp, true);
  exercise(g, out);
  cg::coalesced_group four = cg::tiled_partition(g, 4);
  out[sub_rank_row][t] = four.size() * 100 + four.thread_rank();
  out[sub_meta_row][t] = four.meta_group_size() * 100 + four.meta_group_rank();
}

__global__ void aggregate(int *count, int *taken) {
  if (threadIdx.x % 3 == 0) {
    cg::coalesced_group g = cg::coalesced_threads();
    int first;
    if (g.thread_rank() == 0) first = atomicAdd(count, g.size());
    taken[g.shfl(first, 0) + g.thread_rank()] += 1;
  }
}

__global__ void copy(const char *in, int *out) {
  __shared__ int words[100];
  __shared__ char bytes[77];
  cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, words, 100, (const int *)in, 200);
  cg::memcpy_async(block, bytes, in + 1, 77);
  cg::wait(block);
  cg::invoke_one(block, [&] { out[0] = words[99], out[1] = bytes[76], out[2] = erased(cg::this_thread()); });
  cg::thread_group tile = cg::tiled_partition(block, 16);
  if (threadIdx.x == 39) out[3] = tile.size() * 100 + tile.thread_rank();
}

int main() {
  const char *names[] = {ROWS(NAME)}, *groups[] = {"tile", "labeled", "binary", "undivided"};
  Table *out;
  cudaMallocManaged(&out, sizeof(Table));
  for (int which = 0; which < 4; ++which) {
    cudaMemset(out, 0, sizeof(Table));
    kernel<<<1, 64>>>(*out, which);
    printf("%s: %s\n", groups[which], cudaGetErrorName(cudaDeviceSynchronize()));
    for (int r = 0; r < Rows; ++r) {
      printf("  %-16s", names[r]);
      for (int t : {0, 1, 8, 13, 31, 32, 46, 63}) printf(r == ballot_row || r == match_row ? " %x" : " %d", (*out)[r][t]);
      printf("\n");
    }
  }
  int *p = (*out)[0], once = 0;
  cudaMemset(out, 0, sizeof(Table));
  aggregate<<<2, 100>>>(p, p + 1);
  cudaDeviceSynchronize();
  for (int i = 1; i < 200; ++i) once += p[i] == 1;
  printf("aggregated %d, taken once %d\n", p[0], once);
  for (int i = 0; i < 800; ++i) ((char *)p)[i] = i % 101;
  copy<<<1, 40>>>((char *)p, p + 300);
  cudaDeviceSynchronize();
  printf("copied %x %d, alone %d, short tile %d\n", p[300], p[301], p[302], p[303]);
}
