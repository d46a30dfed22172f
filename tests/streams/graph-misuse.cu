// What a GPU leaves undefined gets an error code or a report here.
// RUN: %wastecc -g %s -o %t
// RUN: not %waste --check=memory,sync %t %t.dot > %t.out 2> %t.err
// RUN: FileCheck %s < %t.out
// RUN: FileCheck %s --check-prefix=REPORT < %t.err
// RUN: FileCheck %s --check-prefix=DOT < %t.dot
#include <cstdio>

__global__ void store(int *value) { *value = 1; }

int main(int, char **arguments) {
  int *data, *temporary, *first;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaGraphNode_t node;
  cudaMalloc(&data, sizeof(int));
  cudaStreamCreate(&stream);

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&first, 64, stream);
  cudaFreeAsync(first, stream);
  cudaMallocAsync(&temporary, 64, stream);
  store<<<1, 1, 0, stream>>>(temporary);
  cudaFreeAsync(temporary, stream);
  // REPORT: .cu:[[#@LINE+1]]:{{.*}} error: a fill uses memory {{.*}} freed {{.*}} [use-after-free]
  cudaMemsetAsync(data, 0, sizeof(int), stream);
  cudaStreamEndCapture(stream, &graph);
  printf("reused %d\n", first == temporary); // CHECK: reused 1

  // DOT: graph_1_node_3 [shape=box label="store, grid (1,1,1), block (1,1,1), shared 0" tooltip="_Z5store{{.*}}"];
  // DOT: graph_1_node_2 -> graph_1_node_3;
  cudaGraphDebugDotPrint(graph, arguments[1], cudaGraphDebugDotFlagsKernelNodeParams);

  cudaGraphInstantiate(&exec, graph);
  cudaFree(data);
  cudaGraphLaunch(exec, stream);
  cudaStreamSynchronize(stream);

  // CHECK-COUNT-3: cudaErrorInvalidValue
  puts(cudaGetErrorName(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, graph)));
  cudaGraphExecDestroy(exec);
  puts(cudaGetErrorName(cudaGraphLaunch(exec, stream)));
  cudaGraphDestroy(graph);
  puts(cudaGetErrorName(cudaGraphAddEmptyNode(&node, graph, nullptr, 0)));

  // REPORT: error: 4-byte write {{.*}} freed {{.*}} [use-after-free]
  cudaMallocAsync(&data, sizeof(int), stream);
  cudaFreeAsync(data, stream);
  store<<<1, 1, 0, stream>>>(data);
  cudaStreamSynchronize(stream);
}
