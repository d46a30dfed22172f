// The bytes of pinned and managed memory that one operation reads and writes.
#pragma once

#include "devrt/base/abi/KernelABI.h"
#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/report/Finding.h"
#include "devrt/memory/Copy.h"

#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

namespace waste::stream {

using cpu::PageSize;

/// Safe from many threads, once its boxes have been added.
class Footprint {
public:
  /// One side of a copy or a fill.
  struct Box {
    uint64_t Address;
    memory::Pitches Pitch;
    memory::Extent Size;
    bool IsWrite;
  };

  struct Touch {
    bool IsWrite;
    report::Location Place; ///< In a kernel; not known for a box.
  };

  Footprint() = default;
  Footprint(const Footprint &) = delete;
  Footprint &operator=(const Footprint &) = delete;
  ~Footprint() { clear(); }

  void add(const Box &Side) { Boxes.push_back(Side); }
  void addKernelAccess(uint64_t Address, uint64_t Size, bool IsWrite, const abi::EventSite &Site);
  /// No kernel may be adding to it.
  void clear();

  /// A write of the byte at Address, or else a read of it if ReadsCount.
  std::optional<Touch> find(uint64_t Address, bool ReadsCount) const;

  const std::vector<Box> &boxes() const { return Boxes; }
  bool hasKernelAccesses() const;
  /// For each page that the kernel accessed, one address in it that it did access.
  std::vector<uint64_t> sampleKernelAccesses() const;

private:
  struct Key {
    uint64_t Page;
    bool IsRead; ///< So that a page's writes come first.
    const abi::EventSite *Site;
    auto operator<=>(const Key &) const = default;
  };
  struct Bytes {
    uint64_t FirstAddress;
    std::array<uint64_t, PageSize / 64> Bits;
  };

  Bytes *bytesFor(const Key &Wanted, uint64_t Address);

  std::vector<Box> Boxes;
  mutable std::mutex Lock;
  std::map<Key, Bytes> Pages;
  const uint64_t Id = newId(); ///< Names it in the workers' caches.
  static uint64_t newId();
};

} // namespace waste::stream
