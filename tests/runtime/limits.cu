// A small stack does the JIT no harm, and a limit on memory that is too low is named.

// UNSUPPORTED: sanitized
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc %s -o program && %wastecc -ptx %s -o own.module
// RUN: %waste --engine=scalar --cache-dir=cache ./program own.module store
// RUN: %waste --engine=jit --cache-dir=cache ./program %S/../ptx/Inputs/threads.ptx ancient

// RUN: not --crash bash -c 'ulimit -c 0 -v 32000 && exec ./program' 2>&1 | FileCheck %s --check-prefix=START
// START: out of memory, and 'ulimit -v' keeps the process to 31 MiB
// RUN: (ulimit -d 500000 && ./program) 2>&1 | FileCheck %s --check-prefix=LATER
// LATER:      device memory needs {{[0-9]+}} MiB more, and 'ulimit -d' keeps the process to 488 MiB
// LATER-NEXT: cudaErrorMemoryAllocation

#include <cassert>
#include <cstdio>
#include <pthread.h>

// A variable makes the runtime need its tables before main.
__device__ int seven = 7;
extern "C" __global__ void store(int *out) { *out = seven; }

static void *launch(void *given) {
  char **argv = static_cast<char **>(given);
  int *out;
  void *arguments[] = {&out};
  cudaMallocManaged(&out, 64);
  store<<<1, 1>>>(out);
  assert(cudaDeviceSynchronize() == cudaSuccess && *out == 7);

  cudaLibrary_t library;
  cudaKernel_t kernel;
  cudaLibraryLoadFromFile(&library, argv[1], nullptr, nullptr, 0, nullptr, nullptr, 0);
  cudaLibraryGetKernel(&kernel, library, argv[2]);
  assert(cudaLaunchKernel((void *)kernel, 1, 1, arguments, 0, nullptr) == cudaSuccess);
  assert(cudaDeviceSynchronize() == cudaSuccess && cudaLibraryUnload(library) == cudaSuccess);
  return nullptr;
}

int main(int argc, char **argv) {
  if (argc > 1) {
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 64 << 10);
    assert(pthread_create(&thread, &small, launch, argv) == 0);
    return pthread_join(thread, nullptr);
  }
  // The address space of freed memory serves larger sizes too.
  void *memory;
  for (size_t size = 20 << 20; size < 200 << 20; size += size / 4) {
    assert(cudaMalloc(&memory, size) == cudaSuccess);
    cudaFree(memory);
  }
  puts(cudaGetErrorName(cudaMalloc(&memory, 500 << 20)));
}
