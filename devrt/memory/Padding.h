// The bytes on both sides of an allocation that show whether it was overrun.
#pragma once

#include "devrt/memory/Allocation.h"

#include <unordered_map>

namespace waste::memory {

/// On each side.
uint64_t paddingOf(const Allocation &Block);
/// Large pinned and managed memory does, as with a GPU, so that it suits O_DIRECT and madvise.
bool startsOnPage(const Allocation &Block);
/// Of its real memory, and of the room that it takes there.
uint64_t alignmentOf(const Allocation &Block);
/// The real memory before Range.Memory, of which the padding is the end.
uint64_t leadOf(const Allocation &Block);

void paintPadding(const Allocation &Block);

struct Damage {
  Allocation Block;
  uint64_t Address; ///< Of the changed byte that is nearest to the allocation.
  uint64_t Bytes;
};

/// Paints the padding again, if it has changed.
std::optional<Damage> repairPadding(const Allocation &Block);

/// The finding is at the line of the call that noticed it.
void reportDamage(const Damage &Found);

/// The allocations whose padding can be written unseen. Each synchronization looks at some, so they
/// lie side by side. Not thread-safe.
class ExposedPadding {
public:
  void add(const Region &Range);
  /// Begin need not be that of one of them.
  void remove(uint64_t Begin);
  /// Looks at up to Most, from where the last call stopped. Returns where the damaged ones begin.
  std::vector<uint64_t> findDamaged(size_t Most);

private:
  std::vector<Region> Ranges;
  std::unordered_map<uint64_t, size_t> Places;
  size_t Next = 0;
};

} // namespace waste::memory
