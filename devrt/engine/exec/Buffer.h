#pragma once

#include "devrt/base/platform/Pages.h"

#include <memory>

namespace waste::exec {

/// Page-aligned memory that only grows. It is zeroed when it does, and takes room only where used.
class Buffer {
public:
  static constexpr size_t Alignment = 4096;
  static size_t rounded(size_t Size) { return (Size + Alignment - 1) / Alignment * Alignment; }

  /// Null if there is no room.
  char *reserve(size_t Wanted) {
    if (!Memory || Wanted > Memory.get_deleter().Size)
      Memory = {platform::mapStacks(rounded(Wanted)), {rounded(Wanted)}};
    return Memory.get();
  }

private:
  struct Unmapper {
    size_t Size;
    void operator()(char *Begin) const { platform::unmapPages(Begin, Size); }
  };
  std::unique_ptr<char, Unmapper> Memory{nullptr, {0}};
};

} // namespace waste::exec
