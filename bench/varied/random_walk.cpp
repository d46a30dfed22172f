#include "random_walk.h"

int main() {
  using namespace bench;
  Array<int> distances(Walks::n);
  double ms = best_ms([&] {
    constexpr int batch = 32;
#pragma omp parallel for
    for (int first = 0; first < Walks::n; first += batch) {
      uint64_t states[batch];
      int x[batch] = {}, y[batch] = {};
      for (int i = 0; i < batch; ++i)
        states[i] = first + i;
      for (int step = 0; step < Walks::steps; ++step)
#pragma omp simd
        for (int i = 0; i < batch; ++i)
          take_step(states[i], x[i], y[i]);
      for (int i = 0; i < batch; ++i)
        distances[first + i] = x[i] * x[i] + y[i] * y[i];
    }
  });
  report("random_walk", ms, distances);
}
