// Each device has its own variables, memory, errors and peers, and each thread its own device.

// RUN: %wastecc -g %s -o %t && %waste --devices=3 %t 2>%t.errors
// RUN: FileCheck %s < %t.errors

#include <cassert>
#include <thread>

__device__ int calls = 10;
__managed__ int total;

__global__ void count(int *out) { *out = ++calls, ++total; }
__global__ void fail() { __trap(); }

static int countOn(int device, int *out) {
  int result = 0;
  cudaSetDevice(device);
  count<<<1, 1>>>(out);
  cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
  return result;
}

int main() {
  int n, *memory[3];
  cudaGetDeviceCount(&n);
  assert(n == 3);
  for (int device = 0; device < 3; device++) {
    cudaSetDevice(device);
    cudaMalloc(&memory[device], sizeof(int));
  }
  std::thread([&] { cudaGetDevice(&n); }).join();
  assert(n == 0);
  cudaPointerAttributes where;
  cudaPointerGetAttributes(&where, memory[1]);
  assert(where.device == 1);

  assert(countOn(0, memory[0]) == 11 && countOn(0, memory[0]) == 12);
  assert(countOn(1, memory[1]) == 11 && total == 3);

  assert(cudaDeviceEnablePeerAccess(0, 0) == cudaSuccess);
  assert(cudaDeviceEnablePeerAccess(0, 0) == cudaErrorPeerAccessAlreadyEnabled);
  assert(countOn(1, memory[0]) == 12);
  // CHECK-NOT: on device 1
  // CHECK: warning: kernel 'count' on device 2 is given the 4-byte allocation 'memory[device]' of device 0 [peer-access]
  countOn(2, memory[0]);

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaSetDevice(1);
  // CHECK: its stream belongs to device 2, and the current device is 1 [bad-launch]
  count<<<1, 1, 0, stream>>>(memory[1]);
  assert(cudaGetLastError() == cudaErrorInvalidResourceHandle);

  fail<<<1, 1>>>();
  assert(cudaDeviceSynchronize() != cudaSuccess);
  assert(countOn(0, memory[0]) == 13);
  cudaSetDevice(1);
  cudaDeviceReset();
  assert(countOn(0, memory[0]) == 14 && total == 7);
  assert(cudaStreamSynchronize(stream) == cudaSuccess);
}
