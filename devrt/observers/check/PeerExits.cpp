// Finds accesses to the shared memory of another block of the cluster that may have exited.
//
// One that comes after the exit is plain to see. One that comes before it is safe if the block then
// waits at the cluster's barrier for the thread, even a relaxed one, or if it happens before the
// end of any of the block's threads.
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/WarpLayout.h"
#include "devrt/observers/check/Checks.h"
#include "devrt/observers/check/Ordering.h"

#include <map>

namespace waste::check {
namespace {

using exec::Event;

class PeerExits final : public exec::Observer {
public:
  PeerExits(exec::Grid &Launch, Ordering &Order) : Launch(Launch), Order(Order) {}

  bool heeds(const abi::EventSite &Site) const override {
    return exec::isAccess(Site) || Site.Kind == abi::Event::ClusterBarrier;
  }
  bool ignores(const Event &, const exec::KernelRegion &Region) override {
    return Region.Space != exec::AddressSpace::Shared;
  }

  void onBlockStart(exec::BlockRunner &Started) override {
    ClusterState &Cluster = Clusters[Started.cluster().number()];
    if (Cluster.BlocksLeft != 0)
      return;
    Cluster.BlocksLeft = Started.cluster().size();
    Cluster.Blocks.assign(Cluster.BlocksLeft, {});
  }

  void onOrder(const Event &Raised) override {
    BlockState &Block = stateOf(Raised.Block, Raised.Block.rank());
    if (Raised.Site.Traits & abi::GoesOn)
      Block.Awaited[Raised.Warp] = openingsOf(Raised) + 1;
    else if (Raised.Site.Traits & abi::Leaves)
      Block.Passed = std::max(Block.Passed, Block.Awaited[Raised.Warp]);
  }

  void onAccess(const Event &Access, std::span<const exec::Run> Runs) override {
    const exec::ClusterRunner &Cluster = Access.Block.cluster();
    const unsigned Own = Access.Block.rank();
    for (const exec::Run &Each : Runs) {
      const uint64_t Rank = Cluster.rankOf(Each.address());
      if (Each.Region->Space != exec::AddressSpace::Shared || Rank == Own)
        continue;
      const Visit Made{
          &Access.Site, Each.address(), Order.stamp(Access, Each.FirstLane),
          std::max(openingsOf(Access), stateOf(Access.Block, Own).Awaited[Access.Warp]) + 1};
      if (BlockState &Visited = stateOf(Access.Block, Rank); Visited.HasEnded)
        submit(Access.Block, Rank, Made);
      else if (Access.Site.Order == abi::Strength::Plain)
        Visited.Visits[{Own, Access.Warp}] = Made;
    }
  }

  void onBlockEnd(exec::BlockRunner &Ended) override {
    BlockState &Block = stateOf(Ended, Ended.rank());
    Block.HasEnded = true;
    --Clusters[Ended.cluster().number()].BlocksLeft;
    for (const auto &[Warp, Made] : Block.Visits)
      if (Made.Opening > Block.Passed && !isKnownTo(Ended, Made))
        submit(Ended, Ended.rank(), Made);
  }

private:
  struct Visit {
    const abi::EventSite *Site;
    uint64_t Address;
    Stamp By;
    uint64_t Opening; ///< The first of the cluster's barrier that its thread arrives for later.
  };
  struct BlockState {
    bool HasEnded = false;
    uint64_t Passed = 0;
    std::array<uint64_t, abi::MaxWarps> Awaited{};
    std::map<std::pair<unsigned, uint32_t>, Visit> Visits; ///< The last of each rank and warp.
  };
  struct ClusterState {
    unsigned BlocksLeft = 0;
    std::vector<BlockState> Blocks;
  };

  BlockState &stateOf(const exec::BlockRunner &Member, unsigned Rank) {
    return Clusters[Member.cluster().number()].Blocks[Rank];
  }
  static uint64_t openingsOf(const Event &Raised) {
    return Raised.Block.cluster().barrier().openings();
  }

  bool isKnownTo(exec::BlockRunner &Block, const Visit &Made) const {
    const auto Threads = static_cast<uint32_t>(exec::volumeOf(Launch.Work.Block));
    for (uint32_t Thread = 0; Thread < Threads; ++Thread)
      if (Order.precedes(Made.By, {Block, *Made.Site, Thread / abi::WarpSize, 0, nullptr, nullptr},
                         Thread % abi::WarpSize))
        return true;
    return false;
  }

  void submit(const exec::BlockRunner &Member, unsigned Rank, const Visit &Made) const {
    constexpr auto Kind = report::Kind::UseAfterFree;
    if (exec::countIfRepeat(Launch, Made.By.Block, Kind, Made.Site->File, Made.Site->Line))
      return;
    const std::string Action = exec::describeAccess(*Made.Site);
    exec::reportThread(
        Launch, Made.By.Block, Made.By.Thread, *Made.Site,
        {Kind,
         Action + " in " + exec::describeShared(Member, Made.Address, Made.Site->Size) +
             " of the cluster's block of rank " + std::to_string(Rank) + ", which may have exited,",
         Action,
         {{{},
           "a block's shared memory ends with it; have all blocks meet at cluster.sync() before "
           "they return"}},
         false});
  }

  exec::Grid &Launch;
  Ordering &Order;
  exec::PerRunner<ClusterState> Clusters;
};

} // namespace

std::unique_ptr<exec::Observer> watchPeerExits(exec::Grid &Launch, Ordering &Order) {
  return std::make_unique<PeerExits>(Launch, Order);
}

} // namespace waste::check
