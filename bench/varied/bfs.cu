// Breadth-first search, with a queue for each level.
#include "cuda_host.h"
#include "problems.h"

__global__ void expand(const int *starts, const int *columns, int *levels, int level,
                       const int *queue, int count, int *next, int *added) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  int node = queue[i];
  for (int at = starts[node]; at < starts[node + 1]; ++at) {
    int to = columns[at];
    if (atomicCAS(&levels[to], 0, level) == 0)
      next[atomicAdd(added, 1)] = to;
  }
}

int main() {
  using namespace bench;
  Sparse p;
  DeviceArray<int> starts(p.starts), columns(p.columns), levels(p.n), queues(2 * p.n), added(1);
  auto reset = [&] {
    levels.upload(Array<int>(p.n));
    levels.upload({1});
    queues.upload({0});
  };
  double ms = best_ms(reset, [&] {
    int *queue = queues.get(), *next = queue + p.n;
    for (int level = 2, count = 1; count > 0; ++level, std::swap(queue, next)) {
      added.upload({0});
      expand<<<ceil_div(count, 128), 128>>>(starts.get(), columns.get(), levels.get(), level, queue,
                                            count, next, added.get());
      count = added.download()[0];
    }
  });
  report("bfs", ms, levels.download());
}
