// The runtime under many threads, many allocations and awkward moments.

// RUN: %wastecc %s -o %t
// RUN: %t threads && %t allocations && %t fork
// The largest grid takes minutes under ThreadSanitizer.
// RUN: %t huge %if !thread %{ && %t wide %}
// RUN: %t exit | FileCheck %s
// CHECK: in flight
// CHECK: in a destructor: 3
// RUN: not --crash %t terminate | FileCheck %s --check-prefix=INTERRUPT
// RUN: not --crash %t interrupt | FileCheck %s --check-prefix=INTERRUPT
// INTERRUPT: in flight
// A sanitizer keeps freed memory for a while, and needs far more address space.
// RUN: %if !sanitized %{ %t launches && (ulimit -v 2000000 && %t threads) %}

#include <cassert>
#include <csignal>
#include <cstdio>
#include <string>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

__global__ void add(int *value, int amount) { atomicAdd(value, amount); }
__global__ void say() { printf("in flight\n"); }

__global__ void sayAndSpin(volatile int *flag) {
  printf("in flight\n");
  for (*flag = 1; *flag == 1;) {
  }
}

__global__ void markEnds(char *bytes, size_t size) {
  if (blockIdx.x == 0 || blockIdx.x == gridDim.x - 1)
    bytes[blockIdx.x ? size - 1 : 0] = 1;
}

static long peakKibibytes() {
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

static int sum(int amount, int launches) {
  cudaStream_t stream;
  int *value, result = -1;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMalloc(&value, sizeof result);
  cudaMemsetAsync(value, 0, sizeof result, stream);
  for (int i = 0; i < launches; i++)
    add<<<1, 1, 0, stream>>>(value, amount);
  cudaMemcpyAsync(&result, value, sizeof result, cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
  cudaFree(value);
  return result;
}

static struct Late {
  bool isWanted = false;
  ~Late() {
    if (isWanted)
      printf("in a destructor: %d\n", sum(1, 3));
  }
} late;

int main(int, char **argv) {
  const std::string what = argv[1];
  if (what == "threads") {
    std::vector<std::thread> threads;
    for (int t = 1; t <= 16; t++)
      threads.emplace_back([t] {
        for (int round = 0; round < 20; round++)
          assert(sum(t, 50) == 50 * t);
      });
    for (std::thread &thread : threads)
      thread.join();
  }
  if (what == "allocations") {
    std::vector<int *> all(100000);
    for (int *&one : all)
      assert(cudaMalloc(&one, 100) == cudaSuccess);
    assert(sum(2, 2) == 4);
    for (int *one : all)
      assert(cudaFree(one) == cudaSuccess);
  }
  if (what == "launches") {
    assert(sum(1, 10000) == 10000);
    const long before = peakKibibytes();
    assert(sum(1, 1000000) == 1000000);
    assert(peakKibibytes() - before < 16 << 10);
  }
  if (what == "wide") {
    const size_t size = size_t(9) << 29;
    char *bytes, last = 0;
    assert(cudaMalloc(&bytes, size) == cudaSuccess);
    markEnds<<<0x7fffffff, 1>>>(bytes, size);
    cudaMemcpy(&last, bytes + size - 1, 1, cudaMemcpyDeviceToHost);
    assert(last == 1);
  }
  if (what == "huge") {
    int *memory;
    assert(cudaMalloc(&memory, size_t(1) << 46) == cudaErrorMemoryAllocation);
    assert(cudaMallocManaged(&memory, ~size_t(0)) == cudaErrorMemoryAllocation);
    assert(sum(2, 2) == 4);
  }
  if (what == "fork") {
    assert(sum(1, 1) == 1);
    for (bool replaces : {true, false}) {
      if (fork() == 0)
        exit(replaces ? execl(argv[0], argv[0], "huge", nullptr) : 0);
      int status = -1;
      wait(&status);
      assert(status == 0);
    }
  }
  if (what == "interrupt" || what == "terminate") {
    signal(SIGINT, SIG_DFL); // A shell starts a background job with it ignored.
    int *flag;
    cudaMallocHost(&flag, sizeof(int));
    *flag = 0;
    sayAndSpin<<<1, 1>>>(flag);
    while (*(volatile int *)flag == 0)
      std::this_thread::yield();
    raise(what == "interrupt" ? SIGINT : SIGTERM);
  }
  if (what == "exit") {
    late.isWanted = true;
    say<<<1, 1>>>();
  }
}
