// A device, which owns its contexts and its fault.
#pragma once

#include "devrt/core/device/Context.h"

#include <cassert>
#include <mutex>
#include <unordered_map>

namespace waste::device {

/// Safe from many threads.
class Device {
public:
  /// Ordinal is less than count(). This does not read CUDA_VISIBLE_DEVICES.
  static Device &at(int Ordinal) {
    static const std::vector<Device *> &All = *makeAll();
    assert(static_cast<size_t>(Ordinal) < All.size());
    return *All[Ordinal];
  }
  /// A primary context, or one that is not destroyed. Null for any other handle.
  static ContextRef findContext(uintptr_t Handle);

  /// It is active, and has one user.
  ContextRef createContext(unsigned Flags);
  /// Adds a user, and makes a primary context active.
  void retain(Context &Own);
  /// The runtime API is one user of the primary context, however often it asks.
  void retainForRuntime() {
    if (!IsHeldByRuntime)
      addRuntimeAsUser();
  }
  /// Takes a user away, and returns how many are left; -1 if there was none.
  int release(Context &Own);
  /// Makes a context inactive, and frees its memory. True if no context is active now. The
  /// program's own users of a primary context stay its users.
  bool end(Context &Own);

  Context Primary;
  /// As on a GPU, a kernel's fault stops the work of all the contexts. The scheduler sets it.
  std::atomic<cudaError_t> Fault = cudaSuccess;

private:
  explicit Device(int Ordinal) : Primary(Ordinal, /*IsPrimary=*/true) {}
  static std::vector<Device *> *makeAll();
  void addRuntimeAsUser();

  std::mutex Lock;
  std::unordered_map<uintptr_t, ContextRef> Created;
  std::atomic<bool> IsHeldByRuntime = false;
};

} // namespace waste::device
