// Where a file's launches agree on a block's shape, its warps get copies of their own, and shared
// memory stays in registers. Any other shape or order of warps runs the general code.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep %s -o run && ./run > out
// RUN: FileCheck %s < out && %waste --engine=scalar ./run | diff out -
// RUN: %waste --seed=1 ./run | diff out - && %waste --cpu=x86-64-v3 ./run | diff out -
// RUN: %waste --cpu=x86-64 ./run | diff out -
// RUN: not ./run overrun 2>&1 | FileCheck %s --check-prefix=FAULT
// RUN: %waste-opt --passes=code block-shape.device.ll > code.ll
// RUN: FileCheck %s --check-prefix=STRAIGHT < code.ll && FileCheck %s --check-prefix=LOOPS < code.ll
#include <cstdio>

// STRAIGHT-LABEL: define {{.*}}treeIjLi0E{{.*}}.interior32(
// STRAIGHT-NOT:   {{ phi |masked|br i1}}
// STRAIGHT:       ret void
// LOOPS-LABEL:    define {{.*}}treeIjLi1E{{.*}}.interior32(
// LOOPS-NOT:      ret void
// LOOPS:          = phi
template <class T, int Instance> __global__ void tree(unsigned *data) {
  __shared__ T sums[256];
  const unsigned t = threadIdx.x;
  sums[t] = data[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride)
      // FAULT: block-shape.cu:[[@LINE+1]]:{{.*}} 'sums'
      sums[t] += sums[t + stride + (Instance == 2) * 100] * 3;
    __syncthreads();
  }
  data[blockIdx.x * blockDim.x + t] = sums[t];
}

__global__ void sweep(unsigned *data) {
  __shared__ unsigned sums[128];
  const int t = threadIdx.x;
  data += blockIdx.x * 128;
  sums[t] = data[t], sums[t + 64] = data[t + 64];
  for (int stride = 1; stride < 2 * blockDim.x; stride *= 2) {
    __syncthreads();
    if (const int right = (t + 1) * 2 * stride - 1; right < 128)
      sums[right] += sums[right - stride];
  }
  __syncthreads();
  data[t] = sums[127 - t], data[t + 64] = sums[63 - t];
}

// Accesses that are not at constant places, or not of whole words, must see what is in registers.
__global__ void mixed(unsigned *data) {
  __shared__ unsigned words[96];
  const unsigned t = threadIdx.y * 16 + threadIdx.x, own = data[blockIdx.x * 96 + t];
  words[t] = own;
  __syncthreads();
  if (t < 8)
    words[t] += words[t + 11];
  __syncthreads();
  if (t < 4)
    words[t] ^= words[t + 4];
  __syncthreads();
  const unsigned found = words[own % 96];
  __syncthreads();
  if (t < 7)
    reinterpret_cast<unsigned char *>(words)[t] = found;
  __syncthreads();
  if (t < 2)
    words[t] += words[t + 2];
  __syncthreads();
  data[blockIdx.x * 96 + t] = words[t] + found;
}

__global__ void partials(unsigned *data) {
  __shared__ unsigned totals[4];
  unsigned sum = data[blockIdx.x * blockDim.x + threadIdx.x];
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_xor_sync(~0u, sum, step);
  if (threadIdx.x % 32 == 5)
    totals[threadIdx.x / 32] = sum + threadIdx.x;
  __syncthreads();
  data[blockIdx.x * blockDim.x + threadIdx.x] = totals[3 - threadIdx.x % 4];
}

constexpr int Count = 1024;
__managed__ unsigned values[Count];

template <class Launch> void run(Launch launch) {
  for (int i = 0; i < Count; ++i)
    values[i] = i * 7 % 101;
  launch();
  cudaDeviceSynchronize();
  unsigned digest = 0;
  for (unsigned each : values)
    digest = digest * 31 + each;
  printf("%u, %u\n", values[0], digest);
}

int main(int argc, char **) {
  int threads = 256, changed = 256;
  changed /= 2;
  if (argc > 1)
    run([&] { tree<unsigned, 2><<<4, 256>>>(values); });
  run([&] { tree<unsigned, 0><<<4, threads>>>(values); });
  run([&] { tree<unsigned, 1><<<4, changed>>>(values); });
  run([&] { tree<double, 0><<<4, 128>>>(values); });
  run([&] { sweep<<<4, 64>>>(values); });
  run([&] { mixed<<<4, dim3(16, 6)>>>(values); });
  run([&] { partials<<<4, 128>>>(values); });
  // 0 + 14 * 3 + (7 + 21 * 3) * 3
  // CHECK: {{^}}252,
  unsigned *all = values;
  void *arguments[] = {&all};
  run([&] { cudaLaunchKernel((void *)tree<unsigned, 0>, 4, 4, arguments); });
}
