// Sanitizers find nothing in a correct program of several threads and streams, in any engine, and
// ThreadSanitizer still finds the program's own race.

// UNSUPPORTED: sanitized
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %wastecc -g -Xcompiler -fsanitize=thread %s -o thread
// RUN: %waste --workers=3 ./thread && %waste --workers=3 --engine=scalar ./thread
// RUN: not ./thread race 2>&1 | FileCheck %s
// CHECK: ThreadSanitizer: data race
// CHECK: sanitized-threads.cu

// With an empty cache, LLVM runs and gets thread-local storage, whose size must not be guessed.
// RUN: %wastecc -g -Xcompiler -fsanitize=address %s -o address
// RUN: env ASAN_OPTIONS=verbosity=2 WASTE_OPTIONS='--engine=scalar --cache-dir=cache' ./address 2> log
// RUN: not grep __tls_get_addr: log

#include <cassert>
#include <cstdio>
#include <thread>
#include <vector>

__global__ void sum(const int *in, int *total) {
  __shared__ int tile[64];
  tile[threadIdx.x] = in[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  int *own = new int(tile[63 - threadIdx.x]);
  atomicAdd(total, *own);
  delete own;
  if (threadIdx.x == 0 && blockIdx.x % 16 == 0)
    printf("block %d\n", blockIdx.x);
}

static void work() {
  std::vector<int> host(1 << 20, 1);
  const size_t size = host.size() * sizeof(int);
  int *in, *total;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMalloc(&in, size);
  cudaMallocManaged(&total, sizeof(int));
  for (int round = 0; round < 3; round++) {
    *total = 0;
    cudaMemcpyAsync(in, host.data(), size, cudaMemcpyHostToDevice, stream);
    sum<<<64, 64, 0, stream>>>(in, total);
    cudaLaunchHostFunc(stream, [](void *value) { ++*static_cast<int *>(value); }, total);
    cudaMemcpyAsync(host.data(), in, size, cudaMemcpyDeviceToHost, stream);
    while (round == 1 && cudaStreamQuery(stream) == cudaErrorNotReady)
      ;
    cudaStreamSynchronize(stream);
    assert(*total == 4097 && host.back() == 1);
  }
  cudaFree(in);
  cudaFree(total);
  cudaStreamDestroy(stream);
}

struct Large {
  int values[100];
} unguarded;

int main(int argc, char **) {
  auto body = argc > 1 ? +[] { unguarded = {}; } : work;
  std::thread first(body), second(body);
  first.join();
  second.join();
}
