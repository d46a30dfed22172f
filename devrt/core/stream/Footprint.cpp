#include "devrt/core/stream/Footprint.h"

#include <algorithm>
#include <atomic>

namespace waste::stream {

/// All footprints together keep at most about 64 MB. What is left out is not checked.
constexpr size_t MostPages = 100'000;
static std::atomic<size_t> PageCount = 0;

static bool holds(const Footprint::Box &Side, uint64_t Address) {
  uint64_t Offset = Address - Side.Address;
  if (Offset >= memory::spanOf(Side.Pitch, Side.Size))
    return false;
  if (Side.Size.Depth > 1)
    Offset %= Side.Pitch.Slice;
  if (Side.Size.Height == 1)
    return Offset < Side.Size.Width;
  return Offset / Side.Pitch.Row < Side.Size.Height && Offset % Side.Pitch.Row < Side.Size.Width;
}

uint64_t Footprint::newId() {
  static std::atomic<uint64_t> Count = 0;
  return ++Count;
}

Footprint::Bytes *Footprint::bytesFor(const Key &Wanted, uint64_t Address) {
  struct Recent {
    uint64_t Owner;
    Key Which;
    Bytes *Found;
  };
  // On the heap: a library that is opened at run time gets little thread-local storage.
  thread_local std::vector<Recent> Cache(64);
  Recent &Slot = Cache[(reinterpret_cast<uintptr_t>(Wanted.Site) / sizeof(abi::EventSite) +
                        Wanted.Page / PageSize * 7) %
                       Cache.size()];
  if (Slot.Owner != Id || Slot.Which != Wanted) {
    const std::lock_guard Guard(Lock);
    auto Entry = Pages.find(Wanted);
    if (Entry == Pages.end() && PageCount < MostPages) {
      Entry = Pages.emplace(Wanted, Bytes{Address, {}}).first;
      ++PageCount;
    }
    Slot = {Id, Wanted, Entry == Pages.end() ? nullptr : &Entry->second};
  }
  return Slot.Found;
}

void Footprint::addKernelAccess(uint64_t Address, uint64_t Size, bool IsWrite,
                                const abi::EventSite &Site) {
  for (const uint64_t End = Address + Size; Address < End;) {
    const uint64_t InPage = Address % PageSize;
    const uint64_t Length = std::min(End - Address, 64 - Address % 64);
    const uint64_t Mask = (UINT64_MAX >> (64 - Length)) << (Address % 64);
    if (Bytes *Page = bytesFor({Address - InPage, !IsWrite, &Site}, Address))
      if (const std::atomic_ref Word(Page->Bits[InPage / 64]); (Word & Mask) != Mask)
        Word.fetch_or(Mask, std::memory_order_relaxed);
    Address += Length;
  }
}

void Footprint::clear() {
  const std::lock_guard Guard(Lock);
  PageCount -= Pages.size();
  Pages.clear();
}

std::optional<Footprint::Touch> Footprint::find(uint64_t Address, bool ReadsCount) const {
  for (const Box &Side : Boxes)
    if ((Side.IsWrite || ReadsCount) && holds(Side, Address))
      return Touch{Side.IsWrite, {}};

  const std::lock_guard Guard(Lock);
  const uint64_t InPage = Address % PageSize;
  for (auto Entry = Pages.lower_bound({Address - InPage, false, nullptr});
       Entry != Pages.end() && Entry->first.Page == Address - InPage; ++Entry) {
    const auto &[Which, Page] = *Entry;
    if ((!Which.IsRead || ReadsCount) && (Page.Bits[InPage / 64] >> (InPage % 64) & 1) != 0)
      return Touch{
          !Which.IsRead,
          {Which.Site->File ? Which.Site->File : "", Which.Site->Line, Which.Site->Column}};
  }
  return std::nullopt;
}

bool Footprint::hasKernelAccesses() const {
  const std::lock_guard Guard(Lock);
  return !Pages.empty();
}

std::vector<uint64_t> Footprint::sampleKernelAccesses() const {
  const std::lock_guard Guard(Lock);
  std::vector<uint64_t> Addresses;
  for (const auto &[Which, Page] : Pages)
    if (Addresses.empty() || Addresses.back() < Which.Page)
      Addresses.push_back(Page.FirstAddress);
  return Addresses;
}

} // namespace waste::stream
