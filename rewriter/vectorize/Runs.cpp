// A block's accesses are collected into *sets* with the same kind and address, but for a constant.
// Loads will move up to the first of their run and stores down to the last, so a set is closed when
// that would take one of them past an access that it may overlap. Each set is then cut at its gaps.
#include "rewriter/vectorize/Runs.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Costs.h"
#include "rewriter/vectorize/WarpAccesses.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

#include <list>

using namespace llvm;

namespace waste {
namespace {

using cost::MaxRunBytes;

/// These keep the search linear in the size of a block.
constexpr size_t MaxOpenSets = 16, MaxPassed = 64;

struct Placed {
  Access Part;
  Affine Address;
  size_t Position;
};

bool isRead(const Placed &Each) { return Each.Part.Kind == abi::AccessKind::Read; }

/// A pointer that the host passed, or a variable, leads neither to shared nor to local memory.
bool isGlobal(const Access &A) {
  if (A.Object)
    return false;
  const Value *Origin = originOf(A.Address);
  if (const auto *Cast = dyn_cast<IntToPtrInst>(Origin))
    Origin = Cast->getOperand(0);
  const auto *Load = dyn_cast<LoadInst>(Origin);
  const Value *From = Load ? getUnderlyingObject(Load->getPointerOperand()) : nullptr;
  return From ? isa<Argument>(From) && isKnownObject(*From)
              : primitiveCalledBy(*Origin) == Primitive::Variable;
}

bool mayOverlap(const Placed &X, const Placed &Y) {
  const Value *First = X.Part.Object, *Second = Y.Part.Object;
  if (First == Second) {
    const std::optional<int64_t> Distance = distanceBetween(X.Address, Y.Address);
    return !Distance || (*Distance < X.Part.Size && -*Distance < Y.Part.Size);
  }
  // Dynamic shared arrays all start at one place.
  if (First && Second)
    return isa<CallInst>(First) && isa<CallInst>(Second);
  return !isGlobal(X.Part) && !isGlobal(Y.Part);
}

class RunFinder {
public:
  explicit RunFinder(const Shapes &Values) : Values(Values) {}

  std::vector<Run> find(BasicBlock &Block) {
    for (auto [Position, I] : enumerate(Block)) {
      std::optional<Access> Found = Access::of(I);
      if (Found && !I.isAtomic() && !I.isVolatile())
        add({*Found, expandAddress(*Found->Address, I.getDataLayout()), Position});
      else if (I.mayReadOrWriteMemory() && !isAssumeLikeIntrinsic(&I))
        closeIf([](const Set &) { return true; });
    }
    closeIf([](const Set &) { return true; });
    return std::move(Runs);
  }

private:
  struct Set {
    SmallVector<Placed, 4> Members;
    SmallVector<Placed, 0> Passed{}; ///< The stores since its first load.
  };

  static bool fits(const Set &Open, const Placed &Next) {
    const Placed &First = Open.Members.front();
    return First.Part.Kind == Next.Part.Kind && First.Part.Object == Next.Part.Object &&
           distanceBetween(First.Address, Next.Address);
  }

  void add(const Placed &Next) {
    auto Overlaps = [&](const Placed &Earlier) { return mayOverlap(Earlier, Next); };
    closeIf([&](const Set &Each) {
      if (!isRead(Each.Members.front()))
        return any_of(Each.Members, Overlaps) || Each.Members.size() == MaxPassed;
      return (fits(Each, Next) && any_of(Each.Passed, Overlaps)) || Each.Passed.size() == MaxPassed;
    });
    for (Set &Each : Open)
      if (!isRead(Next) && isRead(Each.Members.front()))
        Each.Passed.push_back(Next);
    if (!mayJoinRun(Values, Next.Part))
      return;
    if (auto Same = find_if(Open, [&](const Set &Each) { return fits(Each, Next); });
        Same != Open.end()) {
      Same->Members.push_back(Next);
      return;
    }
    Open.push_back({{Next}});
    if (Open.size() > MaxOpenSets)
      closeIf([Oldest = &Open.front()](const Set &Each) { return &Each == Oldest; });
  }

  void closeIf(function_ref<bool(const Set &)> IsOver) {
    Open.remove_if([&](Set &Each) {
      if (!IsOver(Each))
        return false;
      sort(Each.Members, [](const Placed &X, const Placed &Y) {
        return std::pair(X.Address.Constant, X.Position) <
               std::pair(Y.Address.Constant, Y.Position);
      });
      for (ArrayRef<Placed> Rest = Each.Members; !Rest.empty();)
        Rest = Rest.drop_front(takeRun(Rest));
      return true;
    });
  }

  /// Returns how many of the accesses it has used up.
  size_t takeRun(ArrayRef<Placed> Sorted) {
    const Placed &First = Sorted.front();
    const Shape Address = Values.of(First.Part.Address);
    // The lanes of a longer one would overlap, as those of a stencil do.
    const uint64_t Room =
        Address.IsVarying ? MaxRunBytes : std::min(MaxRunBytes, std::abs(Address.Stride));
    Run Whole;
    for (const Placed &Next : Sorted) {
      const uint64_t Offset = *distanceBetween(First.Address, Next.Address);
      const uint64_t Gap = isRead(Next) ? sizeof(uint32_t) : 0;
      if (Offset > Whole.Span + Gap || Offset + Next.Part.Size > Room ||
          Offset % std::min<uint64_t>(Next.Part.Size, sizeof(uint32_t)) != 0 ||
          Next.Part.Required > First.Part.Required || !isAligned(Next.Part.Required, Offset))
        break;
      if (isRead(Next) == (Next.Position < Sorted[Whole.Anchor].Position))
        Whole.Anchor = Whole.Pieces.size();
      Whole.Pieces.push_back({Next.Part, static_cast<uint32_t>(Offset)});
      Whole.Span = std::max<uint32_t>(Whole.Span, Offset + Next.Part.Size);
    }
    const size_t Count = Whole.Pieces.size();
    if (Count > 1)
      Runs.push_back(std::move(Whole));
    return std::max<size_t>(Count, 1);
  }

  const Shapes &Values;
  std::list<Set> Open;
  std::vector<Run> Runs;
};

} // namespace

bool mayJoinRun(const Shapes &Values, const Access &A) {
  const Shape Address = Values.of(A.Address);
  return isVectorElement(A) && !isa_and_nonnull<AllocaInst, Argument>(A.Object) &&
         !A.Operation->hasMetadata(ByQuadsMark) &&
         (Address.IsVarying || std::abs(Address.Stride) > A.Size);
}

std::vector<Run> findRuns(const Shapes &Values, BasicBlock &Block) {
  return RunFinder(Values).find(Block);
}

} // namespace waste
