// The nodes whose parameters differ between the two APIs.
#include "devrt/api/driver/Implementations.h"

#include <bit>

namespace waste::driver {
namespace {

/// Calls Use with the runtime API's form of a node's parameters.
template <class Function> cudaError_t withNodeParams(const CUgraphNodeParams &Given, Function Use) {
  auto Params = std::bit_cast<cudaGraphNodeParams>(Given);
  if (Given.type == CU_GRAPH_NODE_TYPE_KERNEL && !Given.kernel.func)
    Params.kernel.func = Given.kernel.kern;
  if (Given.type == CU_GRAPH_NODE_TYPE_MEMCPY) {
    const std::optional<cudaMemcpy3DParms> Copy = toRuntime(Given.memcpy.copyParams);
    if (!Copy)
      return cudaErrorInvalidValue;
    Params.memcpy = {0, {}, *Copy};
  }
  return Use(Params);
}

/// Without Given, the type is one that no node has.
CUgraphNodeParams kernelParams(const CUDA_KERNEL_NODE_PARAMS *Given) {
  CUgraphNodeParams Params{};
  Params.type = Given ? CU_GRAPH_NODE_TYPE_KERNEL : CU_GRAPH_NODE_TYPE_BATCH_MEM_OP;
  Params.kernel = Given ? *Given : CUDA_KERNEL_NODE_PARAMS{};
  return Params;
}

CUgraphNodeParams copyParams(const CUDA_MEMCPY3D *Given) {
  CUgraphNodeParams Params{};
  Params.type = CU_GRAPH_NODE_TYPE_MEMCPY;
  Params.memcpy.copyParams = Given ? *Given : CUDA_MEMCPY3D{};
  return Params;
}

} // namespace

cudaError_t addNode(cudaGraphNode_t *New, cudaGraph_t Into, const cudaGraphNode_t *After,
                    const cudaGraphEdgeData *EdgeData, size_t AfterCount,
                    CUgraphNodeParams *Given) {
  if (!Given)
    return cudaErrorInvalidValue;
  return withNodeParams(*Given, [&](cudaGraphNodeParams &Params) {
    const cudaError_t Error = api::graphAddNode(New, Into, After, EdgeData, AfterCount, &Params);
    // These two have results among their parameters.
    if (Params.type == cudaGraphNodeTypeMemAlloc || Params.type == cudaGraphNodeTypeConditional)
      *Given = std::bit_cast<CUgraphNodeParams>(Params);
    return Error;
  });
}

cudaError_t setNode(cudaGraphNode_t Node, CUgraphNodeParams *Given) {
  if (!Given)
    return cudaErrorInvalidValue;
  return withNodeParams(
      *Given, [&](cudaGraphNodeParams &Params) { return api::graphNodeSetParams(Node, &Params); });
}

cudaError_t setInExecutable(cudaGraphExec_t Exec, cudaGraphNode_t Node, CUgraphNodeParams *Given) {
  if (!Given)
    return cudaErrorInvalidValue;
  return withNodeParams(*Given, [&](cudaGraphNodeParams &Params) {
    return api::graphExecNodeSetParams(Exec, Node, &Params);
  });
}

cudaError_t addKernelNode(cudaGraphNode_t *New, cudaGraph_t Into, const cudaGraphNode_t *After,
                          size_t AfterCount, const CUDA_KERNEL_NODE_PARAMS *Given) {
  CUgraphNodeParams Params = kernelParams(Given);
  return addNode(New, Into, After, nullptr, AfterCount, &Params);
}

cudaError_t setKernelNode(cudaGraphNode_t Node, const CUDA_KERNEL_NODE_PARAMS *Given) {
  CUgraphNodeParams Params = kernelParams(Given);
  return setNode(Node, &Params);
}

cudaError_t setKernelInExecutable(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                  const CUDA_KERNEL_NODE_PARAMS *Given) {
  CUgraphNodeParams Params = kernelParams(Given);
  return setInExecutable(Exec, Node, &Params);
}

cudaError_t describeKernelNode(cudaGraphNode_t Node, CUDA_KERNEL_NODE_PARAMS *Result) {
  cudaKernelNodeParams Own{};
  if (const cudaError_t Error = api::graphKernelNodeGetParams(Node, &Own))
    return Error;
  return give(Result,
              CUDA_KERNEL_NODE_PARAMS{static_cast<CUfunction>(Own.func), Own.gridDim.x,
                                      Own.gridDim.y, Own.gridDim.z, Own.blockDim.x, Own.blockDim.y,
                                      Own.blockDim.z, Own.sharedMemBytes, Own.kernelParams, nullptr,
                                      static_cast<CUkernel>(Own.func), currentHandle()});
}

cudaError_t addCopyNode(cudaGraphNode_t *New, cudaGraph_t Into, const cudaGraphNode_t *After,
                        size_t AfterCount, const CUDA_MEMCPY3D *Given, CUcontext /*Context*/) {
  CUgraphNodeParams Params = copyParams(Given);
  return addNode(New, Into, After, nullptr, AfterCount, &Params);
}

cudaError_t setCopyNode(cudaGraphNode_t Node, const CUDA_MEMCPY3D *Given) {
  CUgraphNodeParams Params = copyParams(Given);
  return setNode(Node, &Params);
}

cudaError_t setCopyInExecutable(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                const CUDA_MEMCPY3D *Given, CUcontext /*Context*/) {
  CUgraphNodeParams Params = copyParams(Given);
  return setInExecutable(Exec, Node, &Params);
}

cudaError_t describeCopyNode(cudaGraphNode_t Node, CUDA_MEMCPY3D *Result) {
  cudaMemcpy3DParms Own{};
  const cudaError_t Error = api::graphMemcpyNodeGetParams(Node, &Own);
  return Error != cudaSuccess ? Error : give(Result, toDriver(Own));
}

cudaError_t addFillNode(cudaGraphNode_t *New, cudaGraph_t Into, const cudaGraphNode_t *After,
                        size_t AfterCount, const cudaMemsetParams *Params, CUcontext /*Context*/) {
  return api::graphAddMemsetNode(New, Into, After, AfterCount, Params);
}

cudaError_t setFillInExecutable(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                const cudaMemsetParams *Params, CUcontext /*Context*/) {
  return api::graphExecMemsetNodeSetParams(Exec, Node, Params);
}

cudaError_t createCondition(cudaGraphConditionalHandle *Handle, cudaGraph_t Into,
                            CUcontext /*Context*/, unsigned Default, unsigned Flags) {
  return api::graphConditionalHandleCreate(Handle, Into, Default, Flags);
}

cudaError_t describeCapture(cudaStream_t Stream, cudaStreamCaptureStatus *Status,
                            unsigned long long *Id, cudaGraph_t *Graph,
                            const cudaGraphNode_t **Dependencies, size_t *Count) {
  return api::streamGetCaptureInfo(Stream, Status, Id, Graph, Dependencies, nullptr, Count);
}

} // namespace waste::driver
