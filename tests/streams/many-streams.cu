// Tens of thousands of streams and branches keep their order, and the checks know it.
// RUN: %wastecc %s -o %t
// RUN: %t | FileCheck %s
// RUN: %waste --check=sync %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <atomic>
#include <cstdio>
#include <thread>

constexpr int Count = 20'000;

__global__ void follow(int *value, int previous) { *value += *value == previous; }

std::atomic<bool> isAllQueued;

int read(const int *value) {
  int result;
  cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost);
  return result;
}

void awaitHost(void *) {
  while (!isAllQueued)
    std::this_thread::yield();
}

void chain(int *value) {
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaLaunchHostFunc(0, awaitHost, nullptr);
  for (int i = 0; i < Count; ++i) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamWaitEvent(stream, done);
    follow<<<1, 1, 0, stream>>>(value, i);
    cudaEventRecord(done, stream);
    cudaStreamDestroy(stream);
  }
  isAllQueued = true;
  printf("chain %d\n", read(value)); // CHECK: chain 20000
}

/// Two layers, in which each node follows all of the layer before.
void layers(int *values) {
  constexpr int Width = Count / 4;
  cudaStream_t origin;
  cudaEvent_t fork, join;
  cudaStreamCreate(&origin);
  cudaEventCreate(&fork);
  cudaEventCreate(&join);
  cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
  for (int layer = 0; layer < 2; ++layer) {
    cudaEventRecord(fork, origin);
    for (int i = 0; i < Width; ++i) {
      cudaStream_t branch;
      cudaStreamCreate(&branch);
      cudaStreamWaitEvent(branch, fork);
      follow<<<1, 1, 0, branch>>>(values + (i + layer) % Width, layer);
      cudaEventRecord(join, branch);
      cudaStreamWaitEvent(origin, join);
    }
    follow<<<1, 1, 0, origin>>>(values + Width, layer);
  }
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamEndCapture(origin, &graph);
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, origin);
  printf("layers %d %d\n", read(values), read(values + Width - 1)); // CHECK: layers 2 2
}

int main() {
  int *values;
  cudaMalloc(&values, Count * sizeof(int));
  cudaMemset(values, 0, Count * sizeof(int));
  chain(values);
  layers(values + 1);
}
