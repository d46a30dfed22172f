#include "devrt/memory/Backing.h"

#include "devrt/cpu/Cpu.h"
#include "devrt/memory/Allocation.h"
#include "devrt/memory/DebugViews.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <sys/mman.h>
#include <sys/resource.h>

namespace waste::memory {
namespace {

using cpu::PageSize;
constexpr size_t HugePage = size_t{2} << 20;
constexpr size_t LargestSmall = HugePage / 2;
constexpr size_t ChunkSize = 4 * HugePage;

/// Arrays that a kernel walks in step would fight over cache sets, and their loads would wait for
/// unrelated stores, if all began at one offset in a page. So each starts this much further on.
constexpr size_t Skew = PageSize + 5 * Backing::Alignment;
constexpr size_t SkewCount = 16;

size_t classSizeFor(size_t Size) {
  Size = std::max<size_t>(Size, 1);
  return roundUp(Size, std::max<size_t>(16, std::bit_floor(Size) / 4));
}

size_t mappedSizeFor(size_t ClassSize) { return roundUp(ClassSize + SkewCount * Skew, HugePage); }

void explainRefusal(size_t Size) {
  static std::atomic<bool> HasSaid = false;
  if (rlimit Limit{}; getrlimit(RLIMIT_AS, &Limit) == 0 && Limit.rlim_cur != RLIM_INFINITY &&
                      !HasSaid.exchange(true))
    report::printError("device memory needs " + std::to_string(Size >> 20) +
                       " MiB more of the process's address space, which 'ulimit -v' keeps to " +
                       std::to_string(Limit.rlim_cur >> 20) + " MiB");
}

char *mapHugePages(size_t Size) {
  void *Mapping = mmap(nullptr, Size + HugePage, PROT_READ | PROT_WRITE, backingMapFlags(), -1, 0);
  if (Mapping == MAP_FAILED) {
    explainRefusal(Size);
    return nullptr;
  }
  void *Aligned = pointerTo(roundUp(addressOf(Mapping), HugePage));
  madvise(Aligned, Size, MADV_HUGEPAGE);
  return static_cast<char *>(Aligned);
}

/// MADV_DONTNEED would not clear pages that have been exported to other processes.
void renew(char *Pages, size_t Size) {
  const void *Fresh =
      mmap(Pages, Size, PROT_READ | PROT_WRITE, backingMapFlags() | MAP_FIXED, -1, 0);
  madvise(Pages, Size, Fresh == MAP_FAILED ? MADV_DONTNEED : MADV_HUGEPAGE);
}

} // namespace

char *Backing::obtain(size_t Size) {
  const size_t ClassSize = classSizeFor(Size);
  std::vector<char *> &Free = FreeBlocks[ClassSize];
  if (Free.empty())
    return ClassSize <= LargestSmall ? cutSmall(ClassSize) : mapLarge(ClassSize);
  char *Block = Free.back();
  Free.pop_back();
  if (ClassSize <= LargestSmall)
    std::memset(Block, 0, Size);
  return Block;
}

void Backing::giveBack(char *Block, size_t Size) {
  const size_t ClassSize = classSizeFor(Size);
  if (ClassSize > LargestSmall)
    renew(Block - addressOf(Block) % HugePage, mappedSizeFor(ClassSize));
  FreeBlocks[ClassSize].push_back(Block);
}

char *Backing::cutSmall(size_t ClassSize) {
  size_t Offset = ClassSize % Alignment == 0 ? roundUp(ChunkUsed, Alignment) : ChunkUsed;
  if (ClassSize >= PageSize)
    Offset += Skew % PageSize;
  if (!Chunk || Offset + ClassSize > ChunkSize) {
    Chunk = mapHugePages(ChunkSize);
    Offset = 0;
  }
  ChunkUsed = Offset + ClassSize;
  return Chunk ? Chunk + Offset : nullptr;
}

char *Backing::mapLarge(size_t ClassSize) {
  char *Mapping = mapHugePages(mappedSizeFor(ClassSize));
  return Mapping ? Mapping + LargeCount++ % SkewCount * Skew : nullptr;
}

} // namespace waste::memory
