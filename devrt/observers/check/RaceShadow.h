// What the race check remembers of each 4-byte word: its latest read and write, and the oldest of
// each that is not known to precede those. Blocks and warps run in turn, so the oldest is also the
// most distant, and whatever races with an access in between nearly always races with one of the
// two.
#pragma once

#include "devrt/base/abi/KernelABI.h"
#include "devrt/memory/DeviceView.h"
#include "devrt/observers/check/Knowledge.h"
#include "devrt/observers/check/PageTable.h"

namespace waste::check {

/// One access to a word. The time is in the top bits, so records compare as their times do.
using Record = uint64_t;

template <unsigned Shift, unsigned Bits> struct RecordField {
  static constexpr Record Most = (Record{1} << Bits) - 1, Mask = Most << Shift;
  static constexpr Record put(uint64_t Value) { return Value << Shift; }
  static constexpr uint64_t of(Record Whole) { return Whole >> Shift & Most; }
};
using BytesField = RecordField<0, 4>;
using StrengthField = RecordField<4, 2>;
/// A write of the value that another thread had written.
using RedundantField = RecordField<6, 1>;
using SiteField = RecordField<7, 12>;
using ThreadField = RecordField<19, 10>;
using WarpField = RecordField<24, 5>;
using TimeField = RecordField<29, 35>;

constexpr uint32_t WordSize = 4, WordsPerPage = PageSize / WordSize;

/// Each array has a record for each word of a page, and is null until it is needed.
struct History {
  Record *Latest, *Oldest;

  bool operator==(const History &) const = default;
};

struct ShadowPage {
  History Reads, Writes;
  Time Since; ///< When the shared memory here passed to its present block.

  bool operator==(const ShadowPage &) const = default;
};

/// The checks' lock must be held, since launches take their arrays from one pool.
class RaceShadow {
public:
  RaceShadow();
  RaceShadow(const RaceShadow &) = delete;
  RaceShadow &operator=(const RaceShadow &) = delete;
  ~RaceShadow();

  ShadowPage &operator[](uint64_t Address) { return Pages[Address]; }
  /// For the page of Address, which is in Owner. Only the records of Owner's words need exist.
  Record *newArray(const memory::Region &Owner, uint64_t Address);

  /// For a page of a heap block that has been freed.
  static void forgetPageInAll(uint64_t Address);

private:
  PageTable<ShadowPage> Pages;
  std::vector<Record *> Borrowed;
  /// A kernel may have a million small blocks of the heap, each in a page of its own. By page.
  std::unordered_multimap<uint64_t, std::vector<Record>> HeapArrays;
};

} // namespace waste::check
