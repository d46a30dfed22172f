// The bytes on both sides of an allocation that show whether it was overrun.
#pragma once

#include "devrt/memory/Allocation.h"

namespace waste::memory {

/// On each side.
uint64_t paddingOf(const Allocation &Block);
/// Large pinned and managed memory does, as with a GPU, so that it suits O_DIRECT and madvise.
bool startsOnPage(const Allocation &Block);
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

} // namespace waste::memory
