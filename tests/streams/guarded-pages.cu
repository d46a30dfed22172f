// The pages that --check=sync protects must not harm a correct program.
// A sanitizer that is linked into the program defines `read` and its kin, which then pass no import slot.
// UNSUPPORTED: sanitized
// RUN: %wastecc -O2 -D_FORTIFY_SOURCE=2 %s -o %t
// RUN: env WASTE_OPTIONS=--check=sync %t %t.data 2>&1 | FileCheck %s --implicit-check-not=error:
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <fstream>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>
#include <vector>

constexpr int Size = 1 << 16;

__global__ void touch(char *bytes) { bytes[0] = 1; }

sigjmp_buf afterFault;

/// Runs action while all of a buffer is guarded, of which the kernel uses only the first byte.
template <class Action> void beside(char *buffer, Action action) {
  touch<<<1, 1>>>(buffer);
  action(buffer + 1);
  cudaDeviceSynchronize();
}

void files(char *buffer, const char *path) {
  const int file = open(path, O_RDWR | O_CREAT | O_TRUNC, 0600);
  buffer[Size] = 7;
  // CHECK: write 65536
  beside(buffer, [&](char *rest) { printf("write %zd\n", write(file, rest, Size)); });
  buffer[Size] = 0;
  // CHECK: pread 65536
  beside(buffer, [&](char *rest) { printf("pread %zd\n", pread(file, rest, Size, 0)); });
  printf("last %d\n", buffer[Size]); // CHECK: last 7
  // CHECK: fread 65536
  beside(buffer, [&](char *rest) { printf("fread %zu\n", fread(rest, 1, Size, fopen(path, "r"))); });
  // CHECK: streams 1 1
  beside(buffer, [&](char *rest) {
    const bool written = std::ofstream(path).write(rest, Size).good();
    printf("streams %d %d\n", written, std::ifstream(path).read(rest, Size).good());
  });
}

void signals(char *buffer) {
  const auto blockAndWrite = [](volatile char *rest) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    *rest = 8;
  };
  beside(buffer, [&](char *rest) { std::thread(blockAndWrite, rest).join(); });
  printf("blocked %d\n", buffer[1]); // CHECK: blocked 8

  signal(SIGSEGV, [](int) { siglongjmp(afterFault, 1); });
  signal(SIGTRAP, [](int) { abort(); });
  void *forbidden = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (sigsetjmp(afterFault, 1) == 0) {
    beside(buffer, [](volatile char *rest) { *rest = 9; });
    *static_cast<volatile char *>(forbidden) = 1;
  } else {
    printf("own handler %d\n", buffer[1]); // CHECK: own handler 9
  }
}

void manyAllocations() {
  std::vector<char *> all(40'000);
  int failures = 0, sum = 0;
  for (char *&each : all)
    failures += cudaMallocManaged(&each, 16) != cudaSuccess;
  for (size_t i = 0; i < all.size(); i += 100) {
    touch<<<1, 1>>>(all[i]);
    all[i + 1][0] = 1;
  }
  cudaDeviceSynchronize();
  for (char *each : all) {
    sum += each[0];
    cudaFree(each);
  }
  printf("failures %d, sum %d\n", failures, sum); // CHECK: failures 0, sum 800
}

int main(int, char **arguments) {
  char *buffer;
  cudaMallocHost(&buffer, 1 + Size);
  files(buffer, arguments[1]);
  signals(buffer);
  manyAllocations();
}
