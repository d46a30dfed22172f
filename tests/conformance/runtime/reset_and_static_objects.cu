// What cudaDeviceReset discards, and the runtime in the constructor of a static object.
#include <cstdio>

#define TRY(call) (printf("%-78s %s\n", #call, cudaGetErrorName(call)), cudaGetLastError())

__device__ int counter = 5;
__global__ void bump(int* out) { *out = ++counter; }

static int run() {
  int *out, result = 0;
  cudaMalloc(&out, sizeof result);
  bump<<<1, 1>>>(out);
  cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(out);
  return result;
}

static struct Early {
  int* memory;
  Early() {
    TRY(cudaMalloc(&memory, 64));
    TRY(cudaMemset(memory, 0, 64));
  }
} early;

int main() {
  int* pinned;
  size_t stack;
  unsigned flags;
  cudaFuncAttributes attributes;
  cudaMallocHost(&pinned, 64);
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync);
  cudaFuncSetAttribute(bump, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  for (int round = 0; round < 2; round++) {
    const int first = run(), second = run();
    cudaDeviceGetLimit(&stack, cudaLimitStackSize);
    cudaGetDeviceFlags(&flags);
    cudaFuncGetAttributes(&attributes, bump);
    printf("counts %d %d, stack %zu, flags %u, dynamic shared %d\n", first, second, stack, flags,
           attributes.maxDynamicSharedSizeBytes);
    cudaSetDevice(99);
    TRY(cudaDeviceReset());
  }
  TRY(cudaFree(early.memory));
  TRY(cudaFreeHost(pinned));
  cudaSetDevice(99);
  cudaDeviceReset();
  TRY(cudaGetLastError());
}
