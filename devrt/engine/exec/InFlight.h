// The asynchronous operations that the blocks of a cluster have issued, and their mbarriers.
//
// A copy is checked when it is issued, and its bytes move as late as PTX allows: when its thread
// waits for its group, or when any thread tests its mbarrier and finds the phase open. So a program
// that lacks a wait reads what was there before. What nobody waits for lands when its block ends,
// or has polled for long, perhaps for those very bytes. The work of a tensor core is as late.
#pragma once

#include "devrt/engine/exec/BulkCopy.h"
#include "devrt/engine/exec/Mbarrier.h"
#include "devrt/engine/exec/SmallCopies.h"
#include "devrt/engine/exec/TensorCore.h"

#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace waste::exec {

class InFlight {
public:
  explicit InFlight(unsigned Blocks) : Warps(size_t{Blocks} * MaxWarps), Cores(Blocks) {}

  /// Returns the first lane's result.
  uint64_t perform(const AsyncCall &Call);
  void endBlock(BlockRunner &Block);
  /// Its threads have all had a turn, and some still wait.
  void noteWaiting(BlockRunner &Block);
  /// Whether any phase has ended since the last call.
  bool takeProgress() { return std::exchange(HasProgressed, false); }

  RegionCache Regions;
  std::unordered_set<uint64_t> Initialized; ///< The mbarriers, if anyone watches.

private:
  static constexpr unsigned MaxWarps = 32;

  /// A copy of a bulk group.
  struct Grouped {
    std::unique_ptr<BulkCopy> Copy;
    uint32_t Lanes, Group;
  };
  /// A plain store that the observers have been shown, and the lanes that have made it since.
  struct Shown {
    std::array<uint64_t, abi::AsyncOperandCount> Operands;
    uint32_t Lanes;
  };
  /// The last small copy to a place that the observers have been shown.
  struct Filling {
    uint64_t Source, Block;
    uint32_t Thread;
  };
  struct WarpState {
    LaneCounts Committed[abi::GroupKinds]{};
    SmallCopies Small;
    std::vector<Grouped> Bulk;
    std::deque<Shown> Stores;
  };
  /// A copy that ends on an mbarrier, or else the arrivals of lanes after their small copies or
  /// their products.
  struct Signal {
    Mbarrier *Target;
    BlockRunner *Issuer;
    uint64_t Number; ///< Of its event.
    std::unique_ptr<BulkCopy> Copy;
    uint32_t Warp = 0, Lanes = 0;
    uint64_t Mark = 0;
    bool FollowsProducts = false;
  };

  WarpState &stateOf(const BlockRunner &Block, uint32_t Warp);
  TensorCore &coreOf(const BlockRunner &Block);
  void landAllOf(BlockRunner &Block);
  std::unique_ptr<BulkCopy> newCopy();
  void land(std::unique_ptr<BulkCopy> Copy, const BlockRunner &Issuer, bool IsGlobal);
  void issueBulk(const AsyncCall &Call, uint32_t Lanes);
  void showSmallCopies(const AsyncCall &Call);
  void issueStores(const AsyncCall &Call);
  bool repeatsStore(const AsyncCall &Call, uint32_t Lanes);
  void multicast(const AsyncCall &Call, unsigned Lane, const BulkCopy &Model, Mbarrier *Own);
  void waitForGroups(const AsyncCall &Call);
  void landBulkGroups(const BlockRunner &Block, WarpState &Warp, uint32_t Lanes, int64_t Allowed);

  // Mbarriers.cpp
  static Mbarrier *findMbarrier(const AsyncCall &Call, unsigned Lane, uint64_t Address);
  static uint32_t ranksOf(const AsyncCall &Call, unsigned Lane);
  void addSignal(const AsyncCall &Call, uint32_t Lanes, Signal Added);
  void landSignal(size_t Index);
  void landNextSignal(Mbarrier &Target);
  void advance(BlockRunner &By, Mbarrier &Target, uint32_t Arrivals, int32_t Bytes);
  void initialize(const AsyncCall &Call, unsigned Lane);
  void arrive(const AsyncCall &Call);
  void arriveAfterCopies(const AsyncCall &Call);
  void arriveAfterProducts(const AsyncCall &Call, unsigned Lane);
  bool isOver(Mbarrier &Target, unsigned Phase);
  void test(const AsyncCall &Call);

  std::vector<std::unique_ptr<WarpState>> Warps;
  std::vector<std::unique_ptr<TensorCore>> Cores; ///< By rank.
  std::vector<Signal> Signals;                    ///< Oldest first.
  std::unordered_map<uint64_t, Filling> Fillings;
  std::vector<std::unique_ptr<BulkCopy>> Spare;
  std::unique_ptr<BulkCopy> Planned; ///< Kept here, since a fault abandons the stack.
  unsigned TurnsWaited = 0;          ///< Since the last copy was issued.
  bool HasProgressed = false;
};

} // namespace waste::exec
