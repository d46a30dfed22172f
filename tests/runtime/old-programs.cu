// Calls that CUDA has dropped still work, and those that cannot work here say so once.

// RUN: %wastecc -g %s -o %t && %t 2>&1 | FileCheck %s --implicit-check-not=supported

#include <cassert>
#include <cuda_gl_interop.h>

__constant__ int weights[2];
namespace filter {
__device__ int sum;
}

__global__ void add(int extra) { filter::sum = weights[0] + weights[1] + extra; }

int main() {
  int values[] = {3, 4}, result = 0;
  size_t size;
  assert(cudaMemcpyToSymbol("weights", values, sizeof values) == cudaSuccess);
  const char *name = "weights";
  assert(cudaGetSymbolSize(&size, name) == cudaSuccess && size == sizeof values);
  assert(cudaGetSymbolSize(&size, "weight") == cudaErrorInvalidSymbol);
  add<<<1, 1>>>(10);
  assert(cudaThreadSynchronize() == cudaSuccess);
  cudaMemcpyFromSymbol(&result, "filter::sum", sizeof result);
  assert(result == 17);

  // CHECK: wastecc: error: cudaGraphicsGLRegisterBuffer is not supported
  cudaGraphicsResource_t resource;
  for (int i = 0; i < 2; i++)
    assert(cudaGraphicsGLRegisterBuffer(&resource, 1, 0) == cudaErrorNotSupported);
  assert(cudaGetLastError() == cudaErrorNotSupported);
  assert(cudaThreadExit() == cudaSuccess);
}
