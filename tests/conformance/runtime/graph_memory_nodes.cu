// Allocations that a graph owns: their fixed addresses, lifetimes and restrictions.
#include "parts/show.h"

__global__ void set(int* p, int x) { *p = x; }

bool inUse(cudaGraphMemAttributeType which) {
  unsigned long long bytes = 1;
  cudaDeviceGetGraphMemAttribute(0, which, &bytes);
  return bytes != 0;
}
void usage(const char* when) {
  printf("%s: used %d, reserved %d, most %d\n", when, inUse(cudaGraphMemAttrUsedMemCurrent), inUse(cudaGraphMemAttrReservedMemCurrent), inUse(cudaGraphMemAttrUsedMemHigh));
}

int main() {
  cudaStream_t s;
  cudaStreamCreate(&s);
  int *p, *h;
  cudaMallocHost(&h, 4);
  cudaGraph_t g, clone, freeing;
  cudaGraphExec_t e, other;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&p, 4096, s);
  set<<<1, 1, 0, s>>>(p, 7);
  cudaMemcpyAsync(h, p, 4, cudaMemcpyDeviceToHost, s);
  cudaFreeAsync(p, s);
  SHOW(cudaStreamEndCapture(s, &g));
  cudaGraphNode_t nodes[4], n;
  size_t count = 4;
  cudaGraphGetNodes(g, nodes, &count);
  cudaMemAllocNodeParams a;
  void* freed;
  cudaGraphMemAllocNodeGetParams(nodes[0], &a);
  cudaGraphMemFreeNodeGetParams(nodes[3], &freed);
  printf("%zu nodes, %zu bytes, type %d, location %d, addresses %d %d\n", count, a.bytesize, a.poolProps.allocType, a.poolProps.location.type, a.dptr == p, freed == p);
  cudaGraphInstantiate(&e, g, 0);
  usage("instantiated");
  SHOW(cudaGraphLaunch(e, s));
  SHOW(cudaGraphLaunch(e, s));
  cudaStreamSynchronize(s);
  printf("%d\n", *h);
  usage("launched");
  SHOW(cudaGraphInstantiate(&other, g, 0));
  SHOW(cudaGraphClone(&clone, g));
  SHOW(cudaGraphDestroyNode(nodes[1]));
  SHOW(cudaGraphRemoveDependencies(g, &nodes[0], &nodes[1], nullptr, 1));
  SHOW(cudaGraphAddMemFreeNode(&n, g, &nodes[3], 1, p));
  cudaGraphCreate(&freeing, 0);
  SHOW(cudaGraphAddChildGraphNode(&n, freeing, nullptr, 0, g));
  SHOW(cudaGraphAddMemFreeNode(&n, freeing, nullptr, 0, p));
  cudaGraphExecDestroy(e);
  cudaGraphDestroy(g);
  usage("destroyed");
  cudaDeviceGraphMemTrim(0);
  usage("trimmed");
  unsigned long long zero = 0, one = 1;
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &one));
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &zero));
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &zero));
  SHOW(cudaDeviceGraphMemTrim(99));
  usage("reset");

  // An allocation that outlives its graph's launch.
  cudaGraphCreate(&g, 0);
  a = {};
  a.poolProps.allocType = cudaMemAllocationTypePinned;
  a.poolProps.location.type = cudaMemLocationTypeDevice;
  SHOW(cudaGraphAddMemAllocNode(&n, g, nullptr, 0, &a));
  a.bytesize = 64;
  SHOW(cudaGraphAddMemAllocNode(&n, g, nullptr, 0, &a));
  cudaGraphInstantiate(&e, g, 0);
  SHOW(cudaGraphLaunch(e, s));
  set<<<1, 1, 0, s>>>((int*)a.dptr, 8);
  cudaMemcpyAsync(h, a.dptr, 4, cudaMemcpyDeviceToHost, s);
  cudaStreamSynchronize(s);
  printf("%d\n", *h);
  SHOW(cudaGraphLaunch(e, s));
  SHOW(cudaFreeAsync(a.dptr, s));
  SHOW(cudaGraphLaunch(e, s));
  cudaStreamSynchronize(s);
  SHOW(cudaFree(a.dptr));
  SHOW(cudaFree(a.dptr));
  cudaGraphCreate(&freeing, 0);
  SHOW(cudaGraphAddMemFreeNode(&n, freeing, nullptr, 0, a.dptr));
  cudaGraphInstantiate(&other, freeing, 0);
  SHOW(cudaGraphLaunch(e, s));
  SHOW(cudaGraphLaunch(other, s));
  SHOW(cudaGraphLaunch(other, s));
  cudaStreamSynchronize(s);
  cudaGraphExecDestroy(e);
  SHOW(cudaGraphInstantiate(&e, g, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  SHOW(cudaGraphLaunch(e, s));
  SHOW(cudaGraphLaunch(e, s));
  cudaStreamSynchronize(s);
  cudaGraphExecDestroy(e);
  cudaGraphDestroy(g);
  SHOW(cudaMemset(a.dptr, 0, 64));
  SHOW(cudaFree(a.dptr));

  cudaMalloc(&p, 4);
  SHOW(cudaGraphAddMemFreeNode(&n, freeing, nullptr, 0, p));
  cudaMallocAsync(&p, 4, s);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  SHOW(cudaFreeAsync(p, s));
  SHOW(cudaStreamEndCapture(s, &g));
}
