#include "histogram.h"

#include <stdexcept>

__global__ void count(const unsigned char *text, size_t size, unsigned *bins) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[text[i]], 1);
}

static void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
}

Histogram countBytes(const std::string &text) {
  Histogram result;
  unsigned char *deviceText;
  unsigned *bins;
  check(cudaMalloc(&deviceText, text.size()));
  check(cudaMalloc(&bins, sizeof result));
  check(cudaMemcpy(deviceText, text.data(), text.size(), cudaMemcpyHostToDevice));
  check(cudaMemset(bins, 0, sizeof result));
  count<<<8, 128>>>(deviceText, text.size(), bins);
  check(cudaGetLastError());
  check(cudaMemcpy(result.data(), bins, sizeof result, cudaMemcpyDeviceToHost));
  check(cudaFree(deviceText));
  check(cudaFree(bins));
  return result;
}
