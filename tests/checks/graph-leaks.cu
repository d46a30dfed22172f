// Memory that a graph has freed is no leak, even if the graph is never destroyed.
// RUN: %wastecc -g %s -o %t && not %waste --check=leak %t 2>&1 | FileCheck %s --implicit-check-not=error
void launch(size_t bytes, bool frees) {
  void *memory;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} 2048-byte pool allocation {{.*}}is never freed
  cudaMallocAsync(&memory, bytes, cudaStreamPerThread);
  if (frees)
    cudaFreeAsync(memory, cudaStreamPerThread);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, cudaStreamPerThread);
}

int main() {
  launch(1024, true);
  launch(2048, false);
  return cudaDeviceSynchronize();
}
