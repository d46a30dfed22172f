// RUN: %wastecc --expt-relaxed-constexpr -Werror all-warnings %s -o %t && %t | FileCheck %s
// RUN: not %wastecc -c %s -o %t.o 2>&1 | grep 'error: calling constexpr __host__ function'
#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>
#include <tuple>

__device__ constexpr int twice(int x) { return 2 * x; }

__global__ void kernel(std::array<int, 3> values, int index) {
  auto [low, high] = std::make_tuple(std::min(values[0], values[1]), values.at(index));
  printf("%d %d %d\n", low, high, std::numeric_limits<short>::max());
}

int main(int count, char **) {
  // CHECK: 1 3 32767
  kernel<<<1, 1>>>({2, 1, 3}, twice(count));
  cudaDeviceSynchronize();
}
