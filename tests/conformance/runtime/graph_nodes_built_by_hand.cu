// Every kind of node in a graph that is built by hand; its shape, parameters, clones and misuse.
#include "parts/show.h"
#include <cstring>

__device__ int table[4];
__global__ void add(int* p, int x) { p[threadIdx.x] += x + table[threadIdx.x % 4]; }
void note(void* p) { printf("host node sees %d\n", *(int*)p); }

int main() {
  int *d, *h, pageable[4] = {1, 2, 3, 4};
  cudaMalloc(&d, 256);
  cudaMallocHost(&h, 256);
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaGraph_t g, child, other;
  SHOW(cudaGraphCreate(&g, 1));
  SHOW(cudaGraphCreate(nullptr, 0));
  cudaGraphCreate(&g, 0);
  cudaGraphCreate(&child, 0);
  cudaGraphCreate(&other, 0);

  cudaGraphNode_t fill, up, kernel, nested, down, host, empty, record, inner, stranger, n;
  cudaMemsetParams f = {d, 0, 0x01020304, 4, 8, 1};
  SHOW(cudaGraphAddMemsetNode(&fill, g, nullptr, 0, &f));
  SHOW(cudaGraphAddMemcpyNodeToSymbol(&up, g, nullptr, 0, table, pageable, 16, 0, cudaMemcpyHostToDevice));
  int x = 10;
  void* args[] = {&d, &x};
  cudaKernelNodeParams k = {(void*)add, dim3(1), dim3(8), 0, args, nullptr};
  cudaGraphNode_t both[] = {fill, up};
  SHOW(cudaGraphAddKernelNode(&kernel, g, both, 2, &k));
  x = 100;
  cudaGraphAddKernelNode(&inner, child, nullptr, 0, &k);
  SHOW(cudaGraphAddChildGraphNode(&nested, g, &kernel, 1, child));
  SHOW(cudaGraphAddMemcpyNode1D(&down, g, &nested, 1, h, d, 32, cudaMemcpyDeviceToHost));
  cudaHostNodeParams hp = {note, h};
  SHOW(cudaGraphAddHostNode(&host, g, &down, 1, &hp));
  SHOW(cudaGraphAddEmptyNode(&empty, g, &host, 1));
  SHOW(cudaGraphAddEventRecordNode(&record, g, &empty, 1, done));
  cudaGraphAddEmptyNode(&stranger, other, nullptr, 0);

  cudaGraphNode_t all[12], from[12], to[12];
  size_t count = 12;
  memset(all, 1, sizeof all);
  cudaGraphGetNodes(g, all, &count);
  printf("%zu nodes, rest cleared %d:", count, all[11] == nullptr);
  auto typeOf = [](cudaGraphNode_t node) { cudaGraphNodeType t; cudaGraphNodeGetType(node, &t); return (int)t; };
  for (size_t i = 0; i < count; ++i) printf(" %d", typeOf(all[i]));
  count = 12;
  cudaGraphGetEdges(g, from, to, nullptr, &count);
  printf("\n%zu edges:", count);
  for (size_t i = 0; i < count; ++i) printf(" %d>%d", typeOf(from[i]), typeOf(to[i]));
  count = 1;
  cudaGraphNodeGetDependencies(kernel, all, nullptr, &count);
  printf("\nroom for one dependency: %zu, type %d\n", count, typeOf(all[0]));
  count = 0;
  SHOW(cudaGraphGetNodes(g, all, &count));
  printf("count %zu\n", count);

  cudaKernelNodeParams gotKernel;
  cudaGraphKernelNodeGetParams(kernel, &gotKernel);
  printf("kernel %d block %u x %d extra %d\n", gotKernel.func == (void*)add, gotKernel.blockDim.x, *(int*)gotKernel.kernelParams[1], gotKernel.extra != nullptr);
  cudaMemcpy3DParms c;
  cudaGraphMemcpyNodeGetParams(down, &c);
  printf("copy %d %d extent %zu %zu %zu kind %d pitch %zu %zu\n", c.dstPtr.ptr == h, c.srcPtr.ptr == d, c.extent.width, c.extent.height, c.extent.depth, c.kind, c.srcPtr.pitch, c.srcPtr.ysize);
  cudaMemsetParams gotFill;
  cudaGraphMemsetNodeGetParams(fill, &gotFill);
  printf("fill %x size %u width %zu height %zu\n", gotFill.value, gotFill.elementSize, gotFill.width, gotFill.height);
  cudaKernelNodeAttrValue v = {};
  v.priority = -2;
  SHOW(cudaGraphKernelNodeSetAttribute(kernel, cudaKernelNodeAttributePriority, &v));
  v.priority = 0;
  cudaGraphKernelNodeGetAttribute(kernel, cudaKernelNodeAttributePriority, &v);
  printf("priority %d\n", v.priority);
  SHOW(cudaGraphKernelNodeGetAttribute(kernel, cudaKernelNodeAttributeCooperative, &v));
  SHOW(cudaGraphKernelNodeGetAttribute(kernel, cudaLaunchAttributeSynchronizationPolicy, &v));
  SHOW(cudaGraphKernelNodeGetAttribute(fill, cudaKernelNodeAttributePriority, &v));

  cudaGraph_t clone, embedded;
  cudaGraphClone(&clone, g);
  SHOW(cudaGraphNodeFindInClone(&n, kernel, clone));
  x = 20;
  SHOW(cudaGraphKernelNodeSetParams(n, &k));
  SHOW(cudaGraphNodeFindInClone(&n, stranger, clone));
  cudaGraphChildGraphNodeGetGraph(nested, &embedded);
  printf("the child is a copy %d\n", embedded != child);
  SHOW(cudaGraphDestroy(embedded));
  for (cudaGraph_t each : {g, clone}) {
    cudaGraphExec_t e;
    cudaGraphInstantiate(&e, each, 0);
    pageable[0] += 1000;
    cudaGraphLaunch(e, s);
    cudaGraphExecDestroy(e);
    cudaEventSynchronize(done);
    printf("%d %d\n", h[0], h[7]);
    cudaStreamSynchronize(s);
  }

  SHOW(cudaGraphAddEmptyNode(nullptr, g, nullptr, 0));
  SHOW(cudaGraphAddEmptyNode(&n, nullptr, nullptr, 0));
  SHOW(cudaGraphAddEmptyNode(&n, g, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(&n, g, &stranger, 1));
  cudaGraphNode_t twice[] = {fill, fill};
  SHOW(cudaGraphAddEmptyNode(&n, g, twice, 2));
  SHOW(cudaGraphAddKernelNode(&n, g, nullptr, 0, nullptr));
  k.blockDim.x = 2048;
  SHOW(cudaGraphAddKernelNode(&n, other, nullptr, 0, &k));
  k.blockDim.x = 8, k.func = nullptr;
  SHOW(cudaGraphAddKernelNode(&n, other, nullptr, 0, &k));
  k.func = (void*)add;
  f.elementSize = 3;
  SHOW(cudaGraphAddMemsetNode(&n, other, nullptr, 0, &f));
  f.elementSize = 1;
  SHOW(cudaGraphAddMemsetNode(&n, other, nullptr, 0, &f));
  f.value = 0, f.width = 0;
  SHOW(cudaGraphAddMemsetNode(&n, other, nullptr, 0, &f));
  SHOW(cudaGraphAddMemcpyNode1D(&n, other, nullptr, 0, h, d, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaGraphAddMemcpyNode1D(&n, other, nullptr, 0, h, nullptr, 4, cudaMemcpyDeviceToHost));
  hp.fn = nullptr;
  SHOW(cudaGraphAddHostNode(&n, other, nullptr, 0, &hp));
  SHOW(cudaGraphAddEventWaitNode(&n, other, nullptr, 0, nullptr));
  SHOW(cudaGraphKernelNodeGetParams(fill, &gotKernel));
  SHOW(cudaGraphKernelNodeSetParams(fill, &k));
  SHOW(cudaGraphAddDependencies(g, &fill, &kernel, nullptr, 1));
  SHOW(cudaGraphAddDependencies(g, &fill, &fill, nullptr, 1));
  SHOW(cudaGraphAddDependencies(g, nullptr, nullptr, nullptr, 0));
  SHOW(cudaGraphRemoveDependencies(g, &fill, &host, nullptr, 1));
  SHOW(cudaGraphAddDependencies(g, &host, &fill, nullptr, 1));
  cudaGraphExec_t e;
  cudaGraphInstantiateParams ip = {};
  SHOW(cudaGraphInstantiateWithParams(&e, g, &ip));
  printf("a cycle gives %d\n", ip.result_out);
  SHOW(cudaGraphRemoveDependencies(g, &host, &fill, nullptr, 1));
  SHOW(cudaGraphInstantiate(&e, g, 64));
  SHOW(cudaGraphInstantiate(&e, g, cudaGraphInstantiateFlagUpload));
  SHOW(cudaGraphDestroyNode(kernel));
  cudaGraphGetRootNodes(g, nullptr, &count);
  printf("%zu roots\n", count);
  SHOW(cudaGraphDebugDotPrint(g, "/no such folder/graph.dot", 0));
  SHOW(cudaGraphDestroyNode(nullptr));
  SHOW(cudaGraphDestroy(nullptr));
  SHOW(cudaGraphExecDestroy(nullptr));
  SHOW(cudaGraphLaunch(nullptr, s));
}
