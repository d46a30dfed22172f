// Memory follows what is live, whatever has been allocated or loaded before.

// A sanitizer keeps freed memory for a while.
// UNSUPPORTED: sanitized
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc %s -lcuda -o program
// RUN: ./program sizes && ./program survivors
// RUN: %waste --check=all ./program heap
// RUN: ./program contexts
// RUN: ./program reload %S/../ptx/Inputs/threads.ptx ancient
// RUN: %waste --engine=jit ./program reload %S/../ptx/Inputs/threads.ptx ancient
// RUN: %wastecc -ptx %s -o own.module && ./program reload own.module store

#include <cassert>
#include <cuda.h>
#include <fstream>
#include <string>
#include <vector>

static long residentMiB() {
  long size, resident;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident / 256;
}

// Each round frees its blocks, or all but a scattered few, and the next asks for larger ones.
static void growSizes(bool keepsSome) {
  const long before = residentMiB();
  for (size_t size = 16 << 10; size < 200 << 10; size += size / 2) {
    std::vector<char *> blocks((64 << 20) / size);
    for (char *&block : blocks) {
      assert(cudaMalloc(&block, size) == cudaSuccess);
      cudaMemset(block, 1, size);
    }
    cudaDeviceSynchronize();
    assert(residentMiB() - before < 160);
    for (size_t i = 0; i < blocks.size(); i++)
      if (!keepsSome || i % 50 != 0)
        cudaFree(blocks[i]);
  }
}

// A thread frees half of its blocks at once, and the rest at its end.
__global__ void churn(int turns) {
  int *kept = nullptr;
  for (int turn = 0; turn < turns; turn++) {
    int *brief = (int *)malloc(64), *lasting = (int *)malloc(64);
    *(volatile int *)brief = turn;
    free(brief);
    *(int **)lasting = kept;
    kept = lasting;
  }
  while (int *block = kept) {
    kept = *(int **)block;
    free(block);
  }
}

static void useHeap() {
  churn<<<1, 1024>>>(1);
  cudaDeviceSynchronize();
  const long before = residentMiB();
  churn<<<4, 1024>>>(10);
  assert(cudaDeviceSynchronize() == cudaSuccess && residentMiB() - before < 80);
}

extern "C" __global__ void store(int *out) { *out = 1; }

static void reload(const char *path, const char *name) {
  int *out;
  void *arguments[] = {&out};
  cudaMalloc(&out, 64);
  long before = 0;
  for (int turn = 0; turn < 1100; turn++) {
    if (turn == 100)
      before = residentMiB();
    // Destroying a context unloads its modules too.
    CUcontext context = nullptr;
    if (turn % 2 != 0)
      cuCtxCreate(&context, nullptr, 0, 0);
    CUmodule module;
    CUfunction kernel;
    cuModuleLoad(&module, path);
    cuModuleGetFunction(&kernel, module, name);
    assert(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr) == CUDA_SUCCESS);
    assert((context ? cuCtxDestroy(context) : cuModuleUnload(module)) == CUDA_SUCCESS);
  }
  assert(residentMiB() - before < 5);
}

__device__ int table[4096];
__global__ void keepFromHeap(int *out) { *out = ++table[0] + (malloc(256) != nullptr); }

static void useContext() {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  int *memory, *pinned;
  cudaStream_t stream;
  cudaEvent_t event;
  cudaResourceDesc resource{cudaResourceTypeArray};
  cudaSurfaceObject_t surface;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaMalloc(&memory, 4096);
  cudaMallocHost(&pinned, 4096);
  cudaStreamCreate(&stream);
  cudaEventCreate(&event);
  cudaMallocArray(&resource.res.array.array, &format, 32, 32, cudaArraySurfaceLoadStore);
  cudaCreateSurfaceObject(&surface, &resource);
  keepFromHeap<<<1, 1, 0, stream>>>(memory);
  cudaEventRecord(event, stream);
  cudaStreamWaitEvent(cudaStreamPerThread, event);
  cudaMemcpyAsync(pinned, memory, sizeof(int), cudaMemcpyDeviceToHost, cudaStreamPerThread);
  assert(cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess);
  assert(*pinned == 2 && cuCtxDestroy(context) == CUDA_SUCCESS);
}

__global__ void fillHistory() {
  for (int turn = 0; turn < 70000; turn++)
    free(malloc(16));
}

static void useContexts() {
  // The runtime remembers a fixed number of freed allocations, to explain stale pointers.
  fillHistory<<<1, 1>>>();
  for (int turn = 0; turn < 70000; turn++) {
    void *brief;
    cudaMalloc(&brief, 16);
    cudaFree(brief);
  }
  for (int turn = 0; turn < 2000; turn++)
    useContext();
  const long before = residentMiB();
  for (int turn = 0; turn < 10000; turn++)
    useContext();
  assert(residentMiB() - before < 2);
}

int main(int, char **argv) {
  const std::string what = argv[1];
  if (what == "heap")
    useHeap();
  else if (what == "contexts")
    useContexts();
  else if (what == "reload")
    reload(argv[2], argv[3]);
  else
    growSizes(what == "survivors");
}
