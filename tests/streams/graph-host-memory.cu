// A graph's copy whose pageable memory is gone is reported, though new memory may lie there.
// RUN: %wastecc -g %s -o %t
// RUN: not %t 2>&1 | FileCheck %s --implicit-check-not=error
// A sanitizer has its own malloc, and finds the second itself.
// RUN: %if !sanitized %{ not %waste --check=all %t 2>&1 | FileCheck %s --check-prefixes=CHECK,HEAP --implicit-check-not=error %}
#include <cstdio>
#include <cstdlib>
#include <thread>

__device__ int value;
cudaStream_t stream;

cudaGraphExec_t capture(void *host, cudaMemcpyKind kind) {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  if (kind == cudaMemcpyHostToDevice)
    // CHECK: graph-host-memory.cu:[[@LINE+1]]:{{.*}} error: a copy in a graph reads a local variable of a function that has returned [use-after-free]
    cudaMemcpyToSymbolAsync(value, host, sizeof(int), 0, kind, stream);
  else
    // HEAP: graph-host-memory.cu:[[@LINE+1]]:{{.*}} error: a copy in a graph writes host memory that has been freed [use-after-free]
    cudaMemcpyFromSymbolAsync(host, value, sizeof(int), 0, kind, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphDestroy(graph);
  return executable;
}

void replay(cudaGraphExec_t executable) {
  cudaGraphLaunch(executable, stream);
  cudaStreamSynchronize(stream);
}

__attribute__((noinline)) cudaGraphExec_t uploadLocal() {
  int local = 7;
  cudaGraphExec_t executable = capture(&local, cudaMemcpyHostToDevice);
  replay(executable);
  std::thread(replay, executable).join();
  return executable;
}

int main() {
  cudaStreamCreate(&stream);
  cudaGraphExec_t upload = uploadLocal();
  int *block = (int *)malloc(400), result = 0;
  cudaGraphExec_t download = capture(block, cudaMemcpyDeviceToHost);
  replay(download);
  replay(capture(&result, cudaMemcpyDeviceToHost));
  if (result != 7 || *block != 7)
    abort();
  replay(upload);
  free(block);
  void *volatile successor = malloc(400);
  replay(download);
  free(successor);
}
