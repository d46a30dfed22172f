// Linux limits how many mappings a process has, so blocks are cut from chunks.
#include "devrt/memory/SharedPages.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/platform/Pages.h"
#include "devrt/base/platform/SharedMemory.h"
#include "devrt/memory/Allocation.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <utility>

namespace waste::memory {
namespace {

using cpu::PageSize;
using platform::Sharing;
constexpr size_t ChunkSize = size_t{8} << 20;
/// Blocks that share a page use up each other's share of the check, so the first ones do not.
constexpr size_t MostWithOwnPages = 4096;

struct Chunk {
  TwoViews Views;
  size_t Size, Used = 0, BlockCount = 0;
  /// A forked child has the same pages, and must leave them alone.
  platform::ProcessId Process = platform::processId();
  std::map<size_t, unsigned> BlocksOnPage{}; ///< Of those that may share one.
};

struct State {
  std::map<char *, Chunk, std::greater<>> Chunks; ///< By the host's view.
  Chunk *Current = nullptr;
  size_t BlockCount = 0;
};

State &state() {
  static State &TheState = *new State;
  return TheState;
}

std::atomic<uint64_t> LowestView = UINT64_MAX, HighestView = 0;

Chunk *addChunk(size_t Size) {
  const auto File = platform::SharedMemory::create("wastecc-pinned", Size);
  char *ForHost = File ? File->map(0, Size) : nullptr;
  char *ForDevice = ForHost ? File->map(0, Size) : nullptr;
  if (!ForDevice) {
    if (ForHost)
      platform::unmapPages(ForHost, Size);
    return nullptr;
  }
  LowestView = std::min<uint64_t>(LowestView, addressOf(ForHost));
  HighestView = std::max<uint64_t>(HighestView, addressOf(ForHost) + Size);
  const TwoViews Views{ForHost, ForDevice};
  return &state().Chunks.emplace(Views.ForHost, Chunk{Views, Size}).first->second;
}

/// What replaces the views merges with its like into one mapping.
void dropIfUnused(const Chunk &Old) {
  if (Old.BlockCount != 0 || &Old == state().Current)
    return;
  const TwoViews Views = Old.Views;
  for (char *View : {Views.ForHost, Views.ForDevice})
    if (!platform::replacePages(View, Old.Size, Sharing::Private))
      platform::discardPages(View, Old.Size, Sharing::Shared);
  state().Chunks.erase(Views.ForHost);
}

/// A block that shares a page lies within it.
Chunk *findRoom(size_t Size, bool Shares) {
  State &All = state();
  if (Size > ChunkSize / 8)
    return addChunk(roundUp(Size, PageSize));
  if (Chunk *Last = All.Current; Last && Last->Process == platform::processId()) {
    if (!Shares || Last->Used % PageSize + Size > PageSize)
      Last->Used = roundUp(Last->Used, PageSize);
    if (Last->Used + Size <= Last->Size)
      return Last;
  }
  if (const Chunk *Full = std::exchange(All.Current, addChunk(ChunkSize)))
    dropIfUnused(*Full);
  return All.Current;
}

} // namespace

TwoViews mapTwice(size_t Size) {
  const bool Shares = Size < PageSize && state().BlockCount >= MostWithOwnPages;
  Chunk *Home = findRoom(Size, Shares);
  if (!Home)
    return {};
  const size_t Offset = Home->Used;
  Home->Used += Shares ? Size : roundUp(Size, PageSize);
  if (Shares)
    ++Home->BlocksOnPage[Offset / PageSize];
  ++Home->BlockCount;
  ++state().BlockCount;
  return {Home->Views.ForHost + Offset, Home->Views.ForDevice + Offset};
}

void retire(TwoViews Views, size_t Size) {
  Chunk &Home = state().Chunks.lower_bound(Views.ForHost)->second;
  const size_t Page = (Views.ForHost - Home.Views.ForHost) / PageSize;
  const auto Shared = Home.BlocksOnPage.find(Page);
  if ((Shared == Home.BlocksOnPage.end() || --Shared->second == 0) &&
      Home.Process == platform::processId())
    platform::discardPages(Home.Views.ForDevice + Page * PageSize, roundUp(Size, PageSize),
                           Sharing::Shared);
  --Home.BlockCount;
  --state().BlockCount;
  dropIfUnused(Home);
}

bool mayBeMappedTwice(uint64_t Address) { return LowestView <= Address && Address < HighestView; }

} // namespace waste::memory
