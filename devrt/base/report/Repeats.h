// Counts the findings that are like an earlier one. All workers may do that millions of times, so
// it takes no lock and writes no shared line.
#pragma once

#include "devrt/base/options/Kinds.h"
#include "devrt/base/options/Options.h"
#include "devrt/base/platform/PerWorker.h"

#include <array>
#include <atomic>
#include <deque>
#include <string>
#include <tuple>

namespace waste::report {

/// Findings are alike if they have the same line, kind, severity and file.
template <class String> using Likeness = std::tuple<uint32_t, Kind, bool, String>;

class Repeats {
public:
  Repeats(const Likeness<std::string_view> &Of, Repeats *Next) : Of(Of), Next(Next) {}

  void countOne() { Counts.own().fetch_add(1, std::memory_order_relaxed); }
  uint64_t total() {
    uint64_t Sum = 0;
    Counts.forEach([&](const std::atomic<uint64_t> &Count) { Sum += Count; });
    return Sum;
  }

  const Likeness<std::string> Of;
  Repeats *const Next;
  std::atomic<bool> IsPrinted = false; ///< Until then, a repeat must be described in full.

private:
  platform::PerWorker<std::atomic<uint64_t>> Counts{workerCount()};
};

/// find is safe at any time, since a list only ever gets a new head that is complete. Other calls
/// must not overlap one another.
class RepeatTable {
public:
  Repeats *find(const Likeness<std::string_view> &Wanted) {
    Repeats *Each = listFor(Wanted);
    while (Each && Likeness<std::string_view>(Each->Of) != Wanted)
      Each = Each->Next;
    return Each;
  }

  Repeats &add(const Likeness<std::string_view> &New) {
    return *(listFor(New) = &InOrder.emplace_back(New, listFor(New)));
  }

  std::deque<Repeats> &all() { return InOrder; }

private:
  std::atomic<Repeats *> &listFor(const Likeness<std::string_view> &Key) {
    return ByLine[std::get<uint32_t>(Key) % ByLine.size()];
  }

  std::array<std::atomic<Repeats *>, 256> ByLine{};
  std::deque<Repeats> InOrder;
};

} // namespace waste::report
