// A graph's allocations share memory whatever their sizes, and keep bounds of their own.
// RUN: %wastecc -g %s -o %t
// RUN: not %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <cstdio>

constexpr size_t Mebibyte = 1 << 20;

__global__ void put(char *bytes, size_t size, char value) { bytes[0] = bytes[size - 1] = value; }
__global__ void expect(char *bytes, size_t size, char value, int *wrong) {
  *wrong += bytes[0] != value || bytes[size - 1] != value;
}

cudaStream_t stream;
int *wrong;

/// So many allocations are live at once.
void useTogether(int count, size_t size) {
  char *all[8];
  for (int i = 0; i < count; ++i) {
    cudaMallocAsync(&all[i], size, stream);
    put<<<1, 1, 0, stream>>>(all[i], size, i + 1);
  }
  for (int i = 0; i < count; ++i) {
    expect<<<1, 1, 0, stream>>>(all[i], size, i + 1, wrong);
    cudaFreeAsync(all[i], stream);
  }
}

size_t freeMemory() {
  size_t free, total;
  cudaMemGetInfo(&free, &total);
  return free;
}

int main() {
  cudaStreamCreate(&stream);
  cudaMallocManaged(&wrong, sizeof(int));
  const size_t before = freeMemory();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int i = 0; i < 100; ++i)
    useTogether(1 + i % 8, 8 * Mebibyte / (1 + i % 8) + i * 1000);
  char *small;
  cudaMallocAsync(&small, 100, stream);
  put<<<1, 1, 0, stream>>>(small, 101, 1);
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, stream);
  // CHECK: error: 1-byte write 0 bytes past the end of the 100-byte
  const cudaError_t error = cudaDeviceSynchronize();
  // CHECK: status 0, wrong 0, compact 1
  printf("status %d, wrong %d, compact %d\n", error, *wrong, before - freeMemory() < 32 * Mebibyte);
}
