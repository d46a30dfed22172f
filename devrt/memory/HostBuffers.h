// Checks of a copy's operands that a GPU does not make.
#pragma once

#include "devrt/base/platform/Frames.h"
#include "devrt/base/report/CallSite.h"

#include <cstdint>
#include <string>

namespace waste::memory {

/// Reports a copy that leaves its heap block, its static variable or its mapped pages, and returns
/// how many of the bytes are safe to copy. Verb is "reads" or "writes".
uint64_t checkHostBuffer(uint64_t Address, uint64_t Size, const std::string &Verb);

/// Pageable memory that a graph's copy will use later, if it is a local variable or a listed block
/// of the heap.
class BorrowedBuffer {
public:
  BorrowedBuffer() = default;
  explicit BorrowedBuffer(uint64_t Address);

  /// False, with a report, if it is known to be gone. Verb is "reads" or "writes".
  bool checkLive(const char *Verb) const;

private:
  uint64_t Address = 0, Serial = 0;
  std::optional<platform::Frame> Holder;
  report::CallSite Borrower;
};

/// False, with a report, if --standard-ptr refuses this address in an allocation.
bool checkStandardPointer(uint64_t Address);

} // namespace waste::memory
