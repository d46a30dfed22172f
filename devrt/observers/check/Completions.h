// Which threads of a cluster know that an asynchronous operation is over.
//
// Commits, waits, arrivals and proxy fences go in logs, by the numbers of their events. An
// operation is over for a thread if a wait that covers it happens before that thread's present:
//
//   in a group        a wait of the thread that issued it, which leaves only later groups in flight
//   on an mbarrier    any thread's successful test, after the end of the phase that it counted for
//   before an arrival the same for a later arrival that its thread has made wait for it
//
// Logs forget their oldest entries, and take the operations before those to be over.
#pragma once

#include "devrt/engine/exec/AsyncEvent.h"
#include "devrt/observers/check/Ordering.h"

#include <deque>

namespace waste::check {

/// What the lanes of one event did: an asynchronous operation, or an ordinary write.
struct Operation {
  uint64_t Number; ///< An ordinary write has that of the last asynchronous event.
  const abi::EventSite *Site;
  const abi::AsyncSite *Async; ///< Null for an ordinary write.
  uint32_t Block, Rank, Warp;
  Time When;
  // The lanes of the last wait that was found to cover it, and its time.
  mutable uint32_t Waited = 0;
  mutable Time WaitedAt = 0;

  Stamp stampOf(unsigned Lane) const { return {Block, Warp * abi::WarpSize + Lane, When}; }
};

/// One lane of an event, or of an operation.
struct Accessor {
  const exec::Event &Access;
  unsigned Lane;
};
struct Owner {
  const Operation &Of;
  unsigned Lane;
  bool Writes;
};

class Completions {
public:
  Completions(Ordering &Order, unsigned Blocks) : Order(Order), Warps(Blocks) {}

  void note(const exec::AsyncEvent &Raised);

  bool isOver(const Owner &Earlier, const Accessor &Later);
  /// A quick test for all lanes of both, which may say no until isOver has found the wait.
  bool isAllOver(const Operation &Earlier, const exec::Event &Later) {
    return Earlier.Waited == UINT32_MAX &&
           Order.warpPrecedes({Earlier.Block, Earlier.stampOf(0).Thread, Earlier.WaitedAt}, Later);
  }
  /// For one that is not over.
  std::vector<report::Note> explain(const Owner &Earlier, const Accessor &Later);

  /// Whether a proxy fence lies between an ordinary write and the access.
  bool isFenced(const Owner &Write, const Accessor &Later);

  /// The product whose sums the lane must not use yet, or nothing.
  std::optional<Operation> findUnfinished(const exec::AsyncEvent &Use);
  std::vector<report::Note> explainGroup(const Owner &Earlier);

private:
  template <class Entry> struct Log {
    static constexpr size_t Capacity = 4096;

    void add(Entry Added) {
      if (Entries.size() == Capacity) {
        Forgotten = Entries.front().Number;
        Entries.pop_front();
      }
      Entries.push_back(std::move(Added));
    }
    auto after(uint64_t Number) {
      return std::ranges::subrange(std::ranges::upper_bound(Entries, Number, {}, &Entry::Number),
                                   Entries.end());
    }
    Entry *find(uint64_t Number) {
      auto Later = after(Number - 1);
      return !Later.empty() && Later.front().Number == Number ? &Later.front() : nullptr;
    }

    std::deque<Entry> Entries;
    uint64_t Forgotten = 0;
  };

  /// Some lanes of a warp, at one event.
  struct Deed {
    uint64_t Number;
    const abi::AsyncSite *Site;
    uint32_t Lanes;
    Stamp First; ///< That of the warp's lane 0.
  };
  struct Wait : Deed {
    uint64_t Covered; ///< What was issued before this number.
    uint32_t Allowed;
  };
  struct Fence : Deed {
    Knowledge Past;
  };
  struct WarpLogs {
    Log<Deed> Commits[abi::GroupKinds], Arrivals, Products;
    Log<Wait> Waits[abi::GroupKinds];
  };
  struct Mbarrier;
  struct Signal {
    uint64_t Number;
    Mbarrier *Target;
    uint64_t EndedAt = UINT64_MAX;
  };
  struct Mbarrier {
    uint64_t Address = 0, EndedAt = 0;
    std::vector<uint64_t> Counted; ///< The signals of its open phase.
    Log<Deed> Passes;              ///< Each thread's first after the end of a phase.
    std::vector<uint64_t> FirstPass;
    std::vector<Deed> LastPass; ///< By warp.
  };

  static exec::Event eventOf(const exec::AsyncEvent &Raised);
  Deed deedOf(const exec::AsyncEvent &Raised);
  WarpLogs &logsOf(unsigned Rank, uint32_t Warp);
  Mbarrier &mbarrierAt(uint64_t Address);
  void noteWait(const exec::AsyncEvent &Raised);
  void notePass(const exec::AsyncEvent &Raised);

  bool precedes(const Deed &Earlier, const Accessor &Later);
  Log<Wait> &waitsOf(const Operation &Issued);
  const Wait *findWait(const Owner &Earlier);
  static bool follows(const Deed &Arrival, const Owner &Earlier);
  bool hasArrived(const Owner &Earlier, const Accessor &Later);
  bool hasSeen(uint64_t SignalNumber, const Accessor &Later);
  std::vector<report::Note> explainSignal(const Signal &Awaited, const Accessor &Later);

  Ordering &Order;
  std::vector<std::array<std::unique_ptr<WarpLogs>, abi::MaxWarps>> Warps; ///< By rank.
  std::unordered_map<uint64_t, Mbarrier> Mbarriers;
  Log<Signal> Signals;
  Log<Fence> Fences;
};

} // namespace waste::check
