// Bindings that were made from older headers call the forms of that time.

// RUN: %wastecc %s -lcuda -o %t && %t

#include <assert.h>
#include <cuda.h>

static const char Ptx[] = ".version 8.0\n.target sm_80\n.address_size 64\n"
                          ".entry add(.param .u64 to, .param .u32 amount) {"
                          " .reg .b64 a; .reg .b32 b; ld.param.u64 a, [to];"
                          " ld.param.u32 b, [amount]; red.global.add.u32 [a], b; }";

typedef CUresult (*Form)();

static Form formIn(int version, const char *name) {
  void *address = NULL;
  assert(cuGetProcAddress(name, &address, version, 0, NULL) == CUDA_SUCCESS && address);
  return (Form)address;
}
#define OLD(name, ...) assert(formIn(10000, #name)(__VA_ARGS__) == CUDA_SUCCESS)

int main(void) {
  CUcontext context;
  CUmodule module;
  CUdeviceptr sum;
  CUstream stream;
  unsigned amount = 1, result = 0;
  void *arguments[] = {&sum, &amount};
  struct {
    CUfunction function;
    unsigned shape[7];
    void **arguments, **extra;
    long beyond[2];
  } given = {NULL, {1, 1, 1, 1, 1, 1, 0}, arguments, NULL, {-1, -1}}, read = {.beyond = {-1, -1}};
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  cuModuleLoadData(&module, Ptx);
  cuModuleGetFunction(&given.function, module, "add");
  cuMemAlloc(&sum, 8);
  cuMemsetD32(sum, 0, 2);
  cuStreamCreate(&stream, 0);

  CUgraph graph;
  CUgraphNode first, second, from, to;
  CUgraphExec exec;
  size_t count = 1;
  const size_t none = 0, one = 1;
  cuGraphCreate(&graph, 0);
  OLD(cuGraphAddKernelNode, &first, graph, NULL, none, &given);
  OLD(cuGraphAddKernelNode, &second, graph, NULL, none, &given);
  OLD(cuGraphKernelNodeGetParams, first, &read);
  assert(read.function == given.function && read.beyond[0] == -1);
  amount = 10;
  OLD(cuGraphKernelNodeSetParams, second, &given);

  OLD(cuGraphAddDependencies, graph, &first, &second, one);
  OLD(cuGraphGetEdges, graph, &from, &to, &count);
  assert(from == first && to == second);
  OLD(cuGraphNodeGetDependencies, second, &to, &count);
  OLD(cuGraphNodeGetDependentNodes, first, &from, &count);
  assert(from == second && to == first);

  CUgraphExecUpdateResult outcome = CU_GRAPH_EXEC_UPDATE_ERROR;
  OLD(cuGraphInstantiate, &exec, graph, NULL, NULL, none);
  OLD(cuGraphExecUpdate, exec, graph, &from, &outcome);
  assert(outcome == CU_GRAPH_EXEC_UPDATE_SUCCESS);
  amount = 100;
  OLD(cuGraphExecKernelNodeSetParams, exec, first, &given);
  cuGraphLaunch(exec, stream);
  OLD(cuGraphRemoveDependencies, graph, &first, &second, one);
  OLD(cuGraphGetEdges, graph, NULL, NULL, &count);
  assert(count == 0);

  CUdeviceptr copy = sum + 4;
  CUmemcpyAttributes attributes = {CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
  size_t size = 4, start = 0, culprit;
  assert(formIn(12080, "cuMemcpyBatchAsync")(&copy, &sum, &size, one, &attributes, &start, one,
                                             &culprit, stream) == CUDA_SUCCESS);
  cuMemcpyDtoH(&result, copy, 4);
  assert(result == 110);

  CUstreamCaptureStatus status;
  OLD(cuStreamBeginCapture, stream);
  OLD(cuStreamUpdateCaptureDependencies, stream, NULL, none, 0);
  OLD(cuStreamGetCaptureInfo, stream, &status, NULL);
  assert(status == CU_STREAM_CAPTURE_STATUS_ACTIVE && cuStreamEndCapture(stream, &graph) == 0);
}
