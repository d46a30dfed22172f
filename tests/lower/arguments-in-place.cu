// A const struct is read where it lies among the parameters, which may be at any multiple of its
// own alignment.
// RUN: %wastecc %s -o %t && %t | FileCheck %s && %waste --check=all %t | FileCheck %s
// RUN: %wastecc -G %s -o %t && %t | FileCheck %s
// CHECK: status 0, sum 1345
#include <cstdio>

struct Shorts {
  short each[12];
};
struct Bytes {
  char each[19];
};

__device__ unsigned sumOf(uint3 three) { return three.x + three.y + three.z; }
__device__ int lastOf(Shorts all) { return all.each[11]; }
__device__ int firstOf(Bytes all) { return all.each[0]; }

// The first six fill the CPU's registers for arguments.
__global__ void add(int *out, long, long, long, long, long, int, const uint3 three, short,
                    const Shorts shorts, char, const Bytes bytes) {
  *out = sumOf(three) + lastOf(shorts) + firstOf(bytes) + shorts.each[0];
}

int main() {
  int *out;
  cudaMallocManaged(&out, sizeof(int));
  Shorts shorts{{1000}};
  shorts.each[11] = 300;
  add<<<1, 1>>>(out, 0, 0, 0, 0, 0, 0, {10, 10, 20}, 0, shorts, 0, Bytes{{5}});
  int status = cudaDeviceSynchronize();
  printf("status %d, sum %d\n", status, *out);
  cudaFree(out);
}
