#include "devrt/exec/Stacks.h"

#include <algorithm>
#include <cstdint>
#include <sys/mman.h>

namespace waste::exec {
namespace {

constexpr size_t PageSize = 4096, GuardSize = 4 * PageSize;

/// Stacks that all began at a page boundary would fight over the same cache sets.
constexpr size_t Stagger = size_t{9} * 64;

} // namespace

size_t Stacks::stride() const { return GuardSize + Size + PageSize; }

bool Stacks::reserve(size_t WantedCount, size_t WantedSize) {
  if (WantedCount <= Count && WantedSize <= Size)
    return true;
  release();
  Size = (WantedSize + PageSize - 1) / PageSize * PageSize;
  void *Mapped = mmap(nullptr, WantedCount * stride(), PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (Mapped == MAP_FAILED)
    return false;
  Begin = static_cast<char *>(Mapped);
  Count = WantedCount;
  for (size_t I = 0; I < Count; ++I)
    if (mprotect(Begin + I * stride() + GuardSize, stride() - GuardSize, PROT_READ | PROT_WRITE)) {
      release();
      return false;
    }
  return true;
}

void Stacks::release() {
  if (Begin)
    munmap(Begin, Count * stride());
  Begin = nullptr;
  Count = 0;
}

char *Stacks::top(size_t Index) const {
  return Begin + (Index + 1) * stride() - Index * Stagger % PageSize;
}

bool Stacks::isGuard(const void *Address) const {
  size_t Offset = reinterpret_cast<uintptr_t>(Address) - reinterpret_cast<uintptr_t>(Begin);
  return Offset < Count * stride() && Offset % stride() < GuardSize;
}

} // namespace waste::exec
