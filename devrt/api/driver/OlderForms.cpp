#include "devrt/api/driver/OlderForms.h"

#include <cstddef>
#include <cstring>

namespace waste::driver {
namespace {

constexpr size_t OldKernelParamsSize = offsetof(CUDA_KERNEL_NODE_PARAMS, kern);

/// Calls Use with a pointer to the present form, which is null if Old is.
template <class Function> cudaError_t withKernelParams(const void *Old, Function Use) {
  CUDA_KERNEL_NODE_PARAMS Grown{};
  if (Old)
    std::memcpy(&Grown, Old, OldKernelParamsSize);
  return Use(Old ? &Grown : nullptr);
}

} // namespace

cudaError_t older::addKernelNode(cudaGraphNode_t *New, cudaGraph_t Into,
                                 const cudaGraphNode_t *After, size_t AfterCount,
                                 const void *Params) {
  return withKernelParams(Params, [&](const CUDA_KERNEL_NODE_PARAMS *Grown) {
    return driver::addKernelNode(New, Into, After, AfterCount, Grown);
  });
}

cudaError_t older::setKernelNode(cudaGraphNode_t Node, const void *Params) {
  return withKernelParams(Params, [&](const CUDA_KERNEL_NODE_PARAMS *Grown) {
    return driver::setKernelNode(Node, Grown);
  });
}

cudaError_t older::setKernelInExecutable(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                         const void *Params) {
  return withKernelParams(Params, [&](const CUDA_KERNEL_NODE_PARAMS *Grown) {
    return driver::setKernelInExecutable(Exec, Node, Grown);
  });
}

cudaError_t older::describeKernelNode(cudaGraphNode_t Node, void *Result) {
  CUDA_KERNEL_NODE_PARAMS Grown{};
  const cudaError_t Error = driver::describeKernelNode(Node, Result ? &Grown : nullptr);
  if (Error == cudaSuccess && Result)
    std::memcpy(Result, &Grown, OldKernelParamsSize);
  return Error;
}

cudaError_t older::instantiate(cudaGraphExec_t *Exec, cudaGraph_t Graph, cudaGraphNode_t *Culprit,
                               char *Log, size_t LogSize) {
  cudaGraphInstantiateParams Params{};
  const cudaError_t Error = api::graphInstantiateWithParams(Exec, Graph, &Params);
  give(Culprit, Params.errNode_out);
  if (LogSize != 0)
    give(Log, '\0');
  return Error;
}

cudaError_t older::updateExecutable(cudaGraphExec_t Exec, cudaGraph_t Graph,
                                    cudaGraphNode_t *Culprit, CUgraphExecUpdateResult *Result) {
  cudaGraphExecUpdateResultInfo Outcome{};
  const cudaError_t Error = api::graphExecUpdate(Exec, Graph, &Outcome);
  give(Culprit, Outcome.errorNode);
  give(Result, static_cast<CUgraphExecUpdateResult>(Outcome.result));
  return Error;
}

} // namespace waste::driver
