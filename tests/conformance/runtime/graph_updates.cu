// Changing an executable graph: node by node, from another graph, and by disabling nodes.
#include "parts/show.h"

__global__ void add(int* p, int x) { *p += x; }
__global__ void multiply(int* p, int x) { *p *= x; }
int* d;
cudaStream_t s;

template <class Work> cudaGraph_t captured(Work work) {
  cudaGraph_t g;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  work();
  cudaStreamEndCapture(s, &g);
  return g;
}

void run(cudaGraphExec_t e) {
  int h = 0;
  cudaGraphLaunch(e, s);
  cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost);
  printf("  gives %d\n", h);
}

void update(const char* what, cudaGraphExec_t e, cudaGraph_t g) {
  cudaGraphExecUpdateResultInfo info = {};
  cudaError_t error = cudaGraphExecUpdate(e, g, &info);
  printf("%s: %s, result %d, node %d\n", what, cudaGetErrorName(error), info.result, info.errorNode != nullptr);
  cudaGetLastError();
  run(e);
}

int main() {
  cudaMalloc(&d, 1024);
  cudaStreamCreate(&s);
  auto body = [](auto kernel, int fill, int x) { return captured([=] { cudaMemsetAsync(d, fill, 4, s); kernel<<<1, 1, 0, s>>>(d, x); }); };
  cudaGraph_t g = body(add, 0, 5);
  cudaGraphExec_t e;
  cudaGraphInstantiate(&e, g, cudaGraphInstantiateFlagUseNodePriority);
  unsigned long long flags;
  cudaGraphExecGetFlags(e, &flags);
  printf("flags %llu\n", flags);
  SHOW(cudaGraphUpload(e, s));
  run(e);

  cudaGraphNode_t nodes[2], late;
  size_t count = 2;
  cudaGraphGetNodes(g, nodes, &count);
  cudaMemsetParams f;
  cudaGraphMemsetNodeGetParams(nodes[0], &f);
  printf("captured fill: size %u width %zu height %zu pitch %zu\n", f.elementSize, f.width, f.height, f.pitch);
  cudaKernelNodeParams k;
  cudaGraphKernelNodeGetParams(nodes[1], &k);
  printf("captured kernel %d x %d\n", k.func == (void*)add, *(int*)k.kernelParams[1]);
  int x = 7;
  void* args[] = {&d, &x};
  k.kernelParams = args;
  SHOW(cudaGraphKernelNodeSetParams(nodes[1], &k));
  run(e);
  SHOW(cudaGraphExecKernelNodeSetParams(e, nodes[1], &k));
  run(e);
  f.value = 1;
  SHOW(cudaGraphExecMemsetNodeSetParams(e, nodes[0], &f));
  run(e);
  SHOW(cudaGraphNodeSetEnabled(e, nodes[1], 0));
  run(e);
  update("while disabled", e, body(add, 0, 9));
  unsigned enabled = 9;
  cudaGraphNodeGetEnabled(e, nodes[1], &enabled);
  printf("enabled %u\n", enabled);
  cudaGraphNodeSetEnabled(e, nodes[1], 1);
  run(e);
  SHOW(cudaGraphExecKernelNodeSetParams(e, nodes[0], &k));
  cudaGraphAddKernelNode(&late, g, nullptr, 0, &k);
  SHOW(cudaGraphExecKernelNodeSetParams(e, late, &k));
  cudaGraphNodeParams generic = {cudaGraphNodeTypeKernel};
  generic.kernel.func = (void*)add;
  generic.kernel.gridDim = generic.kernel.blockDim = dim3(1);
  generic.kernel.kernelParams = args;
  x = 11;
  SHOW(cudaGraphExecNodeSetParams(e, nodes[1], &generic));
  run(e);

  update("other function", e, body(multiply, 1, 2));
  update("one more node", e, g);
  update("other type", e, captured([] { add<<<1, 1, 0, s>>>(d, 1); add<<<1, 1, 0, s>>>(d, 1); }));
  cudaGraph_t apart = body(add, 0, 3);
  cudaGraphGetNodes(apart, nodes, &count);
  cudaGraphRemoveDependencies(apart, &nodes[0], &nodes[1], nullptr, 1);
  update("no edge", e, apart);
  update("longer fill", e, captured([] { cudaMemsetAsync(d, 0, 8, s); add<<<1, 1, 0, s>>>(d, 4); }));

  cudaGraph_t parent;
  cudaGraphNode_t child, empty;
  cudaGraphCreate(&parent, 0);
  cudaGraphAddChildGraphNode(&child, parent, nullptr, 0, body(add, 0, 21));
  cudaGraphAddEmptyNode(&empty, parent, &child, 1);
  cudaGraphInstantiate(&e, parent, 0);
  run(e);
  SHOW(cudaGraphExecChildGraphNodeSetParams(e, child, body(add, 0, 22)));
  run(e);
  SHOW(cudaGraphExecChildGraphNodeSetParams(e, child, g));
  SHOW(cudaGraphNodeSetEnabled(e, empty, 0));
  cudaGraph_t embedded;
  cudaGraphChildGraphNodeGetGraph(child, &embedded);
  cudaGraphGetNodes(embedded, nodes, &count);
  SHOW(cudaGraphExecNodeSetParams(e, nodes[1], &generic));
  run(e);

  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  SHOW(cudaGraphLaunch(e, s));
  SHOW(cudaStreamEndCapture(s, &g));
}
