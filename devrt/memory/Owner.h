// What allocations belong to, and end with.
#pragma once

#include <cstdint>
#include <unordered_set>

namespace waste::memory {

/// Memory.cpp uses Live, and DeviceHeap the heap's members, each under its lock.
struct Owner {
  static constexpr uint64_t DefaultHeapLimit = uint64_t{8} << 20;

  explicit Owner(int Device) : Device(Device) {}
  Owner(const Owner &) = delete;
  Owner &operator=(const Owner &) = delete;

  const int Device;
  std::unordered_set<uint64_t> Live; ///< Where each of its allocations begins, but for the heap's.
  uint64_t HeapUsed = 0, HeapLimit = DefaultHeapLimit;
};

} // namespace waste::memory
