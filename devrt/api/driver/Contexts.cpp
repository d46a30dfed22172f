// Contexts, which only this API shows to the program.
#include "devrt/api/driver/Implementations.h"

#include "devrt/api/common/Contexts.h"
#include "devrt/api/common/Handles.h"
#include "devrt/base/options/Devices.h"

namespace waste::driver {
namespace {

using device::Context;
using device::Device;

template <class Function> cudaError_t withContext(CUcontext Handle, Function Body) {
  const device::ContextRef Found = findContext(Handle);
  return Found ? Body(*Found) : cudaErrorDeviceUninitialized;
}

template <class Function> cudaError_t withDevice(int Ordinal, Function Body) {
  return device::exists(Ordinal) ? Body(Device::at(Ordinal)) : cudaErrorInvalidDevice;
}

/// Clients that are older than the forms which take a context find them by name, and pass none.
CUcontext orCurrent(CUcontext Handle) { return findContext(Handle) ? Handle : currentHandle(); }

cudaError_t setFlags(Context &Own, unsigned Flags) {
  return api::areContextFlags(Flags) ? give(&Own.Chosen.Flags, Flags) : cudaErrorInvalidValue;
}

} // namespace

CUcontext handleOf(const Context *Own) {
  return Own ? reinterpret_cast<CUcontext>(Own->Handle) : nullptr;
}

CUcontext currentHandle() { return handleOf(device::currentContext()); }

device::ContextRef findContext(CUcontext Handle) {
  return Device::findContext(reinterpret_cast<uintptr_t>(Handle));
}

// Primary contexts.

cudaError_t retainPrimary(CUcontext *Handle, int Ordinal) {
  return withDevice(Ordinal, [&](Device &Own) {
    if (Handle)
      Own.retain(Own.Primary);
    return give(Handle, handleOf(&Own.Primary));
  });
}

cudaError_t releasePrimary(int Ordinal) {
  return withDevice(Ordinal, [&](Device &Own) {
    const int Left = Own.release(Own.Primary);
    if (Left < 0)
      return cudaErrorDeviceUninitialized;
    return Left == 0 ? api::endContext(Own.Primary) : cudaSuccess;
  });
}

cudaError_t resetPrimary(int Ordinal) {
  return withDevice(Ordinal, [&](Device &Own) { return api::endContext(Own.Primary); });
}

cudaError_t setPrimaryFlags(int Ordinal, unsigned Flags) {
  return withDevice(Ordinal, [&](Device &Own) { return setFlags(Own.Primary, Flags); });
}

cudaError_t getPrimaryState(int Ordinal, unsigned *Flags, int *IsActive) {
  return withDevice(Ordinal, [&](const Device &Own) {
    const cudaError_t Error = give(Flags, Own.Primary.Chosen.Flags & ~CU_CTX_MAP_HOST);
    return Error != cudaSuccess ? Error : give(IsActive, Own.Primary.isActive());
  });
}

// Contexts that the program creates.

cudaError_t createPlainContext(CUcontext *Handle, unsigned Flags, int Ordinal) {
  if (!Handle || !api::areContextFlags(Flags))
    return cudaErrorInvalidValue;
  return withDevice(Ordinal, [&](Device &Own) {
    if (const cudaError_t Fault = Own.Fault)
      return Fault;
    device::pushContext(*Own.createContext(Flags));
    return give(Handle, currentHandle());
  });
}

cudaError_t createContextWithAffinity(CUcontext *Handle, CUexecAffinityParam * /*Affinities*/,
                                      int Count, unsigned Flags, int Ordinal) {
  return Count != 0 ? cudaErrorUnsupportedExecAffinity : createPlainContext(Handle, Flags, Ordinal);
}

cudaError_t createContext(CUcontext *Handle, CUctxCreateParams *Params, unsigned Flags,
                          int Ordinal) {
  if (Params && Params->cigParams)
    return api::unsupported("a context inside a graphics API");
  return createContextWithAffinity(Handle, nullptr, Params ? Params->numExecAffinityParams : 0,
                                   Flags, Ordinal);
}

cudaError_t destroyContext(CUcontext Handle) {
  if (!Handle)
    return cudaErrorInvalidValue;
  return withContext(Handle, [&](Context &Old) {
    const cudaError_t Error = Old.IsPrimary ? cudaErrorDeviceUninitialized : api::endContext(Old);
    if (Error == cudaSuccess && device::currentContext() == &Old)
      device::popContext();
    return Error;
  });
}

cudaError_t attachContext(CUcontext *Handle, unsigned Flags) {
  return withContext(currentHandle(), [&](Context &Own) {
    if (!Handle || Flags != 0)
      return cudaErrorInvalidValue;
    Device::at(Own.Device).retain(Own);
    return give(Handle, handleOf(&Own));
  });
}

cudaError_t detachContext(CUcontext Handle) {
  return withContext(Handle, [&](Context &Own) {
    const bool IsLast = Device::at(Own.Device).release(Own) == 0;
    return IsLast && !Own.IsPrimary ? destroyContext(Handle) : cudaSuccess;
  });
}

// The calling thread's stack.

cudaError_t pushContext(CUcontext Handle) {
  if (!Handle)
    return cudaErrorInvalidValue;
  return withContext(Handle, [](Context &Own) {
    device::pushContext(Own);
    return cudaSuccess;
  });
}

cudaError_t popContext(CUcontext *Handle) {
  const device::ContextRef Old = device::popContext();
  if (!Old)
    return cudaErrorDeviceUninitialized;
  give(Handle, handleOf(Old.get()));
  return cudaSuccess;
}

cudaError_t setCurrentContext(CUcontext Handle) {
  if (!Handle) {
    device::popContext();
    return cudaSuccess;
  }
  return withContext(Handle, [](Context &Own) {
    device::makeCurrent(Own);
    return cudaSuccess;
  });
}

cudaError_t getCurrentContext(CUcontext *Handle) { return give(Handle, currentHandle()); }

// What a context has.

cudaError_t getCurrentDevice(int *Ordinal) {
  const Context *Own = device::currentContext();
  if (!Own || Own->isDestroyed())
    return Own ? cudaErrorContextIsDestroyed : cudaErrorDeviceUninitialized;
  return give(Ordinal, Own->Device);
}

cudaError_t getDeviceOfContext(int *Ordinal, CUcontext Handle) {
  return withContext(orCurrent(Handle),
                     [&](const Context &Own) { return give(Ordinal, Own.Device); });
}

cudaError_t synchronizeContext(CUcontext Handle) {
  return withContext(orCurrent(Handle), [](Context &Own) {
    const device::Scope There(Own);
    return api::deviceSynchronize();
  });
}

cudaError_t getContextFlags(unsigned *Flags) { return give(Flags, device::context().Chosen.Flags); }
cudaError_t setContextFlags(unsigned Flags) { return setFlags(device::context(), Flags); }

cudaError_t getContextId(CUcontext Handle, unsigned long long *Id) {
  return withContext(Handle ? Handle : currentHandle(),
                     [&](const Context &Own) { return give(Id, Own.id()); });
}

cudaError_t getApiVersion(CUcontext Handle, unsigned *Version) {
  // Contexts have not changed since CUDA 3.2.
  return withContext(Handle ? Handle : currentHandle(),
                     [&](const Context &) { return give(Version, 3020); });
}

cudaError_t enablePeerAccess(CUcontext Peer, unsigned Flags) {
  return withContext(
      Peer, [&](const Context &Own) { return api::deviceEnablePeerAccess(Own.Device, Flags); });
}

cudaError_t disablePeerAccess(CUcontext Peer) {
  return withContext(Peer,
                     [](const Context &Own) { return api::deviceDisablePeerAccess(Own.Device); });
}

cudaError_t contextOfStream(cudaStream_t Stream, CUcontext *Handle) {
  return api::callOnStream(Stream, [&](const stream::StreamRef &Target) {
    return give(Handle, handleOf(&Target->context()));
  });
}

cudaError_t contextsOfStream(cudaStream_t Stream, CUcontext *Handle, CUgreenCtx *Green) {
  give(Green, nullptr);
  return contextOfStream(Stream, Handle);
}

} // namespace waste::driver
