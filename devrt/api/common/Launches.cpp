// Calls that launch kernels.
#include "devrt/api/common/Kernels.h"

#include "devrt/base/report/HostFinding.h"
#include "devrt/core/device/Properties.h"
#include "devrt/core/module/KernelLaunch.h"
#include "devrt/core/stream/EarlyStart.h"
#include "devrt/core/stream/Submit.h"

#include <span>
#include <utility>

using namespace waste;
using namespace waste::api;

namespace {

/// False if it is not valid for a launch.
bool applyAttribute(const cudaLaunchAttribute &Attribute, LaunchRequest &Request) {
  const cudaLaunchAttributeValue &Value = Attribute.val;
  switch (Attribute.id) {
  case cudaLaunchAttributeCooperative:
    Request.Shape.IsCooperative = Value.cooperative != 0;
    return true;
  case cudaLaunchAttributeClusterDimension:
    Request.Shape.Cluster = {Value.clusterDim.x, Value.clusterDim.y, Value.clusterDim.z};
    return true;
  // A GPU may signal these events early, and need not.
  case cudaLaunchAttributeProgrammaticEvent:
    Request.Events.emplace_back(Value.programmaticEvent.event, stream::ProgrammaticEdge);
    return true;
  case cudaLaunchAttributeLaunchCompletionEvent:
    Request.Events.emplace_back(Value.launchCompletionEvent.event, stream::LaunchCompletionEdge);
    return true;
  case cudaLaunchAttributeClusterSchedulingPolicyPreference:
    return isAtMost(Value.clusterSchedulingPolicyPreference,
                    cudaClusterSchedulingPolicyLoadBalancing);
  case cudaLaunchAttributeMemSyncDomain:
    return isAtMost(Value.memSyncDomain, cudaLaunchMemSyncDomainRemote);
  case cudaLaunchAttributePreferredSharedMemoryCarveout:
    return isAtMost(Value.sharedMemCarveout, cudaSharedmemCarveoutMaxShared);
  case cudaLaunchAttributeDeviceUpdatableKernelNode:
    if (Value.deviceUpdatableKernelNode.deviceUpdatable == 0)
      return true;
    unsupported("a kernel node that the device can update");
    return false;
  case cudaLaunchAttributeIgnore:
  case cudaLaunchAttributeAccessPolicyWindow:
  case cudaLaunchAttributeProgrammaticStreamSerialization:
  case cudaLaunchAttributePriority:
  case cudaLaunchAttributeMemSyncDomainMap:
  case cudaLaunchAttributePreferredClusterDimension:
  case cudaLaunchAttributeNvlinkUtilCentricScheduling:
    return true;
  default:
    return false;
  }
}

cudaError_t findKernelToLaunch(device::Context &In, const void *HostStub,
                               module::Function *&Result) {
  const cudaError_t Error = module::findFunction(In, HostStub, Result);
  if (Error == cudaSuccess)
    return Error;
  if (!HostStub || Error == cudaErrorInvalidResourceHandle)
    return refuseLaunch(Error, "the pointer or handle is not that of a loaded kernel");
  report::submitFromHost(report::Kind::CannotRun,
                         Error == cudaErrorMemoryAllocation
                             ? "a kernel cannot run: its variables do not fit in device memory"
                             : "a kernel cannot run: the program has no device code for it");
  return Error;
}

} // namespace

cudaError_t api::refuseLaunch(cudaError_t Error, const std::string &Why) {
  report::submitFromHost(report::Kind::BadLaunch, "a kernel is not launched: " + Why);
  return Error;
}

cudaError_t api::launchByStub(const void *HostStub, const LaunchRequest &Request,
                              void **Arguments) {
  if (const cudaError_t Error = checkContextFor(Request.Stream))
    return Error;
  // As on a GPU, a kernel runs in the context of its stream.
  const stream::StreamRef Target = findStream(Request.Stream);
  device::Context &In = Target ? Target->context() : device::context();
  module::Function *Kernel = nullptr;
  if (const cudaError_t Error = findKernelToLaunch(In, HostStub, Kernel))
    return Error;
  if (!Target)
    return refuseLaunch(cudaErrorInvalidResourceHandle,
                        "its stream was destroyed or never created");
  if (const device::Context *Own = device::currentContext(); Own && Own->Device != In.Device)
    return refuseLaunch(cudaErrorInvalidResourceHandle,
                        "its stream belongs to device " + std::to_string(In.Device) +
                            ", and the current device is " + std::to_string(Own->Device));
  if (&Kernel->context() != &In)
    return refuseLaunch(cudaErrorInvalidResourceHandle, "its module was loaded in another context");
  std::shared_ptr<module::KernelLaunch> Work;
  if (const cudaError_t Error = Kernel->prepare(Request.Shape, Arguments, Work))
    return Error;
  Work->Tuning.assign(Request.Attributes.begin(), Request.Attributes.end());
  // In a graph, the edges say so.
  const bool IsDependent = Work->isDependent() && !stream::isRecording(*Target);
  cudaError_t Error = stream::submit(Target, IsDependent ? stream::EarlyStart::of(std::move(Work))
                                                         : std::move(Work));
  for (const auto &[Handle, Edges] : Request.Events)
    if (const auto Marker = events().find(Handle); Error == cudaSuccess)
      Error = Marker ? Marker->record(Target, /*IsExternal=*/false, Edges)
                     : cudaErrorInvalidResourceHandle;
  return Error;
}

std::optional<LaunchRequest> api::readLaunchConfig(const cudaLaunchConfig_t *Config) {
  if (!Config || (Config->numAttrs != 0 && !Config->attrs))
    return std::nullopt;
  LaunchRequest Request{
      {fromApi(Config->gridDim), fromApi(Config->blockDim), Config->dynamicSmemBytes},
      Config->stream};
  Request.Attributes = {Config->attrs, Config->numAttrs};
  for (const cudaLaunchAttribute &Attribute : Request.Attributes)
    if (!applyAttribute(Attribute, Request))
      return std::nullopt;
  return Request;
}

cudaError_t api::launchCooperativeKernel(const void *HostStub, dim3 Grid, dim3 Block,
                                         void **Arguments, size_t SharedSize, cudaStream_t Stream) {
  LaunchRequest Request{{fromApi(Grid), fromApi(Block), SharedSize}, Stream};
  Request.Shape.IsCooperative = true;
  return callOnDevice([&] { return launchByStub(HostStub, Request, Arguments); });
}

cudaError_t api::launchKernelExC(const cudaLaunchConfig_t *Config, const void *HostStub,
                                 void **Arguments) {
  return callOnDevice([&] {
    const std::optional<LaunchRequest> Request = readLaunchConfig(Config);
    return Request ? launchByStub(HostStub, *Request, Arguments)
                   : refuseLaunch(cudaErrorInvalidValue, "its configuration is not valid");
  });
}
