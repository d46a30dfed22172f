// Memory that has no address of its own, and that any process of the same user can map.
#pragma once

#include "devrt/base/platform/Process.h"

#include <cstddef>
#include <optional>
#include <utility>

namespace waste::platform {

/// Owns a descriptor, which programs that this one starts do not inherit. Mappings outlive it.
class SharedMemory {
public:
  /// Where another process finds it, while this one keeps it open.
  struct Address {
    ProcessId Process;
    int32_t Descriptor;
    uint64_t Identity; ///< Tells it from a file that has since taken its descriptor.
  };

  /// Zeros, which take no memory until they are touched. The name is for whoever lists mappings.
  static std::optional<SharedMemory> create(const char *Name, uint64_t Size);
  static std::optional<SharedMemory> open(const Address &Where);
  /// From a descriptor that stays the program's.
  static std::optional<SharedMemory> fromProgram(int Descriptor);

  SharedMemory(SharedMemory &&Other) noexcept
      : Descriptor(std::exchange(Other.Descriptor, -1)), Identity(Other.Identity) {}
  ~SharedMemory();

  Address address() const { return {processId(), Descriptor, Identity}; }
  /// A descriptor for the program to close or pass on, or -1.
  int giveToProgram() const;

  uint64_t size() const;
  bool resize(uint64_t Size) const;

  /// For reading and writing, or null. Given At, it replaces what is there; see unmapPages.
  char *map(uint64_t Offset, size_t Size, void *At = nullptr) const;
  bool read(uint64_t Offset, void *Into, size_t Size) const;
  bool write(uint64_t Offset, const void *From, size_t Size) const;
  /// Makes a range zeros, and gives its whole pages back.
  void discard(uint64_t Offset, uint64_t Size) const;

private:
  explicit SharedMemory(int Descriptor) : Descriptor(Descriptor) {}
  static std::optional<SharedMemory> adopt(int Descriptor);

  int Descriptor;
  uint64_t Identity = 0;
};

} // namespace waste::platform
