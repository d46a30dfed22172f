#include "devrt/memory/DebugViews.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/options/Options.h"
#include "devrt/memory/Allocation.h"
#include "devrt/memory/Backing.h"

#include <set>
#include <sys/mman.h>

namespace waste::memory {
namespace {

using cpu::PageSize;
/// Linux allows a process 65,530 mappings, and fibers' stacks need many of them.
constexpr size_t MostViews = 8192;

std::set<uint64_t> &views() {
  static auto &Begins = *new std::set<uint64_t>;
  return Begins;
}

void *viewOf(const Region &Range) { return pointerTo(Range.Begin - Range.Begin % PageSize); }
size_t lengthOf(const Region &Range) {
  return roundUp(Range.Begin % PageSize + Range.Size, PageSize);
}

} // namespace

int backingMapFlags() {
  return MAP_ANONYMOUS | MAP_NORESERVE | (runOptions().IsDebugged ? MAP_SHARED : MAP_PRIVATE);
}

uint64_t addressAlignment() { return runOptions().IsDebugged ? PageSize : Backing::Alignment; }

void showToDebugger(const Region &Range) {
  if (!runOptions().IsDebugged || views().size() == MostViews)
    return;
  // An old size of 0 asks for a second mapping of the same pages.
  if (mremap(Range.Memory - Range.Begin % PageSize, 0, lengthOf(Range),
             MREMAP_MAYMOVE | MREMAP_FIXED, viewOf(Range)) == MAP_FAILED)
    return;
  mprotect(viewOf(Range), lengthOf(Range), PROT_NONE);
  views().insert(Range.Begin);
}

void hideFromDebugger(const Region &Range) {
  if (views().erase(Range.Begin))
    munmap(viewOf(Range), lengthOf(Range));
}

} // namespace waste::memory
