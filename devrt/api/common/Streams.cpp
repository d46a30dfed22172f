// Calls for streams and the host functions in them.
#include "devrt/api/common/Handles.h"

#include "devrt/core/device/Properties.h"
#include "devrt/core/stream/HostFunction.h"
#include "devrt/core/stream/Submit.h"

#include <algorithm>

using namespace waste;
using namespace waste::api;
using stream::HostFunction;
using stream::Stream;
using stream::StreamRef;

static int clampPriority(int Priority) {
  return std::clamp(Priority, Stream::GreatestPriority, Stream::LeastPriority);
}

static bool belongsToStreams(cudaStreamAttrID Id) {
  return Id == cudaStreamAttributeAccessPolicyWindow ||
         Id == cudaStreamAttributeSynchronizationPolicy || Id == cudaStreamAttributePriority ||
         Id == cudaLaunchAttributeMemSyncDomainMap || Id == cudaLaunchAttributeMemSyncDomain;
}

/// A GPU does not answer these questions about a stream that is being captured.
template <class To, class From>
static cudaError_t giveUnlessCaptured(const Stream &Target, To *Result, From Value) {
  return stream::isCaptured(Target) ? stream::refuseIfCaptured(Target) : give(Result, Value);
}

cudaError_t api::streamCreate(cudaStream_t *Handle) {
  return streamCreateWithFlags(Handle, cudaStreamDefault);
}

cudaError_t api::streamCreateWithFlags(cudaStream_t *Handle, unsigned Flags) {
  return streamCreateWithPriority(Handle, Flags, Stream::LeastPriority);
}

cudaError_t api::streamCreateWithPriority(cudaStream_t *Handle, unsigned Flags, int Priority) {
  return callOnDevice([&] {
    if (!Handle || !hasOnly(Flags, cudaStreamNonBlocking))
      return cudaErrorInvalidValue;
    const auto Ordering =
        Flags == cudaStreamNonBlocking ? Stream::Mode::NonBlocking : Stream::Mode::Blocking;
    static std::atomic<unsigned> Count = 0;
    return give(Handle, streams().add(std::make_shared<Stream>(
                            Ordering, "stream " + std::to_string(++Count), clampPriority(Priority),
                            device::context().ref())));
  });
}

// The scheduler keeps the stream itself until its work is done.
cudaError_t api::streamDestroy(cudaStream_t Handle) {
  return callOnDevice([&] {
    if (const StreamRef Old = streams().find(Handle))
      stream::abandonCapture(*Old);
    return streams().remove(Handle) ? cudaSuccess : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t api::streamGetId(cudaStream_t Handle, unsigned long long *Id) {
  return callOnStream(
      Handle, [&](const StreamRef &Target) { return giveUnlessCaptured(*Target, Id, Target->Id); });
}

cudaError_t api::streamGetFlags(cudaStream_t Handle, unsigned *Flags) {
  return callOnStream(Handle, [&](const StreamRef &Target) {
    return giveUnlessCaptured(*Target, Flags,
                              Target->Ordering == Stream::Mode::NonBlocking ? cudaStreamNonBlocking
                                                                            : cudaStreamDefault);
  });
}

cudaError_t api::streamGetPriority(cudaStream_t Handle, int *Priority) {
  return callOnStream(Handle,
                      [&](const StreamRef &Target) { return give(Priority, Target->Priority); });
}

cudaError_t api::streamGetDevice(cudaStream_t Handle, int *Device) {
  return callOnStream(Handle, [&](const StreamRef &Target) {
    return giveUnlessCaptured(*Target, Device, Target->Device);
  });
}

cudaError_t api::streamGetAttribute(cudaStream_t Handle, cudaStreamAttrID Id,
                                    cudaStreamAttrValue *Value) {
  return callOnStream(Handle, [&](const StreamRef &Target) {
    if (!Value || !belongsToStreams(Id))
      return cudaErrorInvalidValue;
    if (Id == cudaStreamAttributePriority)
      return give(&Value->priority, Target->Priority);
    const auto Entry = Target->Attributes.find(Id);
    return give(Value,
                Entry == Target->Attributes.end() ? stream::defaultAttribute(Id) : Entry->second);
  });
}

cudaError_t api::streamSetAttribute(cudaStream_t Handle, cudaStreamAttrID Id,
                                    const cudaStreamAttrValue *Value) {
  return callOnStream(Handle, [&](const StreamRef &Target) {
    const size_t LargestWindow = device::properties().accessPolicyMaxWindowSize;
    if (!Value || !belongsToStreams(Id) ||
        (Id == cudaStreamAttributeAccessPolicyWindow &&
         Value->accessPolicyWindow.num_bytes > LargestWindow))
      return cudaErrorInvalidValue;
    if (Id == cudaStreamAttributePriority)
      return give(&Target->Priority, clampPriority(Value->priority));
    return give(&Target->Attributes[Id], *Value);
  });
}

cudaError_t api::streamCopyAttributes(cudaStream_t To, cudaStream_t From) {
  return callOnStream(To, [&](const StreamRef &Target) {
    const StreamRef Source = findStream(From);
    if (!Source)
      return cudaErrorInvalidResourceHandle;
    Target->Attributes = Source->Attributes;
    Target->Priority = Source->Priority.load();
    return cudaSuccess;
  });
}

cudaError_t api::streamQuery(cudaStream_t Handle) { return callOnStream(Handle, stream::query); }

cudaError_t api::streamSynchronize(cudaStream_t Handle) {
  return callOnStream(Handle, stream::synchronize);
}

cudaError_t api::addCallback(cudaStream_t Handle, std::function<void(cudaError_t)> Callback,
                             bool IsValid) {
  return callOnStream(Handle, [&](const StreamRef &Target) {
    if (!IsValid)
      return cudaErrorInvalidValue;
    if (const cudaError_t Error = stream::refuseIfCaptured(*Target))
      return Error;
    return stream::submit(Target, std::make_shared<HostFunction>(std::move(Callback)));
  });
}

cudaError_t api::streamAddCallback(cudaStream_t Handle, cudaStreamCallback_t Callback,
                                   void *UserData, unsigned Flags) {
  const auto Call = [=](cudaError_t Status) { Callback(Handle, Status, UserData); };
  return addCallback(Handle, Call, Callback && Flags == 0);
}

cudaError_t api::launchHostFunc(cudaStream_t Handle, cudaHostFn_t Function, void *UserData) {
  return callOnStream(Handle, [&](const StreamRef &Target) {
    if (!Function)
      return cudaErrorInvalidValue;
    return stream::submit(Target,
                          std::make_shared<HostFunction>(cudaHostNodeParams{Function, UserData}));
  });
}
