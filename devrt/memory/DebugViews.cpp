#include "devrt/memory/DebugViews.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/options/Options.h"
#include "devrt/memory/Allocation.h"
#include "devrt/memory/Backing.h"

#include <mutex>
#include <set>

namespace waste::memory {
namespace {

using cpu::PageSize;
/// Linux allows a process 65,530 mappings, and fibers' stacks need many of them.
constexpr size_t MostViews = 8192;

std::mutex ViewsLock;

std::set<uint64_t> &views() {
  static auto &Begins = *new std::set<uint64_t>;
  return Begins;
}

void *viewOf(const Region &Range) { return pointerTo(Range.Begin - Range.Begin % PageSize); }
size_t lengthOf(const Region &Range) {
  return roundUp(Range.Begin % PageSize + Range.Size, PageSize);
}

} // namespace

platform::Sharing backingSharing() {
  return runOptions().IsDebugged ? platform::Sharing::Shared : platform::Sharing::Private;
}

uint64_t addressAlignment() { return runOptions().IsDebugged ? PageSize : Backing::Line; }

void showToDebugger(const Region &Range) {
  if (!runOptions().IsDebugged)
    return;
  const std::lock_guard Guard(ViewsLock);
  if (views().size() == MostViews)
    return;
  if (!platform::aliasPages(Range.Memory - Range.Begin % PageSize, lengthOf(Range), viewOf(Range)))
    return;
  platform::protectPages(viewOf(Range), lengthOf(Range), platform::Protection::None);
  views().insert(Range.Begin);
}

void hideFromDebugger(const Region &Range) {
  if (!runOptions().IsDebugged)
    return;
  const std::lock_guard Guard(ViewsLock);
  if (views().erase(Range.Begin))
    platform::unmapPages(viewOf(Range), lengthOf(Range));
}

} // namespace waste::memory
