// The host uses pinned or managed memory that queued work still uses. With -DFIXED it waits first.
// RUN: %wastecc -g %s -o %t && %wastecc -g -DFIXED %s -o %t.fixed
// A sanitizer that is linked into the program has a `write` of its own, which the check does not see.
// RUN: not %waste --check=sync %t 2>&1 | FileCheck %s --implicit-check-not=error: \
// RUN:   %if !sanitized %{ --check-prefixes=CHECK,CALL %}
// RUN: %waste --check=sync %t.fixed 2>&1 | count 0
#include <chrono>
#include <cstring>
#include <fcntl.h>
#include <thread>
#include <unistd.h>

#ifdef FIXED
#define WAIT(call) call
#else
#define WAIT(call)
#endif

struct Indirect {
  int *values;
};

__global__ void fill(int *values) { values[threadIdx.x] = 1; }
__global__ void count(Indirect *box) { atomicAdd(box->values, 1); }
volatile int sink;

int main() {
  int *device, *pinned, *managed;
  Indirect *box;
  cudaStream_t stream;
  cudaEvent_t early;
  cudaMalloc(&device, 1 << 16);
  cudaMallocHost(&pinned, 1 << 16);
  cudaMallocManaged(&managed, 256);
  cudaMallocManaged(&box, sizeof *box);
  cudaStreamCreate(&stream);
  cudaEventCreate(&early);
  box->values = managed;

  // CHECK: .cu:[[#@LINE+4]]:{{.*}} error: host code reads {{.*}} a copy may still be writing [missing-sync]
  // CHECK: .cu:[[#@LINE+1]]:{{.*}} note: a copy in stream 1 writes it
  cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, stream);
  WAIT(cudaStreamSynchronize(stream));
  sink = pinned[0];
  cudaDeviceSynchronize();

  // An earlier event does not cover the copy, and neither does the passing of time.
  // CHECK: .cu:[[#@LINE+6]]:{{.*}} error: host code writes {{.*}} a copy may still be reading
  cudaEventRecord(early, stream);
  cudaMemcpyAsync(device, pinned, 1 << 16, cudaMemcpyHostToDevice, stream);
  cudaEventSynchronize(early);
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  WAIT(while (cudaStreamQuery(stream) != cudaSuccess));
  memset(pinned + 5000, 0, 4096);
  cudaDeviceSynchronize();

  // The first accesses to the page are to bytes that the kernel leaves alone.
  // CHECK: .cu:[[#@LINE+6]]:{{.*}} error: host code reads {{.*}} kernel 'fill' may still be writing
  // CHECK: .cu:23:{{.*}} note: kernel 'fill' in the default stream writes it
  // CHECK: .cu:[[#@LINE+1]]:{{.*}} note: the kernel was launched here
  fill<<<1, 32>>>(managed);
  managed[40] = managed[32];
  WAIT(cudaDeviceSynchronize());
  sink = managed[31];
  cudaDeviceSynchronize();

  // CALL: .cu:[[#@LINE+3]]:{{.*}} error: host code reads {{.*}} a copy may still be writing
  cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, stream);
  WAIT(cudaStreamSynchronize(stream));
  sink = write(open("/dev/null", O_WRONLY), pinned, 4);
  cudaDeviceSynchronize();

  // The program ends without waiting.
  // CHECK: .cu:[[#@LINE+3]]:{{.*}} error: host code reads {{.*}} kernel 'count' may still be writing
  count<<<1, 32>>>(box);
  WAIT(cudaDeviceSynchronize());
  sink = managed[0];
}
