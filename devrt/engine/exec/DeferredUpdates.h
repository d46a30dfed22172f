// The atomic updates that a block runner has yet to make, in a kernel that neither uses their
// results nor has a fence. Those to one address are joined, so workers seldom trade its cache line.
//
// A thread must still see its own update if it reads the address plainly. Every such access begins
// with a look-up of its allocation, which ends all deferring there.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include <array>
#include <span>
#include <vector>

namespace waste::exec {

class DeferredUpdates {
public:
  void startLaunch() { ExcludedCount = 0; }

  /// An operand of 4 bytes has its sign extended.
  void add(char *Real, uint64_t Operand, abi::Update Operation, uint32_t Size);
  void flush();

  /// From now on, updates of this memory are made at once.
  void exclude(std::span<const char> Memory) {
    if (ExcludedCount <= Excluded.size())
      addExcluded(Memory);
  }

private:
  struct Pending {
    char *Real = nullptr;
    uint64_t Operand = 0;
    abi::Update Operation{};
    uint32_t Size = 0;

    void make() const;
  };

  void addExcluded(std::span<const char> Memory);
  bool isExcluded(const char *Real) const;

  std::vector<Pending> Table; ///< By address. Empty until it is needed.
  std::vector<uint32_t> Used;
  std::array<std::span<const char>, 16> Excluded;
  size_t ExcludedCount = 0; ///< One more than fit means all memory.
};

} // namespace waste::exec
