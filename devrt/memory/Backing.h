// The real memory behind allocations.
//
// Sizes are rounded up to a class, four to each power of two. A large block has huge pages to
// itself, which go back to the system when it is freed. Small blocks are cut from shared chunks,
// and a freed one moves through three stages:
//
//   Recent   a list for each class, which is all that a program in a steady state uses
//   Dirty    joined with its free neighbours, once a class runs out while others have much to spare
//   Clean    zeroed, with its whole pages returned, once too much lies idle
//
// Freed memory stays mapped, so a kernel that races with a free cannot crash, unless the process
// would otherwise run out of address space.
#pragma once

#include "devrt/memory/Extents.h"

#include <unordered_map>

namespace waste::memory {

/// Not thread-safe.
class Backing {
public:
  static constexpr size_t Alignment = 256, Line = 64;
  static constexpr size_t LargestSmall = size_t{1} << 20;

  /// Peers of them, this one included, divide the memory that may lie idle.
  explicit Backing(unsigned Peers = 1);

  /// Zeroed memory, or null. It is aligned to 16 bytes, and to Line or Alignment if Size is a
  /// multiple of that. Only a large block can be asked to start on a page.
  char *obtain(size_t Size, bool StartsOnPage = false);
  void giveBack(char *Block, size_t Size);

private:
  char *obtainSmall(size_t Size);
  char *takeHugePages(size_t Size);
  void joinRecent();
  void returnIdle();

  const size_t MostIdle;
  std::unordered_map<size_t, std::vector<char *>> Recent;
  Extents Dirty, Clean, HugePages;
  size_t RecentBytes = 0, LiveSmallBytes = 0;
  size_t LargeCount = 0;
};

} // namespace waste::memory
