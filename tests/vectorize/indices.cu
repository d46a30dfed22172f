// An access by a 32-bit index is checked as an index, wherever in its allocation the array starts.
// RUN: %wastecc %s -o %t && %t && %waste --cpu=x86-64-v3 %t
// RUN: not %t 100 2>&1 | grep 'read 0 bytes past the end of the 800-byte'
// RUN: not %t -101 2>&1 | grep 'read 4 bytes before'
// RUN: not %t -1 unsigned 2>&1 | grep 'error: 4-byte read'
// RUN: not %t 0 misaligned yes 2>&1 | grep '\[misaligned\]'
#include <cassert>
#include <cstdlib>

template <class Index> __global__ void pick(int *out, const int *middle, const Index *indices) {
  out[threadIdx.x] = middle[indices[threadIdx.x]];
}

int main(int count, char **arguments) {
  int *table, *indices, *out;
  cudaMallocManaged(&table, 200 * sizeof(int));
  cudaMallocManaged(&indices, 64 * sizeof(int));
  cudaMallocManaged(&out, 64 * sizeof(int));
  for (int i = 0; i < 200; ++i)
    table[i] = i - 100;
  for (int i = 0; i < 64; ++i)
    indices[i] = i < 32 || count == 3 ? 99 - i : i * 37 % 200 - 100;
  // The second warp finds the window open.
  indices[63] = count > 1 ? atoi(arguments[1]) : -100;
  if (count == 3)
    pick<<<1, 64>>>(out, table + 100, (unsigned *)indices);
  else
    pick<<<1, 64>>>(out, (int *)((char *)(table + 100) + (count == 4)), indices);
  if (cudaDeviceSynchronize() != cudaSuccess || count > 1)
    return 0;
  for (int i = 0; i < 64; ++i)
    assert(out[i] == indices[i]);
}
