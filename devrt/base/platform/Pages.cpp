#include "devrt/base/platform/Pages.h"

#include <sys/mman.h>
#include <unistd.h>

namespace waste::platform {

static char *mapFresh(void *Begin, size_t Size, Sharing How, int Flags) {
  Flags |= MAP_ANONYMOUS | MAP_NORESERVE | (How == Sharing::Shared ? MAP_SHARED : MAP_PRIVATE);
  void *Pages = mmap(Begin, Size, PROT_READ | PROT_WRITE, Flags, -1, 0);
  return Pages == MAP_FAILED ? nullptr : static_cast<char *>(Pages);
}

size_t systemPageSize() { return getpagesize(); }

char *mapPages(size_t Size, Sharing How) { return mapFresh(nullptr, Size, How, 0); }

char *mapStacks(size_t Size) {
  char *Pages = mapFresh(nullptr, Size, Sharing::Private, MAP_STACK);
  if (Pages)
    madvise(Pages, Size, MADV_NOHUGEPAGE);
  return Pages;
}

bool replacePages(void *Begin, size_t Size, Sharing How) {
  return mapFresh(Begin, Size, How, MAP_FIXED) != nullptr;
}

// An old size of 0 asks for a second mapping of the same pages.
bool aliasPages(void *Begin, size_t Size, void *Alias) {
  return mremap(Begin, 0, Size, MREMAP_MAYMOVE | MREMAP_FIXED, Alias) != MAP_FAILED;
}

void unmapPages(void *Begin, size_t Size) { munmap(Begin, Size); }

bool discardPages(void *Begin, size_t Size, Sharing How) {
  return madvise(Begin, Size, How == Sharing::Shared ? MADV_REMOVE : MADV_DONTNEED) == 0;
}

bool protectPages(void *Begin, size_t Size, Protection Wanted) {
  constexpr int Flags[] = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
  return mprotect(Begin, Size, Flags[static_cast<int>(Wanted)]) == 0;
}

void preferHugePages(void *Begin, size_t Size) { madvise(Begin, Size, MADV_HUGEPAGE); }

bool isMapped(uint64_t Address, size_t Size) {
  const uint64_t InPage = Address % systemPageSize();
  return msync(reinterpret_cast<void *>(Address - InPage), InPage + Size, MS_ASYNC) == 0;
}

} // namespace waste::platform
