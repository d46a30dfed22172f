// Which accesses of a launch happen before which.
//
// A cluster's clock ticks at each barrier, warp function and fence, so an access is known by its
// thread and its time. It happens before another thread's next one if any of these, or a chain of
// them, lies between the two:
//
//   a warp function that both took part in
//   a barrier that both came to, or that of their block
//   a fence, then an atomic or volatile write to an address that the other has since read
//
// As on a GPU, the reader needs no fence. The block's barrier and warp functions, which are nearly
// all, only note their times. The rest pass Knowledge on.
#pragma once

#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/Observer.h"
#include "devrt/observers/check/Knowledge.h"

#include <unordered_map>

namespace waste::check {

/// What a read of each address in global memory learns. Safe from many threads.
class Flags {
public:
  struct Message {
    Knowledge Known;
    uint32_t Stage = 0;
  };

  void add(uint64_t Address, const Message &New);
  Message at(uint64_t Address);
  size_t size() const { return Count; }

private:
  struct alignas(64) Shard {
    std::mutex Lock;
    std::unordered_map<uint64_t, Message> Messages;
  };
  static constexpr size_t ShardCount = 61;

  std::once_flag Made;
  std::unique_ptr<Shard[]> Shards;
  std::atomic<size_t> Count = 0;
};

/// It must come before the observers that ask it, which may do so about the event in hand.
class Ordering final : public exec::Observer {
public:
  explicit Ordering(Flags &InGlobal) : InGlobal(InGlobal) {}

  /// The thread's present.
  Stamp stamp(const exec::Event &Raised, unsigned Lane) {
    const BlockState &Block = Blocks[Raised.Block];
    return {Block.Number, Raised.threadOf(Lane), Block.Cluster->Now};
  }
  /// That of a block that has started, for as long as it runs.
  const Time &clockOf(const exec::BlockRunner &Block) { return Blocks[Block].Cluster->Now; }
  /// The present of an access. One that hands data over does so after itself.
  Stamp stampOfAccess(const exec::Event &Access) {
    Stamp Present = stamp(Access, Access.firstLane());
    if (Access.Site.Order != abi::Strength::Plain && Access.Site.Kind != abi::Event::Read)
      Present.When = std::min(Present.When, TimeOfLastWrite);
    return Present;
  }

  /// For a stamp from the same cluster.
  bool precedes(Stamp Earlier, const exec::Event &Raised, unsigned Lane);
  /// Whether that is plainly so for every thread in the warp of Earlier, and every lane.
  bool warpPrecedes(Stamp Earlier, const exec::Event &Raised);

  bool precedesBarrier(Stamp Earlier, const exec::BlockRunner &Block) {
    return Earlier.Block == Blocks[Block].Number && Earlier.When < Blocks[Block].Barrier;
  }

  /// All that precedes the next step of any of its lanes.
  Knowledge pastOf(const exec::Event &Raised) {
    return pastOf(Blocks[Raised.Block], Raised.Warp, Raised.Lanes);
  }
  const Knowledge &knownBy(const exec::Event &Raised, unsigned Lane);
  /// The lanes that plainly know the same as this one.
  uint32_t lanesLike(const exec::Event &Raised, unsigned Lane);
  /// Is greater than the stage of any other cluster's access that the cluster knows of.
  uint32_t stageOf(const exec::Event &Raised) {
    return InGlobal.size() == 0 ? 0 : Blocks[Raised.Block].Cluster->Stage;
  }
  abi::Strength strengthOf(const exec::Event &Access) {
    const bool IsNarrowed = Access.Site.Order == abi::Strength::Atomic &&
                            (warpOf(Access).InBlockScope >> Access.firstLane() & 1);
    return IsNarrowed ? abi::Strength::BlockAtomic : Access.Site.Order;
  }

  bool heeds(const abi::EventSite &Site) const override {
    return !exec::isAccess(Site) || Site.Order != abi::Strength::Plain;
  }
  bool ignores(const exec::Event &Access, const exec::KernelRegion &Region) override;
  void onBlockStart(exec::BlockRunner &Started) override;
  void onBlockEnd(exec::BlockRunner &Ended) override;
  void onAccess(const exec::Event &Access, std::span<const exec::Run> Runs) override;
  void onPublish(const exec::Event &Update) override;
  void onOrder(const exec::Event &Raised) override;
  void onBarrierOpens(const exec::Event &Raised) override;
  void onLanesMeet(const exec::Event &Raised, uint32_t Group, uint32_t Mask) override;

private:
  /// What a fence has made ready to pass on: Others, and each lane's own accesses before Own.
  struct Ready {
    Knowledge Others;
    Time Own = 0;
  };
  /// Of some lanes of a warp.
  struct Standing {
    uint32_t Lanes = UINT32_MAX;
    Knowledge Known;
    Ready ForBlock, ForDevice;
  };
  using LaneTimes = std::array<Time, abi::WarpSize>;
  /// Both have a row for each lane, and are made when they are first needed.
  struct LaneState {
    std::array<LaneTimes, abi::WarpSize> Heard; ///< When it last heard from each other lane.
    LaneTimes PublishedAt;
  };
  struct WarpState {
    Time WholeWarp = 0, AnyLanes = 0; ///< Of its last warp function for all lanes, and for any.
    uint32_t InBlockScope = 0;
    uint32_t HavePublished = 0; ///< For an update whose own event is yet to come.
    uint32_t ClusterRounds = 0; ///< A bit for each lane, which flips as it leaves that barrier.
    std::vector<Standing> Standings; ///< Of all its lanes, or empty if they have the block's.
    std::unique_ptr<LaneState> ByLane;
  };
  struct NamedBarrier {
    Knowledge Arrived;
    std::array<uint32_t, abi::MaxWarps> Waiting{};
  };
  using Messages = std::unordered_map<uint64_t, Knowledge>;
  struct ClusterState {
    Time Now = 0, GridBarrier = 0;
    uint64_t GridOpenings = 0;
    uint32_t Stage = 0, BlocksLeft = 0;
    Messages InShared;
    std::array<Knowledge, 2> AtBarrier; ///< A fast thread may arrive again before a slow one left.
  };
  struct BlockState {
    ClusterState *Cluster = nullptr;
    uint32_t Number = 0;
    Time Barrier = 0;
    bool HasFenced = false, HasStandings = false;
    Standing Common;
    std::vector<WarpState> Warps;
    Messages ForBlock;
    std::array<Knowledge, 2> AtClusterBarrier; ///< From relaxed arrivals.
    std::unordered_map<uint64_t, NamedBarrier> Named;
  };

  WarpState &warpOf(const exec::Event &Raised) { return Blocks[Raised.Block].Warps[Raised.Warp]; }
  static LaneState &lanesOf(WarpState &Warp);
  static Time tick(BlockState &Block);
  static std::span<const Standing> standingsOf(const BlockState &Block, uint32_t Warp);
  static std::span<Standing> separate(BlockState &Block, uint32_t Warp, uint32_t Lanes);
  static void addTo(Standing &Pooled, const BlockState &Block, uint32_t Warp, const Standing &Part);
  static Knowledge metBy(const BlockState &Block, uint32_t Warp, uint32_t Lanes);
  static Knowledge pastOf(BlockState &Block, uint32_t Warp, uint32_t Lanes);
  static void learn(BlockState &Block, uint32_t Warp, uint32_t Lanes, const Knowledge &News);

  void fence(const exec::Event &Raised);
  void publish(const exec::Event &Write, uint32_t Lanes);
  void receive(const exec::Event &Read, std::span<const exec::Run> Runs);
  void passNamedBarrier(const exec::Event &Raised);
  void passClusterBarrier(const exec::Event &Raised);

  Flags &InGlobal;
  exec::PerRunner<BlockState> Blocks;
  exec::PerRunner<ClusterState> Clusters;
  Time TimeOfLastWrite = 0;
};

} // namespace waste::check
