#include "devrt/engine/exec/TensorMemory.h"

#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/WarpLayout.h"

#include <cstring>

namespace waste::exec {
namespace {

using report::Kind;
using std::to_string;

std::string rangeOf(const char *Noun, uint32_t First, uint32_t Count) {
  return Noun + (Count == 1 ? " " + to_string(First)
                            : "s " + to_string(First) + " to " + to_string(First + Count - 1));
}

void addNote(std::vector<report::Note> &Notes, const abi::Site &Site, std::string Text) {
  Notes.push_back({{Site.File, Site.Line, Site.Column}, std::move(Text)});
  std::ranges::copy(noteCallers(Site.InlinedAt), std::back_inserter(Notes));
}

} // namespace

std::vector<report::Note> TensorMemory::noteAllocations() const {
  std::vector<report::Note> Notes;
  for (uint32_t Column = 0; Column < abi::TensorColumns; Column += UnitColumns)
    if (const Unit &Each = Units[Column / UnitColumns];
        Each.isAllocated() && Each.FirstColumn == Column)
      addNote(Notes, *Each.AllocatedAt,
              rangeOf("column", Column, Each.Columns) + " are allocated here");
  return Notes;
}

bool TensorMemory::allocate(const AsyncCall &Call) {
  const unsigned Lane = Call.firstLane();
  const uint32_t Columns = Call.operand(abi::Amount, Lane);
  auto Refuse = [&](Kind What, const char *Why, Outcome Result, std::vector<report::Note> Notes) {
    Call.report(Lane, What, "'tcgen05.alloc' of " + to_string(Columns) + " columns, " + Why, Result,
                std::move(Notes));
  };
  if (!std::has_single_bit(Columns) || Columns < UnitColumns || Columns > abi::TensorColumns)
    Refuse(Kind::BadInstruction, "which is not a power of two from 32 to 512,",
           Outcome::IllegalInstruction, {});
  if (GaveUpAt) {
    std::vector<report::Note> Notes;
    addNote(Notes, *GaveUpAt, "it does so here");
    Refuse(Kind::BadInstruction, "after the block has given up allocating,",
           Outcome::IllegalInstruction, std::move(Notes));
  }
  for (uint32_t First = 0; First < abi::TensorColumns; First += Columns) {
    if (std::ranges::any_of(unitsOf(First, Columns), &Unit::isAllocated))
      continue;
    std::ranges::fill(unitsOf(First, Columns),
                      Unit{Call.Site.Place, nullptr, Call.Warp, First, Columns});
    const uint64_t Slot = Call.operand(abi::To, Lane);
    if (char *Memory =
            Call.resolveShared(Lane, {Slot, sizeof First, sizeof First, abi::AccessKind::Write})) {
      Call.raiseForLane(abi::Writing, Lane, Slot, sizeof First);
      std::memcpy(Memory, &First, sizeof First);
      noteDefined(Call.Block, Slot, sizeof First);
    }
    return true;
  }
  if (std::ranges::all_of(
          Units, [&](const Unit &Each) { return !Each.isAllocated() || Each.Warp == Call.Warp; }))
    Refuse(Kind::Deadlock, "which waits for ever for those that its own warp holds,", Outcome::Trap,
           noteAllocations());
  return false;
}

void TensorMemory::release(const AsyncCall &Call) {
  const unsigned Lane = Call.firstLane();
  const TensorAddress At(Call.operand(abi::From, Lane));
  const uint32_t Columns = Call.operand(abi::Amount, Lane);
  // An allocation may be freed in parts.
  if (At.Column % UnitColumns || !std::has_single_bit(Columns) || Columns < UnitColumns ||
      uint64_t{At.Column} + Columns > abi::TensorColumns ||
      !std::ranges::all_of(unitsOf(At.Column, Columns), &Unit::isAllocated))
    return Call.report(Lane, Kind::InvalidFree,
                       "'tcgen05.dealloc' of " + rangeOf("column", At.Column, Columns) +
                           ", which are no allocation,",
                       Outcome::IllegalInstruction, noteAllocations());
  for (Unit &Each : unitsOf(At.Column, Columns))
    Each.FreedAt = Call.Site.Place;
  ClusterRunner &Cluster = Call.Block.cluster();
  const uint64_t Address = std::bit_cast<uint64_t>(Call.Block.block().Shared) +
                           Cluster.tensorOffset() + TensorAddress(0, At.Column).offset();
  Call.raiseForLane(abi::Writing, Lane, Address, size_t{Columns} * abi::ColumnBytes);
  if (followsValues())
    Cluster.Values.renew(Address, size_t{Columns} * abi::ColumnBytes);
}

void TensorMemory::check(const AsyncCall &Call, unsigned Lane, const char *Subject,
                         const Cells &Wanted) const {
  const auto [FirstLane, FirstColumn] = Wanted.First;
  const uint32_t End = FirstColumn + Wanted.Columns;
  const uint32_t Lanes = (Wanted.QuarterCount - 1) * abi::WarpSize + Wanted.Lanes;
  auto In = [&](const char *Noun, uint32_t First, uint32_t Count) {
    return Subject + (" in " + rangeOf(Noun, First, Count)) + " of tensor memory, ";
  };
  if (Wanted.Columns == 0)
    return;
  if (FirstLane + Lanes > abi::TensorLanes)
    return Call.report(Lane, Kind::OutOfBounds, In("lane", FirstLane, Lanes) + "which has 128,",
                       Outcome::IllegalAddress);
  if (End > abi::TensorColumns)
    return Call.report(Lane, Kind::OutOfBounds,
                       In("column", FirstColumn, Wanted.Columns) + "which has 512,",
                       Outcome::IllegalAddress, noteAllocations());
  for (uint32_t Index = FirstColumn / UnitColumns; Index * UnitColumns < End; ++Index) {
    const Unit &Each = Units[Index];
    if (Each.isAllocated())
      continue;
    std::vector<report::Note> Notes = noteAllocations();
    if (Each.FreedAt)
      addNote(Notes, *Each.FreedAt, "they are freed here");
    return Call.report(
        Lane, Each.FreedAt ? Kind::UseAfterFree : Kind::OutOfBounds,
        In("column", FirstColumn, Wanted.Columns) +
            (Each.FreedAt ? "which the block has freed," : "beyond what the block has allocated,"),
        Outcome::Success, std::move(Notes));
  }
}

/// A GPU gives a warp its own quarter whichever it names, and libraries name the first for all.
uint32_t TensorMemory::locate(const AsyncCall &Call) const {
  const unsigned Lane = Call.firstLane(), Lanes = Call.Site.Form.Detail;
  const char *Subject =
      Call.Site.Form.Op == abi::AsyncOp::LoadColumns ? "'tcgen05.ld'" : "'tcgen05.st'";
  const TensorAddress Named(Call.operand(abi::From, Lane));
  const uint32_t Own = Call.Warp % Quarters * abi::WarpSize;
  const bool Fits = Named.Lane % abi::WarpSize + Lanes <= abi::WarpSize;
  if (!Fits || (Named.Lane >= abi::WarpSize && Named.Lane - Own >= abi::WarpSize))
    Call.report(Lane, Kind::OutOfBounds,
                Subject + (" in " + rangeOf("lane", Named.Lane, Lanes)) +
                    " of tensor memory, by warp " + to_string(Call.Warp) + ", which has only " +
                    rangeOf("lane", Own, abi::WarpSize) + ",",
                Outcome::Success,
                {{{}, "a warp's lanes start at 32 times its number in the block, modulo 128"}});
  const TensorAddress At(Own + (Fits ? Named.Lane % abi::WarpSize : 0), Named.Column);
  check(Call, Lane, Subject,
        {At, static_cast<unsigned>(Call.operand(abi::Amount, Lane)), Lanes, 1});
  return Call.Block.rank() * ClusterRunner::RankStride + Call.Block.cluster().tensorOffset() +
         At.offset();
}

void TensorMemory::endBlock(BlockRunner &Block) {
  const auto *Left = std::ranges::find_if(Units, &Unit::isAllocated);
  if (Left == Units.end()) {
    *this = {};
    return;
  }
  Block.block().ThreadIdx = indexOf(uint64_t{Left->Warp} * abi::WarpSize, Block.block().BlockDim);
  if (!report::countIfRepeat(Kind::TensorMemoryLeak, Left->AllocatedAt->File,
                             Left->AllocatedAt->Line))
    reportFromKernel(Block, *Left->AllocatedAt,
                     {Kind::TensorMemoryLeak,
                      "a block ends without freeing its tensor memory",
                      "allocated",
                      {{{}, "the warp must give all of it back with 'tcgen05.dealloc'"}},
                      true});
  Block.grid().fail(Outcome::TensorMemoryLeak);
  Block.abandon();
}

} // namespace waste::exec
