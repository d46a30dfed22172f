// Calls for memory pools and stream-ordered allocation.
#include "devrt/api/common/Handles.h"

#include "devrt/api/common/Mpi.h"
#include "devrt/base/platform/SharedMemory.h"
#include "devrt/core/device/Properties.h"
#include "devrt/core/graph/GraphMemory.h"
#include "devrt/core/stream/Submit.h"
#include "devrt/memory/Allocation.h"

using namespace waste;
using namespace waste::api;
using stream::Pool;
using stream::StreamRef;

namespace {

using PoolRef = std::shared_ptr<Pool>;

PoolRef makePool(const cudaMemPoolProps &Properties, Pool::Kind How) {
  auto New = std::make_shared<Pool>(Properties, How);
  New->Handle = pools().add(New);
  return New;
}

/// The pools that serve one kind of memory in one location.
struct Choice {
  PoolRef Default, Current;
};

cudaError_t withChoice(const cudaMemLocation *Where, cudaMemAllocationType Type,
                       const std::function<cudaError_t(Choice &)> &Body) {
  static std::mutex Lock;
  static auto &Choices = *new std::map<std::array<int, 3>, Choice>;
  cudaMemPoolProps Properties{};
  Properties.allocType = Type;
  if (Where)
    Properties.location = {Where->type, Where->type == cudaMemLocationTypeDevice ? Where->id : 0};
  if (!Where || !Pool::isValid(Properties))
    return cudaErrorInvalidValue;
  const std::lock_guard Guard(Lock);
  Choice &Own = Choices[{Type, Where->type, Properties.location.id}];
  if (!Own.Default)
    Own.Default = makePool(Properties, Pool::Kind::Default);
  if (!Own.Current || !pools().find(Own.Current->Handle))
    Own.Current = Own.Default;
  return Body(Own);
}

template <class Function> cudaError_t callOnDevicesPools(int Device, Function Body) {
  if (!device::exists(Device))
    return cudaErrorInvalidDevice;
  if (device::properties(Device).memoryPoolsSupported == 0)
    return cudaErrorNotSupported;
  cudaMemLocation Where{cudaMemLocationTypeDevice, Device};
  return Body(&Where, cudaMemAllocationTypePinned);
}

template <class Function> cudaError_t callOnPool(cudaMemPool_t Handle, Function Body) {
  return callOutsideCapture([&] {
    const PoolRef Found = pools().find(Handle);
    return Found ? Body(*Found) : cudaErrorInvalidValue;
  });
}

cudaError_t allocateInGraph(void *&Result, size_t Size, const Pool &From, const StreamRef &Target) {
  cudaMemAllocNodeParamsV2 Params{From.Properties, nullptr, 0, Size, nullptr};
  Params.poolProps.handleTypes = cudaMemHandleTypeNone;
  const auto Request = std::make_shared<graph::MemoryRequest>(Params, /*Allocates=*/true);
  const cudaError_t Error = stream::submit(Target, Request);
  Result = Request->Params.dptr;
  return Error;
}

cudaError_t freeInGraph(void *Pointer, const StreamRef &Target) {
  if (!graph::Block::find(Pointer))
    return cudaErrorInvalidValue;
  const cudaMemAllocNodeParamsV2 Params{{}, nullptr, 0, 0, Pointer};
  return stream::submit(Target,
                        std::make_shared<graph::MemoryRequest>(Params, /*Allocates=*/false));
}

/// An exported pool is a file that holds this. Its allocations are shared one by one, as
/// cudaIpcGetMemHandle shares any other.
struct ExportedPool {
  static constexpr std::array<char, 16> CurrentVersion{"wastecc pool 1"};
  std::array<char, 16> Version = CurrentVersion;
  cudaMemPoolProps Properties{};
};

} // namespace

cudaError_t api::mallocAsync(void **Pointer, size_t Size, cudaStream_t Stream) {
  return callOnStream(Stream, [&](const StreamRef &Target) {
    cudaMemPool_t From = nullptr;
    const cudaError_t Error = deviceGetMemPool(&From, Target->Device);
    return Error != cudaSuccess ? Error : mallocFromPoolAsync(Pointer, Size, From, Stream);
  });
}

cudaError_t api::mallocFromPoolAsync(void **Pointer, size_t Size, cudaMemPool_t Handle,
                                     cudaStream_t Stream) {
  makeMpiTakeDevicePointers();
  return callOnStream(Stream, [&](const StreamRef &Target) {
    const PoolRef From = pools().find(Handle);
    if (!Pointer || !From || From->How == Pool::Kind::Imported)
      return cudaErrorInvalidValue;
    *Pointer = nullptr;
    if (Size == 0)
      return cudaSuccess;
    if (stream::isCaptured(*Target))
      return allocateInGraph(*Pointer, Size, *From, Target);
    const cudaError_t Error = stream::refuseIfCapturedOrUnsafe(*Target);
    return Error != cudaSuccess ? Error : From->allocate(Size, Target, *Pointer);
  });
}

cudaError_t api::freeAsync(void *Pointer, cudaStream_t Stream) {
  return callOnStream(Stream, [&](const StreamRef &Target) {
    if (!Pointer)
      return cudaSuccess;
    if (stream::isCaptured(*Target))
      return freeInGraph(Pointer, Target);
    if (const cudaError_t Error = stream::refuseIfCapturedOrUnsafe(*Target))
      return Error;
    const std::optional<cudaError_t> OfGraph = graph::freeBlock(Pointer, Target);
    return OfGraph ? *OfGraph : stream::freeInOrder(Pointer, Target);
  });
}

cudaError_t api::memPoolCreate(cudaMemPool_t *Handle, const cudaMemPoolProps *Properties) {
  return callOutsideCapture([&] {
    if (!Handle || !Properties || !Pool::isValid(*Properties))
      return cudaErrorInvalidValue;
    if (!hasOnly(Properties->handleTypes, cudaMemHandleTypePosixFileDescriptor))
      return unsupported("sharing a pool by anything but a file descriptor");
    return give(Handle, makePool(*Properties, Pool::Kind::Created)->Handle);
  });
}

// Its allocations stay valid.
cudaError_t api::memPoolDestroy(cudaMemPool_t Handle) {
  return callOnPool(Handle, [&](const Pool &Old) {
    return require(Old.How != Pool::Kind::Default && pools().remove(Handle));
  });
}

cudaError_t api::memPoolTrimTo(cudaMemPool_t Handle, size_t BytesToKeep) {
  return callOnPool(Handle, [&](Pool &Own) {
    Own.trimTo(BytesToKeep);
    return cudaSuccess;
  });
}

cudaError_t api::memPoolGetAttribute(cudaMemPool_t Handle, cudaMemPoolAttr Which, void *Value) {
  return callOnPool(Handle, [&](const Pool &Own) {
    return Value ? Own.getAttribute(Which, Value) : cudaErrorInvalidValue;
  });
}

cudaError_t api::memPoolSetAttribute(cudaMemPool_t Handle, cudaMemPoolAttr Which, void *Value) {
  return callOnPool(Handle, [&](Pool &Own) {
    return Value ? Own.setAttribute(Which, Value) : cudaErrorInvalidValue;
  });
}

cudaError_t api::memPoolGetAccess(cudaMemAccessFlags *Flags, cudaMemPool_t Handle,
                                  cudaMemLocation *Where) {
  return callOnPool(Handle, [&](const Pool &Own) {
    if (!Where || Where->type != cudaMemLocationTypeDevice || !device::exists(Where->id))
      return cudaErrorInvalidValue;
    return give(Flags, Own.accessOf(Where->id));
  });
}

cudaError_t api::memPoolSetAccess(cudaMemPool_t Handle, const cudaMemAccessDesc *Access,
                                  size_t Count) {
  return callOnPool(Handle, [&](Pool &Own) {
    cudaError_t Error = require(Access || Count == 0);
    for (size_t I = 0; I < Count && Error == cudaSuccess; ++I)
      Error = Own.setAccess(Access[I]);
    return Error;
  });
}

cudaError_t api::memGetDefaultMemPool(cudaMemPool_t *Handle, cudaMemLocation *Where,
                                      cudaMemAllocationType Type) {
  return callOnDevice([&] {
    return withChoice(Where, Type, [&](Choice &Own) { return give(Handle, Own.Default->Handle); });
  });
}

cudaError_t api::memGetMemPool(cudaMemPool_t *Handle, cudaMemLocation *Where,
                               cudaMemAllocationType Type) {
  return callOnDevice([&] {
    return withChoice(Where, Type, [&](Choice &Own) { return give(Handle, Own.Current->Handle); });
  });
}

cudaError_t api::memSetMemPool(cudaMemLocation *Where, cudaMemAllocationType Type,
                               cudaMemPool_t Handle) {
  return callOnPool(Handle, [&](Pool &New) {
    return withChoice(Where, Type, [&](Choice &Own) {
      const cudaMemPoolProps &Has = New.Properties;
      if (Has.allocType != Type || Has.location.type != Where->type ||
          (Where->type == cudaMemLocationTypeDevice && Has.location.id != Where->id))
        return cudaErrorInvalidValue;
      Own.Current = New.shared_from_this();
      return cudaSuccess;
    });
  });
}

cudaError_t api::deviceGetDefaultMemPool(cudaMemPool_t *Handle, int Device) {
  return callOnDevicesPools(
      Device, [&](auto Where, auto Type) { return memGetDefaultMemPool(Handle, Where, Type); });
}

cudaError_t api::deviceGetMemPool(cudaMemPool_t *Handle, int Device) {
  return callOnDevicesPools(
      Device, [&](auto Where, auto Type) { return memGetMemPool(Handle, Where, Type); });
}

cudaError_t api::deviceSetMemPool(int Device, cudaMemPool_t Handle) {
  return callOnDevicesPools(
      Device, [&](auto Where, auto Type) { return memSetMemPool(Where, Type, Handle); });
}

cudaError_t api::memPoolExportToShareableHandle(void *Descriptor, cudaMemPool_t Handle,
                                                cudaMemAllocationHandleType Type, unsigned Flags) {
  return callOnPool(Handle, [&](const Pool &Own) {
    if (!Descriptor || Type != cudaMemHandleTypePosixFileDescriptor || Flags != 0 ||
        !Own.isShareable())
      return cudaErrorInvalidValue;
    const ExportedPool Text{.Properties = Own.Properties};
    const auto File = platform::SharedMemory::create("wastecc pool", 0);
    const int Given = File && File->write(0, &Text, sizeof Text) ? File->giveToProgram() : -1;
    return Given < 0 ? cudaErrorOperatingSystem : give(static_cast<int *>(Descriptor), Given);
  });
}

cudaError_t api::memPoolImportFromShareableHandle(cudaMemPool_t *Handle, void *Descriptor,
                                                  cudaMemAllocationHandleType Type,
                                                  unsigned Flags) {
  return callOnDevice([&] {
    ExportedPool Text;
    const auto File =
        platform::SharedMemory::fromProgram(static_cast<int>(memory::addressOf(Descriptor)));
    if (!Handle || Type != cudaMemHandleTypePosixFileDescriptor || Flags != 0 || !File ||
        !File->read(0, &Text, sizeof Text) || Text.Version != ExportedPool::CurrentVersion ||
        !Pool::isValid(Text.Properties))
      return cudaErrorInvalidValue;
    return give(Handle, makePool(Text.Properties, Pool::Kind::Imported)->Handle);
  });
}
