// What the host knows about the things that live in device memory, by their address.
#pragma once

#include "devrt/memory/Memory.h"

#include <mutex>
#include <unordered_map>

namespace waste::texture {

/// A record counts only while its allocation lives.
template <class Record, memory::Origin From> class Records {
public:
  static void add(uint64_t Address, Record New) {
    const std::lock_guard Guard(get().Lock);
    get().Entries.insert_or_assign(Address, std::move(New));
  }

  static std::optional<Record> find(uint64_t Address) {
    const std::optional<memory::Allocation> Live = memory::findAllocation(Address);
    const std::lock_guard Guard(get().Lock);
    const auto Entry = get().Entries.find(Address);
    if (!Live || Live->From != From || Entry == get().Entries.end())
      return std::nullopt;
    return Entry->second;
  }

  /// False if there was none.
  static bool forget(uint64_t Address) {
    const std::lock_guard Guard(get().Lock);
    return get().Entries.erase(Address) != 0;
  }

  static void forgetReleased() {
    const std::lock_guard Guard(get().Lock);
    std::erase_if(get().Entries,
                  [](const auto &Entry) { return !memory::findRegion(Entry.first); });
  }

  /// Releases the memory too.
  static bool remove(uint64_t Address) { return forget(Address) && memory::release(Address, From); }

private:
  static Records &get() {
    static auto &TheRecords = *new Records;
    return TheRecords;
  }

  std::mutex Lock;
  std::unordered_map<uint64_t, Record> Entries;
};

} // namespace waste::texture
