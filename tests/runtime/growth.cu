// Memory follows what is live, whatever has been allocated or loaded before.

// A sanitizer keeps freed memory for a while.
// UNSUPPORTED: sanitized
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc %s -lcuda -o program
// RUN: ./program sizes && ./program survivors
// RUN: %waste --check=all ./program heap
// RUN: ./program reload %S/../ptx/Inputs/threads.ptx ancient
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

int main(int, char **argv) {
  const std::string what = argv[1];
  if (what == "heap")
    useHeap();
  else if (what == "reload")
    reload(argv[2], argv[3]);
  else
    growSizes(what == "survivors");
}
