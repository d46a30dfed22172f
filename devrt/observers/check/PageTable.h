// Something for each page of the addresses that a check has seen.
#pragma once

#include "devrt/base/cpu/Cpu.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <utility>

namespace waste::check {

using cpu::PageSize;

/// Calls Visit with the address and size of each piece of a range that lies within one page.
template <class Visitor> void forEachPage(uint64_t Address, uint64_t Size, Visitor Visit) {
  for (uint64_t End = Address + Size, Piece = 0; Address < End; Address += Piece) {
    Piece = std::min(End - Address, PageSize - Address % PageSize);
    Visit(Address, static_cast<uint32_t>(Piece));
  }
}

template <class Entry> class PageTable {
public:
  /// Value-initialized at first, and never moved.
  Entry &operator[](uint64_t Address) {
    uint64_t Page = Address / PageSize, Key = Page / ChunkPages;
    Recent &Slot = recentFor(Key);
    if (Slot.Key != Key) [[unlikely]]
      Slot = {Key, &Chunks[Key]};
    return (*Slot.Pages)[Page % ChunkPages];
  }

  /// Returns the entry, and leaves a value-initialized one or none in its place.
  Entry take(uint64_t Address) {
    uint64_t Page = Address / PageSize, Key = Page / ChunkPages;
    auto Found = Chunks.find(Key);
    if (Found == Chunks.end())
      return {};
    Entry Taken = std::exchange(Found->second[Page % ChunkPages], {});
    if (std::ranges::all_of(Found->second, [](const Entry &Each) { return Each == Entry{}; })) {
      recentFor(Key) = {};
      Chunks.erase(Found);
    }
    return Taken;
  }

  /// Drops the entries for which Keep returns false, or at least resets them.
  template <class Predicate> void keepIf(Predicate Keep) {
    Cache = {};
    for (auto Each = Chunks.begin(); Each != Chunks.end();) {
      bool KeepsAny = false;
      for (Entry &Page : Each->second) {
        if (Keep(Page))
          KeepsAny = true;
        else
          Page = {};
      }
      Each = KeepsAny ? std::next(Each) : Chunks.erase(Each);
    }
  }

private:
  static constexpr size_t ChunkPages = 64;
  using Chunk = std::array<Entry, ChunkPages>;
  struct Recent {
    uint64_t Key = UINT64_MAX;
    Chunk *Pages = nullptr;
  };

  Recent &recentFor(uint64_t Key) { return Cache[(Key ^ Key / Cache.size()) % Cache.size()]; }

  std::unordered_map<uint64_t, Chunk> Chunks;
  std::array<Recent, 256> Cache;
};

} // namespace waste::check
