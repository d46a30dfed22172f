// Which changes to a copy or a fill an executable graph takes, as a whole and node by node.
#include <cstdio>

struct Copy { void* to; void* from; size_t width, height; };
struct Fill { void* to; unsigned element; size_t width, height; };

cudaMemcpy3DParms describe(Copy copy) {
  cudaMemcpy3DParms params{};
  params.dstPtr = make_cudaPitchedPtr(copy.to, 512, copy.width, copy.height);
  params.srcPtr = make_cudaPitchedPtr(copy.from, 512, copy.width, copy.height);
  params.extent = make_cudaExtent(copy.width, copy.height, 1);
  params.kind = cudaMemcpyDefault;
  return params;
}
cudaMemsetParams describe(Fill fill) { return {fill.to, 512, 1, fill.element, fill.width, fill.height}; }

cudaGraphNode_t add(cudaGraph_t* graph, cudaMemcpy3DParms params) {
  cudaGraphNode_t node;
  cudaGraphCreate(graph, 0);
  cudaGraphAddMemcpyNode(&node, *graph, nullptr, 0, &params);
  return node;
}
cudaGraphNode_t add(cudaGraph_t* graph, cudaMemsetParams params) {
  cudaGraphNode_t node;
  cudaGraphCreate(graph, 0);
  cudaGraphAddMemsetNode(&node, *graph, nullptr, 0, &params);
  return node;
}
cudaError_t set(cudaGraphExec_t exec, cudaGraphNode_t node, cudaMemcpy3DParms params) {
  return cudaGraphExecMemcpyNodeSetParams(exec, node, &params);
}
cudaError_t set(cudaGraphExec_t exec, cudaGraphNode_t node, cudaMemsetParams params) {
  return cudaGraphExecMemsetNodeSetParams(exec, node, &params);
}

// Gives the result of a whole update, and the error of setting the node.
template <class Work> void change(Work before, Work after) {
  cudaGraph_t first, second;
  cudaGraphNode_t node = add(&first, describe(before));
  add(&second, describe(after));
  cudaGraphExec_t whole, single;
  cudaGraphInstantiate(&whole, first, 0);
  cudaGraphInstantiate(&single, first, 0);
  cudaGraphExecUpdateResultInfo info{};
  cudaGraphExecUpdate(whole, second, &info);
  printf(" %d/%d", info.result, set(single, node, describe(after)));
  cudaGraphExecDestroy(whole), cudaGraphExecDestroy(single);
  cudaGraphDestroy(first), cudaGraphDestroy(second);
}

int main() {
  static char pageable[8192];
  const char* names[] = {"device", "pinned", "managed", "pageable"};
  char* places[4] = {nullptr, nullptr, nullptr, pageable};
  cudaMalloc(&places[0], 8192);
  cudaMallocHost(&places[1], 8192);
  cudaMallocManaged(&places[2], 8192);
  char* device = places[0];

  for (int kept = 0; kept < 2; ++kept)
    for (int old = 0; old < 4; ++old) {
      printf("to %s, source was %s:", names[kept], names[old]);
      for (char* now : places) change(Copy{places[kept] + 4096, places[old], 64, 1}, Copy{places[kept] + 4096, now, 64, 1});
      printf("\nfrom %s, target was %s:", names[kept], names[old]);
      for (char* now : places) change(Copy{places[old], places[kept] + 4096, 64, 1}, Copy{now, places[kept] + 4096, 64, 1});
      puts("");
    }
  printf("turned round:");
  change(Copy{device, places[1], 64, 1}, Copy{places[1], device, 64, 1});
  for (size_t height : {1, 2}) {
    printf("\ncopy of %zu rows:", height);
    for (Copy after : {Copy{device + 16, device + 4096, 64, height}, Copy{device, device + 4096, 128, height},
                       Copy{device, device + 4096, 64, 3 - height}, Copy{device, device + 4096, 64, 3}})
      change(Copy{device, device + 4096, 64, height}, after);
    printf("\nfill of %zu rows:", height);
    for (Fill after : {Fill{device + 512, 1, 64, height}, Fill{device, 1, 128, height}, Fill{device, 4, 64, height},
                       Fill{device, 1, 64, 3 - height}, Fill{device, 1, 64, 3}, Fill{places[1], 1, 64, height},
                       Fill{places[2], 1, 64, height}})
      change(Fill{device, 1, 64, height}, after);
  }
  puts("");
}
