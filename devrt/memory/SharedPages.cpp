#include "devrt/memory/SharedPages.h"

#include <initializer_list>
#include <sys/mman.h>
#include <unistd.h>

namespace waste::memory {

constexpr int ReadWrite = PROT_READ | PROT_WRITE;

TwoViews mapTwice(size_t Size) {
  const int File = memfd_create("wastecc-pinned", MFD_CLOEXEC);
  if (File < 0)
    return {};
  auto Map = [&] { return mmap(nullptr, Size, ReadWrite, MAP_SHARED, File, 0); };
  void *ForHost = ftruncate(File, static_cast<off_t>(Size)) == 0 ? Map() : MAP_FAILED;
  void *ForDevice = ForHost != MAP_FAILED ? Map() : MAP_FAILED;
  close(File);
  if (ForDevice != MAP_FAILED)
    return {static_cast<char *>(ForHost), static_cast<char *>(ForDevice)};
  if (ForHost != MAP_FAILED)
    munmap(ForHost, Size);
  return {};
}

void retire(TwoViews Views, size_t Size) {
  for (char *View : {Views.ForHost, Views.ForDevice})
    if (mmap(View, Size, ReadWrite, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1,
             0) == MAP_FAILED)
      madvise(View, Size, MADV_REMOVE);
}

} // namespace waste::memory
