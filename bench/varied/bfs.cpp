#include "problems.h"

int main() {
  using namespace bench;
  Sparse p;
  Array<int> levels, queue(p.n), next(p.n);
  auto reset = [&] {
    levels.assign(p.n, 0);
    levels[0] = 1;
    queue[0] = 0;
  };
  double ms = best_ms(reset, [&] {
    for (int level = 2, count = 1; count > 0; ++level, queue.swap(next)) {
      int added = 0;
#pragma omp parallel for
      for (int i = 0; i < count; ++i)
        for (int at = p.starts[queue[i]]; at < p.starts[queue[i] + 1]; ++at) {
          int to = p.columns[at];
          if (__atomic_load_n(&levels[to], __ATOMIC_RELAXED) == 0 &&
              __sync_bool_compare_and_swap(&levels[to], 0, level))
            next[__sync_fetch_and_add(&added, 1)] = to;
        }
      count = added;
    }
  });
  report("bfs", ms, levels);
}
