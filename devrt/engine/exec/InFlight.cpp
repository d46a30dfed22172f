#include "devrt/engine/exec/InFlight.h"

#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/Meter.h"
#include "devrt/engine/exec/WarpLayout.h"

namespace waste::exec {
namespace {

using abi::AsyncOp;

/// Bounds the memory of a program that never waits.
constexpr size_t MaxBulkCopies = 1024;
/// Far more turns than lie between a copy and its wait.
constexpr unsigned Patience = 1024;

} // namespace

InFlight::WarpState &InFlight::stateOf(const BlockRunner &Block, uint32_t Warp) {
  std::unique_ptr<WarpState> &State = Warps[Block.rank() * MaxWarps + Warp];
  if (!State)
    State = std::make_unique<WarpState>();
  return *State;
}

std::unique_ptr<BulkCopy> InFlight::newCopy() {
  if (Spare.empty())
    return std::make_unique<BulkCopy>();
  std::unique_ptr<BulkCopy> Last = std::move(Spare.back());
  Spare.pop_back();
  return Last;
}

void InFlight::land(std::unique_ptr<BulkCopy> Copy, const BlockRunner &Issuer, bool IsGlobal) {
  const Meter *Metered = Issuer.grid().Metered;
  Copy->land(Metered && IsGlobal ? Metered->Writes : nullptr);
  Spare.push_back(std::move(Copy));
}

void InFlight::issueBulk(const AsyncCall &Call, unsigned Lane) {
  if (!Planned)
    Planned = newCopy();
  if (Call.Site.Form.Op == AsyncOp::TensorCopy)
    Planned->planTensor(Call, Lane);
  else
    Planned->planPlain(Call, Lane);
  Planned->showPieces(Call, Lane);
  if (Call.has(abi::Multicasts))
    return multicast(Call, Lane, *Planned);
  Planned->showTile(Call, Lane);
  if (Call.has(abi::Signals)) {
    Mbarrier *Target = findMbarrier(Call, Lane, Call.operand(abi::Mbarrier, Lane));
    return addSignal(Call, Lane, {Target, &Call.Block, std::move(Planned)});
  }
  WarpState &Warp = stateOf(Call.Block, Call.Warp);
  if (Warp.Bulk.size() == MaxBulkCopies)
    landBulkGroups(Call.Block, Warp, UINT32_MAX, -1);
  Warp.Bulk.push_back({std::move(Planned), Lane, Warp.Committed[abi::BulkGroups][Lane]});
}

/// Each block gets the bytes, and the signal, at the same place in its own shared memory.
void InFlight::multicast(const AsyncCall &Call, unsigned Lane, const BulkCopy &Model) {
  const ClusterRunner &Cluster = Call.Block.cluster();
  const uint32_t Ranks = Call.operand(abi::Ranks, Lane);
  if (Ranks >> Cluster.size())
    Call.report(Lane, report::Kind::BadCopy,
                "multicast to block " + std::to_string(std::bit_width(Ranks) - 1) +
                    " of a cluster of " + std::to_string(Cluster.size()),
                Outcome::IllegalInstruction);
  auto *Own = reinterpret_cast<char *>(findMbarrier(Call, Lane, Call.operand(abi::Mbarrier, Lane)));
  forEachLane(Ranks, [&](unsigned Rank) {
    auto InRank = [&](const char *Place) {
      return Place ? Cluster.shared() + (Place - Cluster.shared()) % Cluster.sharedStride() +
                         size_t{Rank} * Cluster.sharedStride()
                   : nullptr;
    };
    std::unique_ptr<BulkCopy> Copy = newCopy();
    *Copy = Model;
    Copy->Tile = InRank(Model.Tile);
    Copy->showTile(Call, Lane);
    addSignal(Call, Lane,
              {reinterpret_cast<Mbarrier *>(InRank(Own)), &Call.Block, std::move(Copy)});
  });
}

/// With -1 allowed, that includes the open group.
void InFlight::landBulkGroups(const BlockRunner &Block, WarpState &Warp, uint32_t Lanes,
                              int64_t Allowed) {
  for (Grouped &Each : Warp.Bulk)
    if ((Lanes >> Each.Lane & 1) &&
        Warp.Committed[abi::BulkGroups][Each.Lane] - Each.Group > Allowed)
      land(std::move(Each.Copy), Block, true);
  std::erase_if(Warp.Bulk, [](const Grouped &Each) { return !Each.Copy; });
}

/// A wait for the reads of bulk copies completes their writes too.
void InFlight::waitForGroups(const AsyncCall &Call) {
  WarpState &Warp = stateOf(Call.Block, Call.Warp);
  Call.forEachParty([&](unsigned First, uint32_t Party) {
    const uint32_t Allowed = Call.operand(abi::Amount, First);
    if (Call.Site.Form.Detail == abi::SmallGroups)
      Warp.Small.landGroups(Party, Warp.Committed[abi::SmallGroups], Allowed);
    else if (Call.Site.Form.Detail == abi::BulkGroups)
      landBulkGroups(Call.Block, Warp, Party, Allowed);
    else if (First == 0)
      Call.Block.Matrices.groupOf(Call.Warp).wait(Call.Warp % WarpGroup::Size, Allowed,
                                                  *Call.Site.Place);
  });
}

uint64_t InFlight::perform(const AsyncCall &Call) {
  switch (Call.Site.Form.Op) {
  case AsyncOp::SmallCopy: {
    WarpState &Warp = stateOf(Call.Block, Call.Warp);
    Warp.Small.issue(Call, Warp.Committed[abi::SmallGroups]);
    TurnsWaited = 0;
    return 0;
  }
  case AsyncOp::BulkCopy:
  case AsyncOp::TensorCopy:
    forEachLane(Call.Lanes, [&](unsigned Lane) { issueBulk(Call, Lane); });
    TurnsWaited = 0;
    return 0;
  case AsyncOp::Commit: {
    LaneCounts &Committed = stateOf(Call.Block, Call.Warp).Committed[Call.Site.Form.Detail];
    forEachLane(Call.Lanes, [&](unsigned Lane) { ++Committed[Lane]; });
    if (Call.Site.Form.Detail == abi::MatrixGroups && Call.firstLane() == 0)
      Call.Block.Matrices.groupOf(Call.Warp).commit(Call.Warp % WarpGroup::Size);
    return 0;
  }
  case AsyncOp::WaitForGroups:
    waitForGroups(Call);
    return 0;
  case AsyncOp::MatrixRead:
  case AsyncOp::ProxyFence:
    return 0;
  case AsyncOp::Initialize:
    forEachLane(Call.Lanes, [&](unsigned Lane) { initialize(Call, Lane); });
    return 0;
  case AsyncOp::ArriveAfterCopies:
    arriveAfterCopies(Call);
    return 0;
  case AsyncOp::Arrive:
    arrive(Call);
    break;
  case AsyncOp::Test:
    test(Call);
    break;
  }
  return Call.Operands.ByLane[0][Call.firstLane()];
}

/// Stores go first, since a load that nobody wants may be over their sources.
void InFlight::landAllOf(BlockRunner &Block) {
  for (const auto &Warp : std::span(Warps).subspan(size_t{Block.rank()} * MaxWarps, MaxWarps))
    if (Warp)
      landBulkGroups(Block, *Warp, UINT32_MAX, -1);
  for (size_t Index = 0; Index < Signals.size();)
    if (Signals[Index].Issuer == &Block)
      landSignal(Index);
    else
      ++Index;
  for (const auto &Warp : std::span(Warps).subspan(size_t{Block.rank()} * MaxWarps, MaxWarps))
    if (Warp)
      Warp->Small.landAll();
}

void InFlight::noteWaiting(BlockRunner &Block) {
  // Any of the cluster's blocks may be the one that counts a given turn.
  if (++TurnsWaited >= Patience * Block.cluster().size())
    landAllOf(Block);
}

extern "C" uint64_t __wasteWarpAsync(const abi::AsyncSite *Site, abi::Warp *Warp, uint32_t Lanes,
                                     uint32_t Varying, abi::AsyncOperands *Operands) {
  BlockRunner &Self = *BlockRunner::running();
  InFlight &Issued = Self.cluster().inFlight();
  return Issued.perform(
      {Self, Issued.Regions, *Site, Warp, Warp->Index, Lanes, Varying, *Operands});
}

extern "C" uint64_t __wasteThreadAsync(const abi::AsyncSite *Site, uint64_t To, uint64_t From,
                                       uint64_t Mbarrier, uint64_t Amount, uint64_t Ranks,
                                       uint64_t First, uint64_t Second, uint64_t Third) {
  BlockRunner &Self = *BlockRunner::running();
  InFlight &Issued = Self.cluster().inFlight();
  const auto Thread =
      static_cast<uint32_t>(numberOf(Self.block().ThreadIdx, Self.block().BlockDim));
  abi::AsyncOperands Operands;
  std::ranges::copy(std::array{To, From, Mbarrier, Amount, Ranks, First, Second, Third},
                    Operands.Common);
  return Issued.perform({Self, Issued.Regions, *Site, nullptr, Thread / abi::WarpSize,
                         1U << Thread % abi::WarpSize, 0, Operands});
}

} // namespace waste::exec
