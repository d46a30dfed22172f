// The real memory behind allocations.
//
// Sizes are rounded up to a class, four to each power of two, and each class has a free list. Small
// blocks are cut from shared chunks; a large one has its own mapping, whose pages go back to the
// system when it is freed. Nothing is ever unmapped, so a kernel that races with a free cannot
// crash.
#pragma once

#include <cstddef>
#include <unordered_map>
#include <vector>

namespace waste::memory {

/// Not thread-safe.
class Backing {
public:
  static constexpr size_t Alignment = 256;

  /// Zeroed memory, or null. It is aligned to 16 bytes, and to Alignment if Size is a multiple of
  /// it.
  char *obtain(size_t Size);
  void giveBack(char *Block, size_t Size);

private:
  char *cutSmall(size_t ClassSize);
  char *mapLarge(size_t ClassSize);

  std::unordered_map<size_t, std::vector<char *>> FreeBlocks;
  char *Chunk = nullptr;
  size_t ChunkUsed = 0;
  size_t LargeCount = 0;
};

} // namespace waste::memory
