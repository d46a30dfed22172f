// Warps that a guard on threadIdx.x shuts out are skipped, but only if they have nothing else to do.
// RUN: %wastecc %s -o %t && %t > %t.out && %waste --engine=scalar %t | diff %t.out -
// RUN: %waste --seed=1 %t | diff %t.out - && %waste --seed=2 %t | diff %t.out -
// RUN: %waste --cpu=x86-64-v3 %t | diff %t.out - && FileCheck %s < %t.out
#include <cstdio>

enum Besides { Nothing, Counts, Stores };

template <Besides What> __global__ void tree(unsigned *out, int least) {
  __shared__ unsigned sums[1024];
  const int x = threadIdx.x, me = threadIdx.y * blockDim.x + x;
  unsigned idle = 0;
  sums[me] = me + 1;
  __syncthreads();
  for (int width = blockDim.x; width > least; width -= width / 2) {
    if (x < width / 2)
      sums[me] += sums[me + width - width / 2];
    else if (What == Counts)
      idle += sums[me] + width;
    else if (What == Stores)
      out[me] += width;
    __syncthreads();
  }
  if (x <= 2)
    out[me] += sums[me + x] * (x + 1);
  __syncthreads();
  if (x == 33)
    out[me] += sums[me - 33];
  __syncthreads();
  if (x != 0)
    out[me] += idle + x % 32;
}

template <Besides What> void run(dim3 block, int least) {
  unsigned *out, digest = 0;
  cudaMallocManaged(&out, 1024 * sizeof(unsigned));
  cudaMemset(out, 0, 1024 * sizeof(unsigned));
  tree<What><<<1, block>>>(out, least);
  cudaDeviceSynchronize();
  for (int i = 0; i < 1024; ++i)
    digest = digest * 31 + out[i];
  printf("%u x %u: %u, %u\n", block.x, block.y, out[0], digest);
}

int main() {
  // CHECK: 256 x 1: 32896,
  // CHECK: 64 x 4: 2080,
  for (dim3 block : {dim3(256), dim3(1024), dim3(100), dim3(7), dim3(64, 4), dim3(48, 3), dim3(16, 8)})
    for (int least : {1, 40}) {
      run<Nothing>(block, least);
      run<Counts>(block, least);
      run<Stores>(block, least);
    }
}
