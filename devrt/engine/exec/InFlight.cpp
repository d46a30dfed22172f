#include "devrt/engine/exec/InFlight.h"

#include "devrt/base/options/Options.h"
#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/Meter.h"
#include "devrt/engine/exec/SharedMatrices.h"
#include "devrt/engine/exec/WarpLayout.h"

#include <cstring>

namespace waste::exec {
namespace {

using abi::AsyncOp;

/// Bounds the memory of a program that never waits.
constexpr size_t MaxBulkCopies = 1024;
/// Far more turns than lie between a copy and its wait.
constexpr unsigned Patience = 1024;

bool isPlainStore(const AsyncCall &Call) {
  return !Call.has(abi::Signals) && Call.Site.Form.Reduces == abi::Reduction::None;
}

/// The threads that read a matrix take its pieces in turn. Returns the number of the start.
uint64_t showMatrix(const AsyncCall &Call) {
  const unsigned Bands = Call.Site.Form.Detail, InGroup = Call.Warp % WarpGroup::Size;
  const bool IsOwn = Call.has(abi::IsPerWarp);
  const SharedMatrix Matrix{Call.operand(abi::From, Call.firstLane()), Call.has(abi::IsTransposed),
                            IsOwn ? InGroup * Bands : 0, Bands,
                            static_cast<unsigned>(Call.operand(abi::Amount, Call.firstLane()))};
  const unsigned Count = Bands * Matrix.Depth * matrix::TileLines;
  const uint64_t Number = Call.tell(AsyncEvent::Starts, Call.Lanes);
  for (unsigned First = IsOwn ? 0 : InGroup * abi::WarpSize; First < Count;
       First += (IsOwn ? 1 : WarpGroup::Size) * abi::WarpSize) {
    const uint32_t Lanes =
        Call.Lanes & UINT32_MAX >> (abi::WarpSize - std::min(Count - First, abi::WarpSize));
    uint64_t Addresses[abi::WarpSize]{};
    forEachLane(Lanes, [&](unsigned Lane) {
      Addresses[Lane] =
          std::bit_cast<uint64_t>(Call.Block.block().Shared) + offsetOfPiece(Matrix, First + Lane);
    });
    Call.raise(abi::Reading, Lanes, Addresses, Addresses);
  }
  Call.tell(AsyncEvent::IsIssued, Call.Lanes);
  return Number;
}

void clear(const AsyncCall &Call, unsigned Lane) {
  const uint64_t Address = Call.operand(abi::To, Lane), Size = Call.operand(abi::Amount, Lane);
  if (Size % sizeof(uint64_t) != 0 || Size > ClusterRunner::RankStride)
    Call.report(Lane, report::Kind::BadCopy,
                "'st.bulk' of " + std::to_string(Size) +
                    " bytes, which is not a multiple of 8 up to 16 MiB,",
                Outcome::IllegalInstruction);
  const Reach Wanted{Address, static_cast<uint32_t>(Size), sizeof(uint64_t),
                     abi::AccessKind::Write};
  if (char *Memory = Size ? Call.resolveShared(Lane, Wanted) : nullptr) {
    Call.raiseForLane(abi::Writing, Lane, Address, Size);
    std::memset(Memory, 0, Size);
    noteDefined(Call.Block, Address, Size);
  }
}

} // namespace

TensorCore &InFlight::coreOf(const BlockRunner &Block) {
  std::unique_ptr<TensorCore> &Core = Cores[Block.rank()];
  if (!Core)
    Core = std::make_unique<TensorCore>(Block);
  return *Core;
}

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

/// Where a tile is smaller than the block, several threads make the same copy. That is no race, so
/// only the first is shown.
void InFlight::showSmallCopies(const AsyncCall &Call) {
  const uint64_t *To = Call.byLane(abi::To), *From = Call.byLane(abi::From);
  uint64_t Sizes[abi::WarpSize]{};
  uint32_t Writing = 0, Reading = 0;
  forEachLane(Call.Lanes, [&](unsigned Lane) {
    Sizes[Lane] = std::min<uint64_t>(Call.operand(abi::Amount, Lane), Call.Site.Form.Detail);
    const Filling Own{Sizes[Lane] ? From[Lane] : 0, Call.Block.blockNumber(),
                      Call.Warp * abi::WarpSize + Lane};
    Filling &Last = Fillings.try_emplace(To[Lane], Own).first->second;
    if (Last.Source == Own.Source && Last.Block == Own.Block && Last.Thread != Own.Thread)
      return;
    Last = Own;
    Writing |= 1U << Lane;
    Reading |= uint32_t{Sizes[Lane] != 0} << Lane;
  });
  Call.tell(AsyncEvent::Starts, Call.Lanes);
  Call.raise(abi::Reading, Reading, From, Sizes);
  Call.raise(abi::Writing, Writing, To, Sizes);
  Call.tell(AsyncEvent::IsIssued, Call.Lanes);
}

/// Libraries have all lanes of a warp issue the same store, which is no race.
void InFlight::issueStores(const AsyncCall &Call) {
  const LaneCounts &Committed = stateOf(Call.Block, Call.Warp).Committed[abi::BulkGroups];
  for (uint32_t Left = Call.Lanes; Left;) {
    uint32_t Alike = 0;
    forEachLane(Call.partyAmong(Left), [&](unsigned Lane) {
      Alike |= uint32_t{Committed[Lane] == Committed[std::countr_zero(Left)]} << Lane;
    });
    issueBulk(Call, Alike);
    Left &= ~Alike;
  }
}

/// For lanes that come one by one.
bool InFlight::repeatsStore(const AsyncCall &Call, uint32_t Lanes) {
  constexpr size_t MostRemembered = 64;
  std::deque<Shown> &Stores = stateOf(Call.Block, Call.Warp).Stores;
  Shown Own{{}, Lanes};
  for (unsigned Which = 0; Which < abi::AsyncOperandCount; ++Which)
    Own.Operands[Which] = Call.operand(Which, std::countr_zero(Lanes));
  if (auto Found = std::ranges::find(Stores, Own.Operands, &Shown::Operands);
      Found != Stores.end()) {
    const bool Repeats = !(Found->Lanes & Lanes);
    Found->Lanes = Repeats ? Found->Lanes | Lanes : Lanes;
    return Repeats;
  }
  if (Stores.size() == MostRemembered)
    Stores.pop_front();
  Stores.push_back(Own);
  return false;
}

/// The lanes make one copy between them.
void InFlight::issueBulk(const AsyncCall &Call, uint32_t Lanes) {
  const unsigned Lane = std::countr_zero(Lanes);
  if (!Planned)
    Planned = newCopy();
  if (Call.Site.Form.Op == AsyncOp::TensorCopy)
    Planned->planTensor(Call, Lane);
  else if (Call.Site.Form.Op == AsyncOp::CancelCluster)
    Planned->planAnswer(Call, Lane);
  else
    Planned->planPlain(Call, Lane);
  const bool Signals = Call.has(abi::Signals);
  Mbarrier *Target =
      Signals ? findMbarrier(Call, Lane, Call.operand(abi::Mbarrier, Lane)) : nullptr;
  if (Call.has(abi::Multicasts))
    return multicast(Call, Lane, *Planned, Target);
  Planned->passShadows(Call);
  uint64_t Number = 0;
  if (Call.isObserved() && !(isPlainStore(Call) && repeatsStore(Call, Lanes))) {
    Number = Call.tell(AsyncEvent::Starts, 1U << Lane, Target);
    Planned->showPieces(Call, Lane);
    Planned->showTile(Call, Lane);
    Call.tell(AsyncEvent::IsIssued, 1U << Lane);
  }
  if (Signals)
    return addSignal(Call, 1U << Lane, {Target, &Call.Block, Number, std::move(Planned)});
  WarpState &Warp = stateOf(Call.Block, Call.Warp);
  if (Warp.Bulk.size() == MaxBulkCopies)
    landBulkGroups(Call.Block, Warp, UINT32_MAX, -1);
  Warp.Bulk.push_back({std::move(Planned), Lanes, Warp.Committed[abi::BulkGroups][Lane]});
}

/// The blocks that a multicast goes to.
uint32_t InFlight::ranksOf(const AsyncCall &Call, unsigned Lane) {
  const unsigned Size = Call.Block.cluster().size();
  if (Call.Site.Form.Op == AsyncOp::CancelCluster)
    return (1U << Size) - 1;
  const uint32_t Ranks = Call.operand(abi::Ranks, Lane);
  if (Ranks >> Size)
    Call.report(Lane, report::Kind::BadCopy,
                "multicast to block " + std::to_string(std::bit_width(Ranks) - 1) +
                    " of a cluster of " + std::to_string(Size),
                Outcome::IllegalInstruction);
  return Ranks;
}

/// Each block gets the bytes, and the signal, at the same place in its own shared memory. In pairs,
/// the signal goes to the even or the odd block, as the mbarrier's address does.
void InFlight::multicast(const AsyncCall &Call, unsigned Lane, const BulkCopy &Model,
                         Mbarrier *Own) {
  const ClusterRunner &Cluster = Call.Block.cluster();
  const uint32_t Ranks = ranksOf(Call, Lane);
  const unsigned Parity = Cluster.rankOf(std::bit_cast<uint64_t>(Own)) % 2;
  Model.showPieces(Call, Lane);
  forEachLane(Ranks, [&](unsigned Rank) {
    std::unique_ptr<BulkCopy> Copy = newCopy();
    *Copy = Model;
    Copy->Tile = Cluster.inRank(Model.Tile, Rank);
    const unsigned Told = Call.has(abi::InPairs) ? (Rank & ~1U) | Parity : Rank;
    Mbarrier *Target = Cluster.inRank(Own, std::min(Told, Cluster.size() - 1));
    const uint64_t Number = Call.tell(AsyncEvent::Starts, 1U << Lane, Target);
    Copy->showTile(Call, Lane);
    Copy->passShadows(Call);
    Call.tell(AsyncEvent::IsIssued, 1U << Lane);
    addSignal(Call, 1U << Lane, {Target, &Call.Block, Number, std::move(Copy)});
  });
}

/// With -1 allowed, that includes the open group.
void InFlight::landBulkGroups(const BlockRunner &Block, WarpState &Warp, uint32_t Lanes,
                              int64_t Allowed) {
  for (Grouped &Each : Warp.Bulk)
    if (const uint32_t Waiting = Lanes & Each.Lanes;
        Waiting &&
        Warp.Committed[abi::BulkGroups][std::countr_zero(Waiting)] - Each.Group > Allowed)
      land(std::move(Each.Copy), Block, true);
  std::erase_if(Warp.Bulk, [](const Grouped &Each) { return !Each.Copy; });
}

/// A wait for the reads of bulk copies completes their writes too.
void InFlight::waitForGroups(const AsyncCall &Call) {
  WarpState &Warp = stateOf(Call.Block, Call.Warp);
  Call.forEachParty([&](unsigned First, uint32_t Party) {
    const uint32_t Allowed = Call.operand(abi::Amount, First);
    Call.tell(AsyncEvent::Waits, Party, nullptr, Allowed);
    if (Call.Site.Form.Detail == abi::SmallGroups)
      Warp.Small.landGroups(Party, Warp.Committed[abi::SmallGroups], Allowed);
    else if (Call.Site.Form.Detail == abi::BulkGroups)
      landBulkGroups(Call.Block, Warp, Party, Allowed);
    else if (Call.Site.Form.Detail == abi::MatrixGroups && First == 0)
      Call.Block.Matrices.groupOf(Call.Warp).wait(Call.Warp % WarpGroup::Size, Allowed,
                                                  *Call.Site.Place);
  });
}

uint64_t InFlight::perform(const AsyncCall &Call) {
  switch (Call.Site.Form.Op) {
  case AsyncOp::SmallCopy: {
    WarpState &Warp = stateOf(Call.Block, Call.Warp);
    if (Call.isObserved())
      showSmallCopies(Call);
    Warp.Small.issue(Call, Warp.Committed[abi::SmallGroups]);
    TurnsWaited = 0;
    return 0;
  }
  case AsyncOp::BulkCopy:
  case AsyncOp::TensorCopy:
  case AsyncOp::CancelCluster:
    if (isPlainStore(Call))
      issueStores(Call);
    else
      forEachLane(Call.Lanes, [&](unsigned Lane) { issueBulk(Call, 1U << Lane); });
    TurnsWaited = 0;
    return 0;
  case AsyncOp::Commit: {
    LaneCounts &Committed = stateOf(Call.Block, Call.Warp).Committed[Call.Site.Form.Detail];
    forEachLane(Call.Lanes, [&](unsigned Lane) { ++Committed[Lane]; });
    Call.tell(AsyncEvent::Commits, Call.Lanes);
    if (Call.Site.Form.Detail == abi::MatrixGroups && Call.firstLane() == 0)
      Call.Block.Matrices.groupOf(Call.Warp).commit(Call.Warp % WarpGroup::Size);
    return 0;
  }
  case AsyncOp::WaitForGroups:
    waitForGroups(Call);
    return 0;
  case AsyncOp::ProxyFence:
    Call.tell(AsyncEvent::FencesProxy, Call.Lanes);
    return 0;
  case AsyncOp::UseSums:
    Call.forEachParty([&](unsigned First, uint32_t Party) {
      Call.tell(AsyncEvent::UsesSums, Party, nullptr, Call.operand(abi::Amount, First));
    });
    return 0;
  case AsyncOp::MatrixRead:
    std::ranges::fill(Call.Operands.ByLane[0],
                      runOptions().Checks & CheckRace ? showMatrix(Call) : 0);
    break;
  case AsyncOp::Initialize:
    forEachLane(Call.Lanes, [&](unsigned Lane) {
      initialize(Call, Lane);
      noteDefined(Call.Block, Call.operand(abi::Mbarrier, Lane), sizeof(Mbarrier));
    });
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
  case AsyncOp::Clear:
    forEachLane(Call.Lanes, [&](unsigned Lane) { clear(Call, Lane); });
    return 0;
  case AsyncOp::AllocateColumns:
    std::ranges::fill(Call.Operands.ByLane[0], coreOf(Call.Block).Memory.allocate(Call));
    break;
  case AsyncOp::FreeColumns:
    coreOf(Call.Block).Memory.release(Call);
    return 0;
  case AsyncOp::GiveUpAllocating:
    coreOf(Call.Block).Memory.giveUpAllocating(Call);
    return 0;
  case AsyncOp::LoadColumns:
  case AsyncOp::StoreColumns:
    std::ranges::fill(Call.Operands.ByLane[0], coreOf(Call.Block).Memory.locate(Call));
    Call.tell(AsyncEvent::Starts, Call.Lanes);
    break;
  case AsyncOp::EndAccess:
    Call.tell(AsyncEvent::IsIssued, Call.Lanes);
    return 0;
  case AsyncOp::MultiplyIntoColumns:
  case AsyncOp::CopyToColumns:
  case AsyncOp::ShiftColumns:
    forEachLane(Call.Lanes, [&](unsigned Lane) { coreOf(Call.Block).issue(Call, Lane); });
    TurnsWaited = 0;
    return 0;
  case AsyncOp::ArriveAfterProducts:
    forEachLane(Call.Lanes, [&](unsigned Lane) { arriveAfterProducts(Call, Lane); });
    return 0;
  }
  return Call.Operands.ByLane[0][Call.firstLane()];
}

/// Stores go first, since a load that nobody wants may be over their sources.
void InFlight::landAllOf(BlockRunner &Block) {
  if (TensorCore *Core = Cores[Block.rank()].get())
    Core->runUpTo(Core->mark());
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

void InFlight::endBlock(BlockRunner &Block) {
  landAllOf(Block);
  if (TensorCore *Core = Cores[Block.rank()].get())
    Core->Memory.endBlock(Block);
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
