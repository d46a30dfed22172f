// RUN: %wastecc %s -o %t && %t | FileCheck %s
// CHECK:      host 8 9
// CHECK-NEXT: device 8 9

#include <cstdio>
#include <nvfunctional>

__host__ __device__ int twice(int value) { return 2 * value; }

__host__ __device__ void exercise(const char *side, int offset) {
  nvstd::function<int(int)> first = static_cast<int (*)(int)>(nullptr), second = twice;
  assert(first == nullptr && second);
  first = [offset](int value) { return value + offset; };
  swap(first, second);
  nvstd::function<long(int)> copy = second;
  second = nullptr;
  printf("%s %d %ld\n", side, first(4), copy(4));
}

__global__ void kernel() { exercise("device", 5); }

int main() {
  exercise("host", 5);
  kernel<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
