// Correct ways for the host to share memory with running work. None may draw a report.
// RUN: %wastecc -g %s -o %t
// RUN: %waste --check=sync %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <atomic>
#include <cstdio>
#include <fcntl.h>
#include <thread>
#include <unistd.h>

__global__ void fill(int *values, int value) { values[threadIdx.x] = value; }
__global__ void copy(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void raise(int *flag) { *flag = 1; }
__global__ void countWithHost(int *total) { atomicAdd_system(total, 1); }

__global__ void answer(int *data, volatile int *flags) {
  while (flags[0] == 0) {
  }
  data[1] = data[0] + 1;
  __threadfence_system();
  flags[1] = 1;
}

int main() {
  int *device, *pinned, *managed;
  cudaStream_t stream, other;
  cudaMalloc(&device, 1 << 16);
  cudaMallocHost(&pinned, 1 << 16);
  cudaMallocManaged(&managed, 256);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  volatile int *flags = pinned + 64;

  // Neighbouring bytes, the gaps between rows, and reads on both sides.
  cudaMemcpy2DAsync(pinned, 16, device, 8, 8, 4, cudaMemcpyDeviceToHost, stream);
  copy<<<1, 8, 0, stream>>>(managed, managed + 16);
  managed[8] = pinned[2] = managed[16] + 1;
  cudaStreamSynchronize(stream);
  printf("neighbours %d\n", pinned[2] + managed[8]); // CHECK: neighbours 2

  // A file is read into the rest of a buffer.
  cudaMemcpyAsync(pinned, device, 10000, cudaMemcpyDeviceToHost, stream);
  printf("read %zd\n", read(open("/dev/zero", O_RDONLY), pinned + 2500, 10000)); // CHECK: read 10000
  cudaStreamSynchronize(stream);

  answer<<<1, 1, 0, stream>>>(pinned, flags);
  pinned[0] = 41;
  flags[0] = 1;
  while (flags[1] == 0) {
  }
  printf("answer %d\n", pinned[1]); // CHECK: answer 42
  cudaStreamSynchronize(stream);

  // A flag also tells of the work before it, to the host and to streams that it then uses.
  fill<<<1, 8, 0, stream>>>(managed, 7);
  fill<<<1, 8, 0, stream>>>(device, 8);
  raise<<<1, 1, 0, stream>>>(pinned + 66);
  while (flags[2] == 0) {
  }
  copy<<<1, 8, 0, other>>>(device + 8, device);
  printf("polled %d\n", managed[3]); // CHECK: polled 7
  cudaDeviceSynchronize();

  countWithHost<<<1, 32, 0, stream>>>(managed);
  __atomic_fetch_add(managed, 1, __ATOMIC_RELAXED);
  cudaStreamSynchronize(stream);
  printf("total %d\n", managed[0]); // CHECK: total 40

  static std::atomic<int> seen;
  fill<<<1, 8, 0, stream>>>(managed, 9);
  cudaLaunchHostFunc(stream, [](void *values) { seen = *static_cast<int *>(values); }, managed);
  while (seen == 0) {
  }
  printf("callback %d\n", seen + managed[1]); // CHECK: callback 18

  fill<<<1, 8, 0, stream>>>(managed, 10);
  std::thread(cudaStreamSynchronize, stream).join();
  printf("other thread %d\n", managed[1]); // CHECK: other thread 10

  fill<<<1, 8, 0, stream>>>(managed, 11);
  cudaFree(device);
  printf("freed %d\n", managed[1]); // CHECK: freed 11
}
