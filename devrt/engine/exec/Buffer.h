#pragma once

#include <cstdlib>
#include <cstring>
#include <memory>

namespace waste::exec {

/// Page-aligned memory that only grows. It is zeroed when it does.
class Buffer {
public:
  static constexpr size_t Alignment = 4096;
  static size_t rounded(size_t Size) { return (Size + Alignment - 1) / Alignment * Alignment; }

  /// Null if there is no room.
  char *reserve(size_t Wanted) {
    if (Wanted > Size) {
      Memory.reset(static_cast<char *>(std::aligned_alloc(Alignment, rounded(Wanted))));
      Size = Memory ? rounded(Wanted) : 0;
      if (Memory)
        std::memset(Memory.get(), 0, Size);
    }
    return Memory.get();
  }

private:
  std::unique_ptr<char, decltype(&std::free)> Memory{nullptr, std::free};
  size_t Size = 0;
};

} // namespace waste::exec
