// Entry points for streams and the host functions in them.
#include "devrt/api/Handles.h"

#include "devrt/device/Properties.h"
#include "devrt/stream/HostFunction.h"
#include "devrt/stream/Scheduler.h"

#include <algorithm>

using namespace waste;
using namespace waste::api;
using stream::Scheduler;
using stream::Stream;
using stream::StreamRef;

cudaError_t cudaStreamCreate(cudaStream_t *Handle) {
  return cudaStreamCreateWithFlags(Handle, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *Handle, unsigned Flags) {
  return cudaStreamCreateWithPriority(Handle, Flags, Stream::LeastPriority);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *Handle, unsigned Flags, int Priority) {
  return callOnDevice([&] {
    if (!Handle || !hasOnly(Flags, cudaStreamNonBlocking))
      return cudaErrorInvalidValue;
    const auto Ordering =
        Flags == cudaStreamNonBlocking ? Stream::Mode::NonBlocking : Stream::Mode::Blocking;
    Priority = std::clamp(Priority, Stream::GreatestPriority, Stream::LeastPriority);
    *Handle = streams().add(std::make_shared<Stream>(Ordering, Priority));
    return cudaSuccess;
  });
}

// The scheduler keeps the stream itself until its work is done.
cudaError_t cudaStreamDestroy(cudaStream_t Handle) {
  return callOnDevice(
      [&] { return streams().remove(Handle) ? cudaSuccess : cudaErrorInvalidResourceHandle; });
}

cudaError_t cudaStreamGetFlags(cudaStream_t Handle, unsigned *Flags) {
  return callOnStream(Handle, [&](const StreamRef &Target) {
    return give(Flags, Target->Ordering == Stream::Mode::NonBlocking ? cudaStreamNonBlocking
                                                                     : cudaStreamDefault);
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t Handle, int *Priority) {
  return callOnStream(Handle,
                      [&](const StreamRef &Target) { return give(Priority, Target->Priority); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t Handle, int *Device) {
  return callOnStream(Handle, [&](const StreamRef &) { return give(Device, 0); });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t Handle, cudaStreamAttrID Attribute,
                                   cudaStreamAttrValue *Value) {
  return callOnStream(Handle, [&](const StreamRef &Target) {
    if (!Value)
      return cudaErrorInvalidValue;
    switch (Attribute) {
    case cudaStreamAttributeAccessPolicyWindow:
      return give(&Value->accessPolicyWindow, Target->AccessPolicy);
    case cudaStreamAttributeSynchronizationPolicy:
      return give(&Value->syncPolicy, Target->SyncPolicy);
    case cudaStreamAttributePriority:
      return give(&Value->priority, Target->Priority);
    default:
      return cudaErrorInvalidValue;
    }
  });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t Handle, cudaStreamAttrID Attribute,
                                   const cudaStreamAttrValue *Value) {
  return callOnStream(Handle, [&](const StreamRef &Target) {
    const size_t LargestWindow = device::properties().accessPolicyMaxWindowSize;
    if (Value && Attribute == cudaStreamAttributeAccessPolicyWindow &&
        Value->accessPolicyWindow.num_bytes <= LargestWindow)
      Target->AccessPolicy = Value->accessPolicyWindow;
    else if (Value && Attribute == cudaStreamAttributeSynchronizationPolicy)
      Target->SyncPolicy = Value->syncPolicy;
    else
      return cudaErrorInvalidValue;
    return cudaSuccess;
  });
}

cudaError_t cudaStreamQuery(cudaStream_t Handle) {
  return callOnStream(Handle,
                      [](const StreamRef &Target) { return Scheduler::get().query(Target); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t Handle) {
  return callOnStream(Handle,
                      [](const StreamRef &Target) { return Scheduler::get().wait(Target); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t Handle, cudaStreamCallback_t Callback,
                                  void *UserData, unsigned Flags) {
  return callOnStream(Handle, [&](const StreamRef &Target) {
    if (!Callback || Flags != 0)
      return cudaErrorInvalidValue;
    stream::enqueueHostFunction(Target,
                                [=](cudaError_t Status) { Callback(Handle, Status, UserData); });
    return cudaSuccess;
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t Handle, cudaHostFn_t Function, void *UserData) {
  return callOnStream(Handle, [&](const StreamRef &Target) {
    if (!Function)
      return cudaErrorInvalidValue;
    stream::enqueueHostFunction(Target, [=](cudaError_t Status) {
      if (Status == cudaSuccess)
        Function(UserData);
    });
    return cudaSuccess;
  });
}
