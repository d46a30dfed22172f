#include "devrt/core/graph/Content.h"

#include "devrt/core/stream/Event.h"
#include "devrt/core/stream/HostFunction.h"
#include "devrt/core/stream/Transfer.h"
#include "devrt/memory/Memory.h"

#include <algorithm>

namespace waste::graph {
namespace {

dim3 toApi(abi::Dim3 Size) { return {Size.X, Size.Y, Size.Z}; }

void describeLaunch(const module::KernelLaunch &Launch, Content &Result) {
  const abi::Kernel &Layout = Launch.Kernel.kernel();
  auto Pointers = std::make_shared<std::vector<void *>>();
  for (const abi::Parameter &Each : std::span(Layout.Parameters, Layout.ParameterCount))
    Pointers->push_back(const_cast<char *>(Launch.arguments().data()) + Each.Offset);
  Result.Params.kernel = {const_cast<void *>(Launch.Kernel.hostStub()),
                          toApi(Launch.Shape.Grid),
                          toApi(Launch.Shape.Block),
                          static_cast<unsigned>(Launch.Shape.DynamicSharedSize),
                          Pointers->data(),
                          nullptr};
  Result.ParamsStorage = std::move(Pointers);

  if (Launch.Shape.IsCooperative)
    Result.Attributes[cudaLaunchAttributeCooperative].cooperative = 1;
  // A size that the kernel requires is not the node's.
  if (const abi::Dim3 Cluster = Launch.Shape.Cluster;
      Cluster.X != 0 && Launch.Kernel.attributes().requiredClusterWidth == 0)
    Result.Attributes[cudaLaunchAttributeClusterDimension].clusterDim = {Cluster.X, Cluster.Y,
                                                                         Cluster.Z};
}

/// Makes the launch anew if its attributes ask for another shape.
cudaError_t obeyAttributes(Content &Kernel) {
  const module::KernelLaunch *Old = Kernel.launch();
  if (!Old || Kernel.Attributes.empty())
    return cudaSuccess;
  module::LaunchShape Shape = Old->Shape;
  for (const auto &[Id, Value] : Kernel.Attributes)
    if (Id == cudaLaunchAttributeCooperative)
      Shape.IsCooperative = Value.cooperative != 0;
    else if (Id == cudaLaunchAttributeClusterDimension)
      Shape.Cluster = {Value.clusterDim.x, Value.clusterDim.y, Value.clusterDim.z};

  std::shared_ptr<module::KernelLaunch> Launch;
  if (const cudaError_t Error =
          Old->Kernel.prepare(Shape, Kernel.Params.kernel.kernelParams, Launch))
    return Error;
  Content New = contentOf(std::move(Launch));
  New.Attributes = std::move(Kernel.Attributes);
  Kernel = std::move(New);
  return cudaSuccess;
}

unsigned &valueAt(uint64_t Address) {
  return *reinterpret_cast<unsigned *>(memory::findRegion(Address)->Memory);
}

} // namespace

std::shared_ptr<Condition> Condition::create(std::optional<unsigned> Default) {
  const uint64_t Address = memory::allocate({.Range = {0, sizeof(unsigned), nullptr, false},
                                             .From = memory::Origin::Variable,
                                             .Name = "a graph's condition",
                                             .Device = device::current()});
  return Address == 0 ? nullptr : std::make_shared<Condition>(Address, Default);
}

Condition::Condition(uint64_t Address, std::optional<unsigned> Default)
    : Handle(Address), Default(Default), Value(valueAt(Address)) {}

Condition::~Condition() { memory::release(Handle, memory::Origin::Variable); }

const module::KernelLaunch *Content::launch() const {
  return dynamic_cast<const module::KernelLaunch *>(Work.get());
}

Content contentOf(stream::OperationRef Work) {
  Content Result{std::move(Work)};
  cudaGraphNodeParams &Params = Result.Params;
  const stream::Operation *Any = Result.Work.get();
  if (const auto *Copy = dynamic_cast<const stream::Copy *>(Any)) {
    Params.type = cudaGraphNodeTypeMemcpy;
    Params.memcpy = {0, {}, Copy->describe()};
  } else if (const auto *Fill = dynamic_cast<const stream::Fill *>(Any)) {
    Params.type = cudaGraphNodeTypeMemset;
    Params.memset = Fill->describe();
  } else if (const auto *Host = dynamic_cast<const stream::HostFunction *>(Any)) {
    Params.type = cudaGraphNodeTypeHost;
    Params.host = {Host->Call.fn, Host->Call.userData};
  } else if (const auto *Record = dynamic_cast<const stream::Event::Record *>(Any)) {
    Params.type = cudaGraphNodeTypeEventRecord;
    Params.eventRecord = {Record->Marker->Handle};
  } else if (const auto *Wait = dynamic_cast<const stream::Event::Wait *>(Any)) {
    Params.type = cudaGraphNodeTypeWaitEvent;
    Params.eventWait = {Wait->Marker->Handle};
  } else {
    Params.type = cudaGraphNodeTypeKernel;
    if (const module::KernelLaunch *Launch = Result.launch())
      describeLaunch(*Launch, Result);
  }
  return Result;
}

bool belongsToKernelNodes(cudaLaunchAttributeID Id) {
  constexpr std::array Known = {
      cudaLaunchAttributeAccessPolicyWindow, cudaLaunchAttributeCooperative,
      cudaLaunchAttributeClusterDimension,   cudaLaunchAttributeClusterSchedulingPolicyPreference,
      cudaLaunchAttributePriority,           cudaLaunchAttributeMemSyncDomainMap,
      cudaLaunchAttributeMemSyncDomain,      cudaLaunchAttributePreferredSharedMemoryCarveout};
  return std::ranges::count(Known, Id) != 0;
}

cudaError_t getAttribute(const Content &Kernel, cudaLaunchAttributeID Id,
                         cudaLaunchAttributeValue &Value) {
  if (!belongsToKernelNodes(Id))
    return cudaErrorInvalidValue;
  const auto Entry = Kernel.Attributes.find(Id);
  Value = Entry == Kernel.Attributes.end() ? stream::defaultAttribute(Id) : Entry->second;
  return cudaSuccess;
}

cudaError_t setAttribute(Content &Kernel, cudaLaunchAttributeID Id,
                         const cudaLaunchAttributeValue &Value) {
  if (!belongsToKernelNodes(Id))
    return cudaErrorInvalidValue;
  Content New = Kernel;
  New.Attributes[Id] = Value;
  return replace(Kernel, std::move(New));
}

cudaError_t replace(Content &Old, Content New) {
  if (New.type() != Old.type())
    return cudaErrorInvalidValue;
  New.Attributes.insert(Old.Attributes.begin(), Old.Attributes.end());
  if (const cudaError_t Error = obeyAttributes(New))
    return Error;
  Old = std::move(New);
  return cudaSuccess;
}

} // namespace waste::graph
