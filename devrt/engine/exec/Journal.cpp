#include "devrt/engine/exec/Journal.h"

#include "devrt/memory/Interprocess.h"
#include "devrt/memory/Memory.h"

#include <algorithm>
#include <cstring>

namespace waste::exec {

bool Journal::isSharedWithOthers(uint64_t Address) {
  using enum memory::Origin;
  if (Address - KnownBegin < KnownSize)
    return KnownIsShared;
  const std::optional<memory::Allocation> Found = memory::findAllocation(Address);
  if (!Found)
    return true;
  KnownBegin = Found->Range.Begin;
  KnownSize = Found->Range.Size;
  const bool IsOwn =
      Found->From == Variable || Found->From == Heap || Found->From == Array ||
      ((Found->From == Device || Found->From == Pool) && !memory::hasExportedMemory());
  return KnownIsShared = !IsOwn;
}

void Journal::noteWrite(uint64_t Address, char *Memory, uint8_t Size, bool Publishes) {
  if (IsSpoilt)
    return;
  HasPublished |= Publishes;
  if (isSharedWithOthers(Address)) {
    if (Publishes)
      return spoil();
    WroteSharedWithOthers = true;
  }
  Entries.push_back({Memory, 0, Size});
  std::memcpy(&Entries.back().Old, Memory, Size);
}

void Journal::notePublishing() {
  HasPublished = true;
  if (WroteSharedWithOthers)
    spoil();
}

void Journal::spoil() {
  IsSpoilt = true;
  Entries.clear();
}

bool Journal::isFull() const {
  constexpr size_t MaxBytes = size_t{40} << 20;
  return Entries.size() * sizeof(Entry) >= MaxBytes;
}

bool Journal::undo(const Launch &Work) {
  auto Restore = [&] {
    std::for_each(Entries.rbegin(), Entries.rend(),
                  [](const Entry &Each) { std::memcpy(Each.Memory, &Each.Old, Each.Size); });
  };
  if (!HasPublished || Entries.empty())
    Restore();
  else if (!Work.IfAlone || !Work.IfAlone(Restore))
    spoil();
  return !IsSpoilt;
}

void Journal::clear() {
  Entries.clear();
  IsSpoilt = HasPublished = WroteSharedWithOthers = false;
  KnownSize = 0;
}

} // namespace waste::exec
