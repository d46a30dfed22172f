#include "devrt/memory/Backing.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/options/Options.h"
#include "devrt/base/platform/Pages.h"
#include "devrt/base/report/MemoryLimit.h"
#include "devrt/memory/Allocation.h"
#include "devrt/memory/DebugViews.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <utility>

namespace waste::memory {
namespace {

using cpu::PageSize;
using platform::Sharing;
constexpr size_t HugePage = size_t{2} << 20;
constexpr size_t ChunkSize = 4 * HugePage;

/// What other classes may keep to themselves while one needs more memory.
constexpr size_t MostRecent = size_t{4} << 20;
/// Freed small blocks keep their pages up to this, plus half of what is live.
constexpr size_t MostIdleInAll = size_t{48} << 20;

/// Arrays that a kernel walks in step would fight over cache sets, and their loads would wait for
/// unrelated stores, if all began at one offset in a page. So each starts this much further on.
constexpr size_t Skew = PageSize + 5 * Backing::Alignment;
constexpr size_t SkewCount = 16;

size_t classSizeFor(size_t Size) {
  Size = std::max<size_t>(Size, 1);
  return roundUp(Size, std::max<size_t>(16, std::bit_floor(Size) / 4));
}

size_t roomForSmall(size_t ClassSize) {
  return ClassSize < PageSize ? ClassSize : ClassSize + Skew % PageSize;
}

size_t roomForLarge(size_t Size) {
  return roundUp(classSizeFor(Size) + SkewCount * Skew, HugePage);
}

char *mapHugePages(size_t Size) {
  const char *Mapping = platform::mapPages(Size + HugePage, backingSharing());
  if (!Mapping)
    return nullptr;
  void *Aligned = pointerTo(roundUp(addressOf(Mapping), HugePage));
  platform::preferHugePages(Aligned, Size);
  return static_cast<char *>(Aligned);
}

/// Gives whole pages back to the system, after which they read as zeros.
void renew(char *Pages, size_t Size) {
  // A debugger's view of a block needs it to lie in a single mapping.
  if (runOptions().IsDebugged && platform::discardPages(Pages, Size, Sharing::Shared))
    return;
  // Merely discarding them would not clear pages that have been exported to other processes.
  if (platform::replacePages(Pages, Size, backingSharing()))
    platform::preferHugePages(Pages, Size);
  else
    platform::discardPages(Pages, Size, Sharing::Private);
}

/// Zeroes Range, by renewing the pages that lie wholly in the Free memory around it. That reaches
/// to the ends of its huge pages, since one that is renewed in parts comes back as small pages.
void clear(std::span<char> Range, std::span<char> Free) {
  char *End = Range.data() + Range.size();
  const uint64_t First = std::max(addressOf(Range.data()) / HugePage * HugePage,
                                  roundUp(addressOf(Free.data()), PageSize));
  const uint64_t Last = std::min(roundUp(addressOf(End), HugePage),
                                 addressOf(Free.data() + Free.size()) / PageSize * PageSize);
  if (First >= Last) {
    std::ranges::fill(Range, 0);
    return;
  }
  char *Pages = static_cast<char *>(pointerTo(First));
  renew(Pages, Last - First);
  std::fill(Range.data(), std::clamp(Pages, Range.data(), End), 0);
  std::fill(std::clamp(Pages + (Last - First), Range.data(), End), End, 0);
}

} // namespace

Backing::Backing(unsigned Peers) : MostIdle(std::max(MostIdleInAll / Peers, MostRecent)) {}

char *Backing::obtain(size_t Size, bool StartsOnPage) {
  if (Size <= LargestSmall)
    return obtainSmall(Size);
  char *Pages = takeHugePages(roomForLarge(Size));
  return Pages ? Pages + LargeCount++ % SkewCount * (StartsOnPage ? PageSize : Skew) : nullptr;
}

void Backing::giveBack(char *Block, size_t Size) {
  if (Size > LargestSmall) {
    const std::span Pages(Block - addressOf(Block) % HugePage, roomForLarge(Size));
    renew(Pages.data(), Pages.size());
    HugePages.add(Pages);
    return;
  }
  const size_t Room = roomForSmall(classSizeFor(Size));
  Recent[Room].push_back(Block);
  RecentBytes += Room;
  LiveSmallBytes -= Room;
  if (RecentBytes + Dirty.bytes() > MostIdle + LiveSmallBytes / 2)
    returnIdle();
}

char *Backing::obtainSmall(size_t Size) {
  const size_t Room = roomForSmall(classSizeFor(Size));
  const size_t Boundary = Room % Alignment == 0 ? Alignment : Room % Line == 0 ? Line : 16;
  char *Block = nullptr;
  if (std::vector<char *> &Own = Recent[Room]; !Own.empty()) {
    Block = Own.back();
    Own.pop_back();
    RecentBytes -= Room;
  } else {
    if (RecentBytes > MostRecent)
      joinRecent();
    Block = Dirty.take(Room, Boundary);
  }

  if (Block) {
    std::memset(Block, 0, Size);
  } else if (!(Block = Clean.take(Room, Boundary))) {
    Block = takeHugePages(ChunkSize);
    if (!Block)
      return nullptr;
    Clean.add({Block + Room, ChunkSize - Room});
  }
  LiveSmallBytes += Room;
  return Block;
}

char *Backing::takeHugePages(size_t Size) {
  char *Pages = HugePages.take(Size, HugePage);
  if (Pages || (Pages = mapHugePages(Size)))
    return Pages;
  for (const std::span<char> Unused : HugePages.takeAll())
    platform::unmapPages(Unused.data(), Unused.size());
  Pages = mapHugePages(Size);
  if (static std::atomic<bool> HasSaid = false; !Pages && !HasSaid)
    if (const std::string Limit = report::describeMemoryLimit(); (HasSaid = !Limit.empty()))
      report::printError("device memory needs " + std::to_string(Size >> 20) + " MiB more, and " +
                         Limit);
  return Pages;
}

void Backing::joinRecent() {
  for (const auto &[Room, Blocks] : std::exchange(Recent, {}))
    for (char *Block : Blocks)
      Dirty.add({Block, Room});
  RecentBytes = 0;
}

void Backing::returnIdle() {
  joinRecent();
  for (const std::span<char> Range : Dirty.takeAll())
    clear(Range, Clean.add(Range));
}

} // namespace waste::memory
