// Atomic updates whose results are not used may be joined and made late, where nothing can tell.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep %s -o program
// RUN: ./program && %waste --engine=scalar ./program
// RUN: %waste-opt --passes=code %t/deferred-updates.device.ll | FileCheck %s
#include <algorithm>
#include <cassert>
#include <climits>

// More than the runtime's table holds.
constexpr int Bins = 3000, Threads = 64 * 256;

// CHECK-LABEL: define {{.*}}@tally.rows32(
// CHECK: call void @__wasteDeferUpdate
extern "C" __global__ void tally(int *counts, int *extremes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicSub(&counts[i * 7 % Bins], i % 5);
  atomicMin(&extremes[0], 100 - i);
  atomicMax((unsigned *)&extremes[1], 100 - i);
  // Two operations on one address keep their order.
  atomicAdd(&counts[Bins + i], 6);
  atomicAnd(&counts[Bins + i], 3);
}

extern "C" __global__ void reads_back(int *counts, const int *same, int *seen) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&counts[i], i);
  seen[i] = same[i];
}

// CHECK-LABEL: define {{.*}}@publishes.rows32(
// CHECK-NOT: call void @__wasteDeferUpdate
extern "C" __global__ void publishes(int *total, int *tickets, int *seen) {
  atomicAdd(total, 1);
  __threadfence();
  if (atomicAdd(tickets, 1) == Threads - 1)
    *seen = *(volatile int *)total;
}

int *zeros(int count) {
  int *words;
  cudaMallocManaged(&words, count * sizeof(int));
  std::fill_n(words, count, 0);
  return words;
}

int main() {
  int *counts = zeros(Bins + Threads), *extremes = zeros(2), *seen = zeros(Threads);
  tally<<<64, 256>>>(counts, extremes);
  cudaDeviceSynchronize();
  for (int i = 0; i < Threads; ++i) {
    counts[i * 7 % Bins] += i % 5;
    assert(counts[Bins + i] == 2);
  }
  assert(std::count(counts, counts + Bins, 0) == Bins);
  assert(extremes[0] == 101 - Threads && extremes[1] == -1);

  counts = zeros(Threads);
  reads_back<<<64, 256>>>(counts, counts, seen);
  cudaDeviceSynchronize();
  for (int i = 0; i < Threads; ++i)
    assert(seen[i] == i);

  publishes<<<64, 256>>>(zeros(1), zeros(1), seen);
  cudaDeviceSynchronize();
  assert(*seen == Threads);
}
