#include "devrt/memory/Hints.h"

#include "devrt/base/cpu/Cpu.h"

#include <algorithm>
#include <optional>

namespace waste::memory {

void PageHints::change(uint64_t Offset, uint64_t Size, const std::function<void(Hints &)> &Edit) {
  using cpu::PageSize;
  const uint64_t End = (Offset + Size - 1) / PageSize + 1;
  const std::lock_guard Guard(Lock);
  Pages.resize(std::max<size_t>(Pages.size(), End));
  for (uint64_t Page = Offset / PageSize; Page < End; ++Page)
    Edit(Pages[Page]);
}

Hints PageHints::common(uint64_t Offset, uint64_t Size) {
  std::optional<Hints> All;
  change(Offset, Size, [&](const Hints &Page) {
    if (!All)
      All = Page;
    All->AccessedBy &= Page.AccessedBy;
    All->IsReadMostly &= Page.IsReadMostly;
    if (All->Preferred != Page.Preferred)
      All->Preferred = Hints::Nowhere;
    if (All->LastPrefetch != Page.LastPrefetch)
      All->LastPrefetch = Hints::Nowhere;
  });
  return *All;
}

} // namespace waste::memory
