// A range of memory that the runtime knows about.
#pragma once

#include "devrt/base/report/CallSite.h"
#include "devrt/memory/DeviceView.h"

#include <memory>
#include <string>

namespace waste::memory {

class PageHints;

enum class Origin : uint8_t {
  Device,          ///< cudaMalloc.
  Pool,            ///< cudaMallocAsync, or a graph.
  Imported,        ///< cudaIpcOpenMemHandle.
  Mapped,          ///< cuMemMap.
  Array,           ///< cudaMallocArray.
  Descriptor,      ///< A texture or surface object.
  Variable,        ///< __device__, __constant__ or a literal.
  Heap,            ///< malloc in a kernel.
  Pinned,          ///< cudaMallocHost.
  Registered,      ///< cudaHostRegister.
  Managed,         ///< cudaMallocManaged.
  ManagedVariable, ///< __managed__.
  Shadow,          ///< What host code gets when it names a Variable. Kernels cannot use it.
};

struct Allocation {
  Region Range{};
  Origin From = Origin::Device;
  bool IsFreed = false;
  unsigned Flags = 0; ///< Of pinned and registered memory.
  std::string Name{}; ///< Of a variable.
  /// Null for what outlives contexts. It may be followed only while the allocation is live.
  Owner *OwnedBy = nullptr;
  int Device = 0; ///< The owner's, if there is one.
  report::CallSite AllocatedAt{}, FreedAt{};
  std::shared_ptr<PageHints> Advice{}; ///< Of managed memory.
  bool IsView = false;                 ///< Of part of another allocation's real memory.

  bool isDeviceOnly() const {
    return From == Origin::Device || From == Origin::Pool || From == Origin::Array ||
           From == Origin::Descriptor || From == Origin::Imported || From == Origin::Variable ||
           From == Origin::Heap || From == Origin::Mapped;
  }
  bool isPageLocked() const { return From == Origin::Pinned || From == Origin::Registered; }
  bool isManaged() const { return From == Origin::Managed || From == Origin::ManagedVariable; }
  bool isVariable() const {
    return From == Origin::Variable || From == Origin::ManagedVariable || From == Origin::Shadow;
  }
  /// Whether the memory is someone else's, and not ours to give back.
  bool isBorrowed() const {
    return IsView || From == Origin::Imported || From == Origin::Mapped ||
           From == Origin::Registered || From == Origin::ManagedVariable || From == Origin::Shadow;
  }
};

inline bool contains(const Region &Range, uint64_t Address, uint64_t Size = 1) {
  const uint64_t Offset = Address - Range.Begin;
  return Offset < Range.Size && Size <= Range.Size - Offset;
}

/// How far Address is from the nearer end of Range; 0 inside it.
inline uint64_t distance(const Region &Range, uint64_t Address) {
  if (Address < Range.Begin)
    return Range.Begin - Address;
  return contains(Range, Address) ? 0 : Address - Range.Begin - Range.Size + 1;
}

constexpr uint64_t roundUp(uint64_t Value, uint64_t Step) {
  return (Value + Step - 1) / Step * Step;
}

inline uint64_t addressOf(const void *Pointer) { return reinterpret_cast<uint64_t>(Pointer); }
inline void *pointerTo(uint64_t Address) { return reinterpret_cast<void *>(Address); }

} // namespace waste::memory
