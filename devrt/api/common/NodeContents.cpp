#include "devrt/api/common/NodeContents.h"

#include "devrt/api/common/Kernels.h"
#include "devrt/api/common/Transfers.h"
#include "devrt/core/module/Registry.h"
#include "devrt/memory/Allocation.h"

namespace waste::api {
namespace {

cudaError_t makeKernel(const cudaKernelNodeParamsV2 &Params, graph::Content &Result) {
  module::Function *Kernel = nullptr;
  if (!Params.func)
    return cudaErrorInvalidDeviceFunction;
  if (const cudaError_t Error = module::findFunction(device::context(), Params.func, Kernel))
    return Error;
  std::vector<void *> Arguments;
  if (const cudaError_t Error =
          unpackArguments(Kernel->kernel(), Params.kernelParams, Params.extra, Arguments))
    return Error;
  std::shared_ptr<module::KernelLaunch> Launch;
  if (const cudaError_t Error = Kernel->prepare(
          {fromApi(Params.gridDim), fromApi(Params.blockDim), Params.sharedMemBytes},
          Arguments.data(), Launch))
    return Error;
  Result = graph::contentOf(std::move(Launch));
  Result.Params.kernel.func = Params.func;
  return cudaSuccess;
}

/// A copy of one row needs no pitch.
cudaError_t copyForNode(cudaMemcpy3DParms Copy, cudaStream_t Stream) {
  if (Copy.extent.height == 1 && Copy.extent.depth == 1)
    for (auto [Side, At] : {std::pair(&Copy.srcPtr, Copy.srcPos), {&Copy.dstPtr, Copy.dstPos}})
      if (Side->ptr && Side->pitch == 0 && At.y == 0 && At.z == 0)
        Side->pitch = SIZE_MAX;
  return memcpy3DAsync(&Copy, Stream);
}

template <class Work> cudaError_t makeEventNode(cudaEvent_t Handle, graph::Content &Result) {
  std::shared_ptr<stream::Event> Marker = events().find(Handle);
  if (!Marker)
    return cudaErrorInvalidValue;
  Result = graph::contentOf(std::make_shared<Work>(std::move(Marker)));
  return cudaSuccess;
}

cudaError_t make(const cudaGraphNodeParams &Params, graph::Content &Result) {
  switch (Params.type) {
  case cudaGraphNodeTypeKernel:
    return makeKernel(Params.kernel, Result);
  case cudaGraphNodeTypeMemcpy: {
    const cudaMemcpy3DParms &Copy = Params.memcpy.copyParams;
    const cudaError_t Error =
        contentOfCall([&](cudaStream_t Stream) { return copyForNode(Copy, Stream); })(Result);
    Result.Params = Params;
    return Error;
  }
  case cudaGraphNodeTypeMemset:
    return contentOfCall([&](cudaStream_t Stream) {
      const cudaMemsetParamsV2 &Fill = Params.memset;
      return fillElements(asynchronously(Stream), Fill.dst, Fill.pitch,
                          {Fill.value, Fill.elementSize}, Fill.width, Fill.height);
    })(Result);
  case cudaGraphNodeTypeHost:
    return contentOfCall([&](cudaStream_t Stream) {
      return launchHostFunc(Stream, Params.host.fn, Params.host.userData);
    })(Result);
  case cudaGraphNodeTypeEventRecord:
    return makeEventNode<stream::Event::Record>(Params.eventRecord.event, Result);
  case cudaGraphNodeTypeWaitEvent:
    return makeEventNode<stream::Event::Wait>(Params.eventWait.event, Result);
  case cudaGraphNodeTypeEmpty:
    return cudaSuccess;
  case cudaGraphNodeTypeExtSemaphoreSignal:
  case cudaGraphNodeTypeExtSemaphoreWait:
    return unsupported("a node for external semaphores");
  default:
    return cudaErrorInvalidValue;
  }
}

} // namespace

ContentMaker contentOfCall(std::function<cudaError_t(cudaStream_t)> Call) {
  return [Call = std::move(Call)](graph::Content &Result) {
    const auto Collector = std::make_shared<stream::Stream>(stream::Stream::Mode::Collecting, "");
    const cudaStream_t Handle = streams().add(Collector);
    const cudaError_t Error = Call(Handle);
    streams().remove(Handle);
    if (Error != cudaSuccess || !Collector->Collected)
      return Error != cudaSuccess ? Error : cudaErrorInvalidValue;
    Result = graph::contentOf(std::move(Collector->Collected));
    return cudaSuccess;
  };
}

ContentMaker contentFor(const cudaGraphNodeParams &Params) {
  return [Params](graph::Content &Result) { return make(Params, Result); };
}

cudaError_t unpackArguments(const abi::Kernel &Kernel, void **Listed, void **Extra,
                            std::vector<void *> &Result) {
  enum : uint64_t { End, BufferPointer, BufferSize };
  const std::span Parameters(Kernel.Parameters, Kernel.ParameterCount);
  if (Listed) {
    Result.assign(Listed, Listed + Parameters.size());
    return require(!Extra || !*Extra);
  }
  char *Buffer = nullptr;
  size_t Size = 0;
  for (; Extra && memory::addressOf(Extra[0]) != End; Extra += 2)
    if (memory::addressOf(Extra[0]) == BufferPointer)
      Buffer = static_cast<char *>(Extra[1]);
    else if (memory::addressOf(Extra[0]) == BufferSize && Extra[1])
      Size = *static_cast<size_t *>(Extra[1]);
    else
      return cudaErrorInvalidValue;
  for (const abi::Parameter &Each : Parameters) {
    if (!Buffer || Each.Offset + Each.Size > Size)
      return cudaErrorInvalidValue;
    Result.push_back(Buffer + Each.Offset);
  }
  return cudaSuccess;
}

} // namespace waste::api
