// Ends a launch whose threads all wait for something that none of them is going to do.
//
// That cannot be proved, since the host or another stream might yet step in. We take a launch to be
// stuck when for some seconds it has written nothing, started no block, and polled the same values.
// Each worker watches its own blocks, and the last to find them stuck reports for all.
#include "devrt/base/report/Wording.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/Mbarrier.h"
#include "devrt/memory/Memory.h"
#include "devrt/observers/check/Checks.h"
#include "devrt/observers/check/Step.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <map>
#include <utility>

namespace waste::check {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto Patience = std::chrono::seconds(2);
/// A machine that was busy with something else must not look like a stuck launch.
constexpr unsigned LeastPauses = 20;

/// The threads that wait at one place, and the first of them.
struct Queue {
  const abi::EventSite *Site;
  uint64_t Block;
  uint32_t Thread;
  std::string Reason;
  uint64_t Threads;
};

/// What a worker shows the others.
struct alignas(64) Status {
  std::atomic<uint64_t> Moves = 0, Blocks = 0;
  // Under the lock: the moves of all workers when it last found itself stuck, and where.
  std::optional<uint64_t> StuckAt;
  std::vector<Queue> Queues;
};

struct Workers {
  std::mutex Lock;
  std::deque<Status> All;
};

class Deadlock final : public exec::Observer {
public:
  Deadlock(exec::Grid &Launch, Workers &Others)
      : Launch(Launch), Others(Others), Own(Others.All.emplace_back()) {}

  bool heeds(const abi::EventSite &Site) const override {
    if (!exec::needsFibers(*Launch.Code))
      return false;
    if (exec::isAccess(Site))
      return Site.Kind != abi::Event::Read || (Site.Traits & abi::Polls);
    return Site.Kind >= abi::Event::NamedBarrier && Site.Kind <= abi::Event::GridBarrier;
  }

  void onBlockStart(exec::BlockRunner &) override {
    add(Own.Blocks, 1);
    noteMove();
  }
  void onBlockEnd(exec::BlockRunner &) override {
    add(Own.Blocks, -1);
    noteMove();
  }

  void onAccess(const exec::Event &Access, std::span<const exec::Run> Runs) override {
    if (!(Access.Site.Traits & abi::Polls)) {
      noteMove();
      return;
    }
    if (Pauses == 0 || Runs.empty())
      return;
    uint64_t Seen = 0;
    exec::forEachLane(Access.Lanes, [&](unsigned Lane) {
      Seen = Seen * 31 + Access.First[Lane] * 17 + Access.Second[Lane];
    });
    const exec::Run &First = Runs.front();
    auto [Known, IsNew] = Waiters.try_emplace(keyOf(Access), waiterFor(Access));
    if (IsNew) {
      Known->second.Seen = Seen;
      Known->second.Polled = First.address();
      Known->second.Region = *First.Region;
    }
    bool HostCanWrite = First.Region->Space != exec::AddressSpace::Shared &&
                        !memory::isDeviceAddress(First.address());
    if (Known->second.Seen != Seen || HostCanWrite)
      noteMove();
  }

  void onOrder(const exec::Event &Raised) override {
    noteMove();
    auto Key = std::pair(Raised.Block.slot(), Raised.Warp);
    if (Raised.Site.Traits & abi::Leaves)
      AtBarriers.erase(Key);
    else if (!(Raised.Site.Traits & abi::GoesOn))
      AtBarriers.insert_or_assign(Key, waiterFor(Raised));
  }

  bool overlooks(const exec::Event &, const exec::KernelRegion &) override { return true; }

  void onPause() override {
    uint64_t Moves = 0;
    for (const Status &Each : Others.All)
      Moves += Each.Moves.load(std::memory_order_relaxed);
    if (std::exchange(MovesSeen, Moves) != Moves)
      Pauses = 0;
    if (Pauses++ == 0) {
      QuietSince = Clock::now();
      Waiters.clear();
    }
    if (Pauses < LeastPauses || Clock::now() - QuietSince <= Patience)
      return;
    if (Now && Now->mayGetHelp(Launch.Work.ShownPace))
      return noteMove();
    const std::scoped_lock Guard(Others.Lock);
    if (std::exchange(Own.StuckAt, Moves) != Moves)
      Own.Queues = findQueues();
    if (!Launch.hasFailed() && std::ranges::all_of(Others.All, [&](const Status &Each) {
          return Each.Blocks == 0 || Each.StuckAt == Moves;
        }))
      report();
  }

private:
  /// Only this worker writes it.
  static void add(std::atomic<uint64_t> &Count, int Change) {
    Count.store(Count.load(std::memory_order_relaxed) + Change, std::memory_order_relaxed);
  }
  void noteMove() {
    add(Own.Moves, 1);
    Pauses = 0;
  }

  struct Waiter {
    exec::BlockRunner *Block;
    const abi::EventSite *Site;
    uint32_t Warp, Lanes;
    uint64_t Seen = 0, Polled = 0;
    exec::KernelRegion Region{};
  };
  using Key = std::tuple<unsigned, uint32_t, uint32_t>;

  static Key keyOf(const exec::Event &Poll) {
    return {Poll.Block.slot(), Poll.threadOf(Poll.firstLane()), Poll.Site.Index};
  }
  static Waiter waiterFor(const exec::Event &Raised) {
    return {&Raised.Block, &Raised.Site, Raised.Warp, Raised.Lanes};
  }

  std::string describeWait(const Waiter &Who) const {
    if (!Who.Polled)
      return "at this barrier";
    if (std::optional<std::string> Phase = exec::describePhase(*Who.Block, Who.Polled))
      return *Phase;
    return "for a change " + exec::locate(*Who.Block, Who.Region, Who.Polled, Who.Site->Size).Text;
  }

  std::vector<Queue> findQueues() const {
    std::vector<Queue> Found;
    auto Add = [&](const Waiter &Who) {
      Found.push_back({Who.Site, Who.Block->blockNumber(),
                       Who.Warp * abi::WarpSize + std::countr_zero(Who.Lanes), describeWait(Who),
                       static_cast<uint64_t>(std::popcount(Who.Lanes))});
    };
    for (const auto &[Unused, Who] : Waiters)
      Add(Who);
    for (const auto &[Unused, Who] : AtBarriers)
      Add(Who);
    return Found;
  }

  void report() const {
    std::vector<Queue> All, Places;
    for (const Status &Each : Others.All)
      if (Each.Blocks != 0)
        All.insert(All.end(), Each.Queues.begin(), Each.Queues.end());
    std::ranges::sort(All, {}, [](const Queue &Each) {
      return std::tuple(!exec::isAccess(*Each.Site), Each.Block, Each.Thread, Each.Site->Index);
    });
    for (const Queue &Each : All) {
      if (auto Place = std::ranges::find(Places, Each.Site, &Queue::Site); Place != Places.end())
        Place->Threads += Each.Threads;
      else
        Places.push_back(Each);
    }
    if (Places.empty())
      return;

    std::vector<report::Note> Notes;
    for (const Queue &Each : Places) {
      Notes.push_back({exec::placeOf(*Each.Site), report::counted(Each.Threads, "thread") +
                                                      (Each.Threads == 1 ? " waits " : " wait ") +
                                                      Each.Reason});
      // Those of the first follow the caret.
      if (&Each != &Places.front())
        std::ranges::move(exec::noteCallers(Each.Site->InlinedAt), std::back_inserter(Notes));
    }
    if (Launch.NextCluster < Launch.ClusterCount)
      Notes.push_back({{},
                       "some blocks cannot start until others end; blocks that wait for each "
                       "other need a cooperative launch"});
    const Queue &First = Places.front();
    exec::reportThread(Launch, First.Block, First.Thread, *First.Site,
                       {report::Kind::Deadlock, "deadlock", "awaited", std::move(Notes), false});
    Launch.fail(exec::Outcome::Trap);
  }

  exec::Grid &Launch;
  Workers &Others;
  Status &Own;
  const std::shared_ptr<const Step> Now = Step::running();
  uint64_t MovesSeen = 0;
  unsigned Pauses = 0; ///< Since the last sign of progress.
  Clock::time_point QuietSince;
  std::map<Key, Waiter> Waiters;
  std::map<std::pair<unsigned, uint32_t>, Waiter> AtBarriers;
};

} // namespace

Check watchForDeadlock(exec::Grid &Launch) {
  return [&Launch, Others = std::make_shared<Workers>()] {
    return std::make_unique<Deadlock>(Launch, *Others);
  };
}

} // namespace waste::check
