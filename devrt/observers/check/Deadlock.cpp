// Ends a launch whose threads all wait for something that none of them is going to do.
//
// That cannot be proved, since the host or another stream might yet step in. We take a launch to be
// stuck when for some seconds it has written nothing, started no block, and polled the same values.
#include "devrt/base/report/Wording.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/memory/Memory.h"
#include "devrt/observers/check/Checks.h"
#include "devrt/observers/check/Step.h"

#include <algorithm>
#include <chrono>
#include <map>

namespace waste::check {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto Patience = std::chrono::seconds(2);
/// A machine that was busy with something else must not look like a stuck launch.
constexpr unsigned LeastPauses = 20;

class Deadlock final : public exec::Observer {
public:
  explicit Deadlock(exec::Grid &Launch) : Launch(Launch) {}

  bool heeds(const abi::EventSite &Site) const override {
    if (exec::isAccess(Site))
      return Site.Kind != abi::Event::Read || (Site.Traits & abi::Polls);
    return Site.Kind >= abi::Event::NamedBarrier && Site.Kind <= abi::Event::GridBarrier;
  }

  void onBlockStart(exec::BlockRunner &) override { Pauses = 0; }

  void onAccess(const exec::Event &Access, std::span<const exec::Run> Runs) override {
    if (!(Access.Site.Traits & abi::Polls)) {
      Pauses = 0;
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
      Pauses = 0;
  }

  void onOrder(const exec::Event &Raised) override {
    Pauses = 0;
    auto Key = std::pair(Raised.Block.slot(), Raised.Warp);
    if (Raised.Site.Traits & abi::Leaves)
      AtBarriers.erase(Key);
    else if (!(Raised.Site.Traits & abi::GoesOn))
      AtBarriers.insert_or_assign(Key, waiterFor(Raised));
  }

  bool overlooks(const exec::Event &, const exec::KernelRegion &) override { return true; }

  void onPause() override {
    if (Pauses++ == 0) {
      QuietSince = Clock::now();
      Waiters.clear();
    }
    if (Pauses >= LeastPauses && Clock::now() - QuietSince > Patience && !Launch.hasFailed() &&
        !(Waiters.empty() && AtBarriers.empty())) {
      if (Step::running() && Step::running()->mayGetHelp()) {
        Pauses = 0;
        return;
      }
      report();
      Launch.fail(exec::Outcome::Trap);
    }
  }

private:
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
    return "for a change " + exec::locate(*Who.Block, Who.Region, Who.Polled, Who.Site->Size).Text;
  }

  void report() const {
    std::vector<std::pair<const Waiter *, uint64_t>> Places;
    auto Count = [&](const Waiter &Who) {
      auto Place = std::ranges::find(Places, Who.Site, [](auto &Each) { return Each.first->Site; });
      if (Place == Places.end())
        Place = Places.insert(Place, {&Who, 0});
      Place->second += std::popcount(Who.Lanes);
    };
    for (const auto &[Unused, Who] : Waiters)
      Count(Who);
    for (const auto &[Unused, Who] : AtBarriers)
      Count(Who);

    std::vector<report::Note> Notes;
    Notes.reserve(Places.size());
    for (auto [Who, Threads] : Places)
      Notes.push_back({exec::placeOf(*Who->Site), report::counted(Threads, "thread") +
                                                      (Threads == 1 ? " waits " : " wait ") +
                                                      describeWait(*Who)});
    if (Launch.NextCluster < Launch.ClusterCount)
      Notes.push_back({{},
                       "some blocks cannot start until others end; blocks that wait for each "
                       "other need a cooperative launch"});
    const Waiter &First = *Places.front().first;
    exec::Event Wait{*First.Block, *First.Site, First.Warp, First.Lanes, nullptr, nullptr};
    exec::reportEvent(Wait, Wait.firstLane(),
                      {report::Kind::Deadlock, "deadlock", "awaited", std::move(Notes), false});
  }

  exec::Grid &Launch;
  unsigned Pauses = 0; ///< Since the last sign of progress.
  Clock::time_point QuietSince;
  std::map<Key, Waiter> Waiters;
  std::map<std::pair<unsigned, uint32_t>, Waiter> AtBarriers;
};

} // namespace

std::unique_ptr<exec::Observer> watchForDeadlock(exec::Grid &Launch) {
  return std::make_unique<Deadlock>(Launch);
}

} // namespace waste::check
