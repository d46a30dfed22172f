#include "devrt/engine/exec/TensorCore.h"

#include "devrt/engine/exec/ClusterRunner.h"

namespace waste::exec {

/// Bounds the memory of a program that never waits.
constexpr size_t MaxWaiting = 1024;

TensorSpace TensorCore::spaceOf(const TensorOperation &Issued) const {
  const ClusterRunner &Cluster = Owner.cluster();
  const unsigned First = Owner.rank() / Issued.Blocks * Issued.Blocks;
  return {{Cluster.shared(First), Cluster.shared(First + Issued.Blocks - 1)},
          Cluster.tensorOffset()};
}

/// The blocks of a pair have the same variables, and allocate together. False if it cannot run.
bool TensorCore::check(const AsyncCall &Call, unsigned Lane, const TensorOperation &Issued) const {
  Memory.check(Call, Lane, Issued.name(), Issued.Target);
  Memory.check(Call, Lane, "read of A by 'tcgen05.mma'", Issued.AInColumns);
  Memory.check(Call, Lane, "read of metadata by 'tcgen05.mma'", Issued.Metadata);
  for (const Cells *Scales : {&Issued.ScalesOfA, &Issued.ScalesOfB})
    Memory.check(Call, Lane, "read of scales by 'tcgen05.mma'", *Scales);
  for (const SharedMatrix *Matrix : {&Issued.A, &Issued.B})
    if (std::optional<std::string> Where =
            Matrix->Bands ? findOverrun(Owner, *Matrix) : std::nullopt) {
      Call.report(Lane, report::Kind::OutOfBounds,
                  "read of a matrix by " + std::string(Issued.name()) + " " + *Where,
                  Outcome::Success, {{{}, DescriptorAdvice}});
      return false;
    }
  return true;
}

void TensorCore::show(const AsyncCall &Call, unsigned Lane, const TensorOperation &Issued) {
  const TensorSpace Space = spaceOf(Issued);
  // The products of a chain end together, so the first stands for all.
  const std::pair Written(Issued.Target, Call.Warp * abi::WarpSize + Lane);
  const bool IsShown = std::exchange(ShownTarget, Written) == Written;
  Call.tell(AsyncEvent::Starts, 1U << Lane);
  for (unsigned Block = 0; Block < Issued.Blocks; ++Block) {
    const auto Base = std::bit_cast<uint64_t>(Space.Shared[Block]);
    for (const SharedMatrix *Matrix : {&Issued.A, &Issued.B})
      for (unsigned Index = 0; Index < Matrix->pieceCount(); ++Index)
        Call.raiseForLane(abi::Reading, Lane, Base + offsetOfPiece(*Matrix, Index),
                          matrix::LineBytes);
    auto Show = [&](abi::AsyncRole Role, const Cells &Reached) {
      Reached.forEachRange([&](uint32_t Offset, uint32_t Size) {
        Call.raiseForLane(Role, Lane, Base + Space.TensorOffset + Offset, Size);
      });
    };
    Show(Issued.ShiftsA ? abi::Writing : abi::Reading, Issued.AInColumns);
    for (const Cells *Read : {&Issued.Metadata, &Issued.ScalesOfA, &Issued.ScalesOfB})
      Show(abi::Reading, *Read);
    if (!IsShown)
      Show(abi::Writing, Issued.Target);
  }
  Call.tell(AsyncEvent::IsIssued, 1U << Lane);
}

void TensorCore::issue(const AsyncCall &Call, unsigned Lane) {
  const TensorOperation Issued(Call, Lane);
  if (!check(Call, Lane, Issued))
    return;
  if (Call.isObserved() && (runOptions().Checks & CheckRace))
    show(Call, Lane, Issued);
  if (followsValues()) {
    TensorSpace Shadows = spaceOf(Issued);
    for (char *&Each : Shadows.Shared)
      Each = Owner.cluster().Values.shadowOf(Each);
    if (const char *Culprit = passShadows(Issued, Shadows);
        Culprit && (runOptions().Checks & CheckInit))
      Call.report(Lane, report::Kind::Uninitialized,
                  "'tcgen05.mma' with bits that nothing has written in " + std::string(Culprit),
                  Outcome::Success);
  }
  if (Waiting.size() == MaxWaiting)
    runUpTo(mark());
  Waiting.push_back(Issued);
}

void TensorCore::runUpTo(uint64_t Mark) {
  const std::span Due = std::span(Waiting).first(std::max(Mark, Done) - Done);
  for (size_t First = 0, End = 0; First < Due.size(); First = End) {
    for (++End; End < std::min(Due.size(), First + LongestChain); ++End)
      if (!Due[End - 1].isContinuedBy(Due[End]))
        break;
    perform(Due.subspan(First, End - First), spaceOf(Due[First]));
  }
  Done += Due.size();
  Waiting.erase(Waiting.begin(), Waiting.begin() + std::ssize(Due));
}

} // namespace waste::exec
