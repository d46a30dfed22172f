// Where the program has used the runtime API, which to the driver API means a primary context.
#pragma once

#include "devrt/base/options/Devices.h"

#include <array>
#include <atomic>

namespace waste::api {

inline thread_local bool IsInDriverCall = false;
inline thread_local bool ThreadUsesRuntime = false;
inline thread_local bool ThreadHasCreatedContext = false; ///< As its current one.
inline std::array<std::atomic<bool>, MostDevices> DeviceUsesRuntime{};

inline void noteRuntimeUse() {
  if (IsInDriverCall)
    return;
  ThreadUsesRuntime = true;
  if (std::atomic<bool> &Flag = DeviceUsesRuntime[device::current()];
      !Flag && !ThreadHasCreatedContext)
    Flag = true;
}

} // namespace waste::api
