// Contexts. All those of one device share its memory, streams and sticky error, so a context is
// little more than a choice of device, and a list of the allocations that end with it.
#include "devrt/api/driver/Implementations.h"

#include "devrt/api/runtime/Handles.h"
#include "devrt/api/runtime/Libraries.h"
#include "devrt/api/runtime/RuntimeUse.h"
#include "devrt/core/stream/Scheduler.h"
#include "devrt/engine/exec/PerThread.h"
#include "devrt/memory/Memory.h"

#include <algorithm>
#include <bit>
#include <pthread.h>
#include <set>

namespace waste::driver {
namespace {

struct Context {
  int Device;
  bool IsPrimary;
  unsigned Flags = 0;
  unsigned Users = 0;
  uint64_t Id = stream::Stream::newId();
  std::set<const void *> Allocations{};
};

struct State {
  std::recursive_mutex Lock; ///< Of the contexts' members.
  api::HandleTable<CUcontext, Context> Contexts{0x5900'0000'0000'0000};
  std::array<CUcontext, MostDevices> Primaries{};
  std::array<unsigned, MostDevices> CreatedCounts{};
};

State &state() {
  static State &TheState = *new State;
  return TheState;
}

std::atomic<bool> IsInitialized = false;

/// The calling thread's.
std::vector<CUcontext> &stack() { return exec::perThread<std::vector<CUcontext>>(); }

template <class Function> cudaError_t withContext(CUcontext Handle, Function Body) {
  const std::shared_ptr<Context> Found = state().Contexts.find(Handle);
  const std::lock_guard Guard(state().Lock);
  return Found ? Body(*Found) : cudaErrorDeviceUninitialized;
}

template <class Function> cudaError_t withPrimary(int Device, Function Body) {
  return device::exists(Device) ? withContext(primaryContext(Device), Body)
                                : cudaErrorInvalidDevice;
}

bool isActive(const Context &Own) {
  return !Own.IsPrimary || Own.Users != 0 || api::DeviceUsesRuntime[Own.Device];
}

bool areValidFlags(unsigned Flags) {
  return api::hasOnly(Flags, CU_CTX_FLAGS_MASK) && std::popcount(Flags & CU_CTX_SCHED_MASK) <= 1;
}

/// Gives the runtime API the device of the context on top of the stack.
cudaError_t followStack() {
  api::ThreadUsesRuntime = false;
  const auto Top = stack().empty() ? nullptr : state().Contexts.find(stack().back());
  api::ThreadHasCreatedContext = Top && !Top->IsPrimary;
  if (Top)
    device::choose(Top->Device);
  return cudaSuccess;
}

cudaError_t resetDevice(int Device) {
  const device::Scope There(Device);
  api::DeviceUsesRuntime[Device] = false;
  return cudaDeviceReset();
}

/// As on a GPU, a child that is forked after CUDA has started cannot use it.
bool IsForkOfUser = false;

[[gnu::constructor]] void watchForks() {
  pthread_atfork(nullptr, nullptr, [] { IsForkOfUser |= isInitialized(); });
}

} // namespace

cudaError_t initialize(unsigned Flags) {
  if (IsForkOfUser)
    return cudaErrorInitializationError;
  if (const cudaError_t Error = api::checkVisibleDevices())
    return Error;
  IsInitialized = IsInitialized || Flags == 0;
  return api::require(Flags == 0);
}

bool isInitialized() {
  return !IsForkOfUser && (IsInitialized || std::ranges::any_of(api::DeviceUsesRuntime,
                                                                [](bool Uses) { return Uses; }));
}

CUcontext primaryContext(int Device) {
  const std::lock_guard Guard(state().Lock);
  CUcontext &Handle = state().Primaries[Device];
  if (!Handle)
    Handle = state().Contexts.add(std::make_shared<Context>(Context{Device, /*IsPrimary=*/true}));
  return Handle;
}

// The runtime API makes a primary context current when it needs one, or is told to change device.
CUcontext currentContext() {
  if (stack().empty() && api::ThreadUsesRuntime)
    stack().push_back(primaryContext(device::current()));
  if (stack().empty())
    return nullptr;
  CUcontext &Top = stack().back();
  if (const auto Own = state().Contexts.find(Top); Own && Own->Device != device::current())
    Top = primaryContext(device::current());
  return Top;
}

cudaError_t checkContext() {
  const CUcontext Current = currentContext();
  if (!Current)
    return cudaErrorDeviceUninitialized;
  return state().Contexts.find(Current) ? cudaSuccess : cudaErrorContextIsDestroyed;
}

std::optional<int> deviceOf(CUcontext Handle) {
  const std::shared_ptr<Context> Found = state().Contexts.find(Handle);
  return Found ? std::optional(Found->Device) : std::nullopt;
}

CUcontext contextOn(int Device) {
  const CUcontext Current = currentContext();
  return deviceOf(Current) == Device ? Current : primaryContext(Device);
}

void noteAllocation(const void *Pointer, bool IsLive) {
  withContext(currentContext(), [&](Context &Own) {
    if (IsLive && !Own.IsPrimary)
      Own.Allocations.insert(Pointer);
    else
      Own.Allocations.erase(Pointer);
    return cudaSuccess;
  });
}

// Primary contexts.

cudaError_t retainPrimary(CUcontext *Handle, int Device) {
  return withPrimary(Device, [&](Context &Own) {
    Own.Users += Handle ? 1 : 0;
    return give(Handle, primaryContext(Device));
  });
}

cudaError_t releasePrimary(int Device) {
  return withPrimary(Device, [&](Context &Own) {
    if (Own.Users == 0)
      return cudaErrorDeviceUninitialized;
    --Own.Users;
    return isActive(Own) || state().CreatedCounts[Device] != 0 ? cudaSuccess : resetDevice(Device);
  });
}

cudaError_t resetPrimary(int Device) {
  return withPrimary(Device, [&](const Context &) { return resetDevice(Device); });
}

cudaError_t setPrimaryFlags(int Device, unsigned Flags) {
  return withPrimary(Device, [&](Context &Own) {
    return areValidFlags(Flags) ? give(&Own.Flags, Flags) : cudaErrorInvalidValue;
  });
}

cudaError_t getPrimaryState(int Device, unsigned *Flags, int *IsActive) {
  return withPrimary(Device, [&](const Context &Own) {
    return Flags ? (*Flags = Own.Flags, give(IsActive, isActive(Own))) : cudaErrorInvalidValue;
  });
}

// Contexts that the program creates.

cudaError_t createPlainContext(CUcontext *Handle, unsigned Flags, int Device) {
  if (!Handle || !areValidFlags(Flags))
    return cudaErrorInvalidValue;
  if (!device::exists(Device))
    return cudaErrorInvalidDevice;
  const std::lock_guard Guard(state().Lock);
  ++state().CreatedCounts[Device];
  *Handle = state().Contexts.add(std::make_shared<Context>(Context{Device, false, Flags, 1}));
  return pushContext(*Handle);
}

cudaError_t createContextWithAffinity(CUcontext *Handle, CUexecAffinityParam * /*Affinities*/,
                                      int Count, unsigned Flags, int Device) {
  return Count != 0 ? cudaErrorUnsupportedExecAffinity : createPlainContext(Handle, Flags, Device);
}

cudaError_t createContext(CUcontext *Handle, CUctxCreateParams *Params, unsigned Flags,
                          int Device) {
  if (Params && Params->cigParams)
    return api::unsupported("a context inside a graphics API");
  return createContextWithAffinity(Handle, nullptr, Params ? Params->numExecAffinityParams : 0,
                                   Flags, Device);
}

cudaError_t destroyContext(CUcontext Handle) {
  const std::shared_ptr<Context> Old = state().Contexts.find(Handle);
  if (!Old || Old->IsPrimary || !state().Contexts.remove(Handle))
    return Handle ? cudaErrorDeviceUninitialized : cudaErrorInvalidValue;
  {
    const device::Scope There(Old->Device);
    stream::Scheduler::get().waitForAll();
    stream::Scheduler::get().clearFault();
    api::libraries().removeIf([&](const module::Library &Each) { return Each.Context == Handle; });
    const std::lock_guard Guard(state().Lock);
    --state().CreatedCounts[Old->Device];
    for (const void *Each : Old->Allocations)
      if (const auto Known = memory::findAllocation(memory::addressOf(Each)))
        memory::release(memory::addressOf(Each), Known->From);
  }
  const bool IsCurrent = !stack().empty() && stack().back() == Handle;
  return IsCurrent ? popContext(nullptr) : cudaSuccess;
}

cudaError_t attachContext(CUcontext *Handle, unsigned Flags) {
  return withContext(currentContext(), [&](Context &Own) {
    if (!Handle || Flags != 0)
      return cudaErrorInvalidValue;
    ++Own.Users;
    return give(Handle, currentContext());
  });
}

cudaError_t detachContext(CUcontext Handle) {
  bool IsLast = false;
  const cudaError_t Error = withContext(Handle, [&](Context &Own) {
    Own.Users -= Own.Users != 0 ? 1 : 0;
    return give(&IsLast, Own.Users == 0 && !Own.IsPrimary);
  });
  return IsLast ? destroyContext(Handle) : Error;
}

// The calling thread's stack.

cudaError_t pushContext(CUcontext Handle) {
  if (!deviceOf(Handle))
    return Handle ? cudaErrorDeviceUninitialized : cudaErrorInvalidValue;
  currentContext();
  stack().push_back(Handle);
  return followStack();
}

cudaError_t popContext(CUcontext *Handle) {
  const CUcontext Top = currentContext();
  if (!Top)
    return cudaErrorDeviceUninitialized;
  give(Handle, Top);
  stack().pop_back();
  return followStack();
}

cudaError_t setCurrentContext(CUcontext Handle) {
  if (Handle && !deviceOf(Handle))
    return cudaErrorDeviceUninitialized;
  popContext(nullptr);
  return Handle ? pushContext(Handle) : cudaSuccess;
}

cudaError_t getCurrentContext(CUcontext *Handle) { return give(Handle, currentContext()); }

// What a context has.

// Clients that are older than these two forms find them by name, and pass them no context.

cudaError_t getDeviceOfContext(int *Device, CUcontext Handle) {
  const std::optional<int> Own = deviceOf(deviceOf(Handle) ? Handle : currentContext());
  return Own ? give(Device, *Own) : cudaErrorDeviceUninitialized;
}

cudaError_t synchronizeContext(CUcontext Handle) {
  int Device = 0;
  if (const cudaError_t Error = getDeviceOfContext(&Device, Handle))
    return Error;
  const device::Scope There(Device);
  return cudaDeviceSynchronize();
}

cudaError_t getContextFlags(unsigned *Flags) {
  return withContext(currentContext(), [&](const Context &Own) { return give(Flags, Own.Flags); });
}

cudaError_t setContextFlags(unsigned Flags) {
  return withContext(currentContext(), [&](Context &Own) {
    return areValidFlags(Flags) ? give(&Own.Flags, Flags) : cudaErrorInvalidValue;
  });
}

cudaError_t getContextId(CUcontext Handle, unsigned long long *Id) {
  return withContext(Handle ? Handle : currentContext(),
                     [&](const Context &Own) { return give(Id, Own.Id); });
}

cudaError_t getApiVersion(CUcontext Handle, unsigned *Version) {
  // Contexts have not changed since CUDA 3.2.
  return withContext(Handle ? Handle : currentContext(),
                     [&](const Context &) { return give(Version, 3020); });
}

cudaError_t enablePeerAccess(CUcontext Peer, unsigned Flags) {
  const std::optional<int> Device = deviceOf(Peer);
  return Device ? cudaDeviceEnablePeerAccess(*Device, Flags) : cudaErrorDeviceUninitialized;
}

cudaError_t disablePeerAccess(CUcontext Peer) {
  const std::optional<int> Device = deviceOf(Peer);
  return Device ? cudaDeviceDisablePeerAccess(*Device) : cudaErrorDeviceUninitialized;
}

cudaError_t contextOfStream(cudaStream_t Stream, CUcontext *Handle) {
  int Device = 0;
  const cudaError_t Error = api::callOnStream(
      Stream, [&](const stream::StreamRef &Target) { return api::give(&Device, Target->Device); });
  return Error != cudaSuccess ? Error : give(Handle, contextOn(Device));
}

cudaError_t contextsOfStream(cudaStream_t Stream, CUcontext *Handle, CUgreenCtx *Green) {
  give(Green, nullptr);
  return contextOfStream(Stream, Handle);
}

} // namespace waste::driver
