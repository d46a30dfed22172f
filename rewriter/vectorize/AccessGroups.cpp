// Emits the instructions of a block, and lets neighbouring accesses share their checks.
//
// Between two calls, accesses whose addresses differ by constants form a group: the fields of a
// struct, the turns of an unrolled loop, the points of a stencil. All groups are checked first,
// each as one range. If they pass, the code runs with no further check; if not, a second copy of it
// runs, in which the runtime does each of those accesses.
#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/MathCalls.h"
#include "rewriter/vectorize/Affine.h"
#include "rewriter/vectorize/Callees.h"
#include "rewriter/vectorize/Runs.h"
#include "rewriter/vectorize/WarpAccesses.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace waste {
namespace {

/// A wider group saves more checks, but fails its own for more rows near the ends of an array.
constexpr int64_t MaxGroupBytes = 8192;
/// Each check that is saved pays for the second copy of this many instructions.
constexpr size_t InstructionsPerCheck = 24;
/// The addresses of all are computed first, and stay live for that long.
constexpr size_t MaxInstructions = 1000;

/// Hints to the optimizer, which speak of one thread.
bool isHint(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getType()->isVoidTy() &&
         (Call->isAssumeLikeIntrinsic() || Call->getIntrinsicID() == Intrinsic::prefetch);
}

bool isCompilerBarrier(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->isInlineAsm() && Call->arg_empty() && Call->getType()->isVoidTy();
}

using RunsByPiece = DenseMap<const Instruction *, const Run *>;

void emitInstruction(WarpBuilder &B, Instruction &I, const RunsByPiece &Runs) {
  const Run *Around = Runs.lookup(&I);
  if (Around && Around->anchor().Part.Operation != &I)
    return;
  B.SetCurrentDebugLocation(I.getDebugLoc());
  if (B.PartsLanes && I.isVolatile())
    keepPartedLanesInStep(B);
  auto Emit = [&] {
    if (Around)
      emitRun(B, *Around);
    else if (auto *Local = dyn_cast<AllocaInst>(&I))
      emitLocal(B, *Local);
    else if (std::optional<Access> Found = Access::of(I))
      emitAccess(B, *Found);
    else if (primitiveCalledBy(I))
      emitPrimitive(B, cast<CallInst>(I));
    else if (traitsOf(I) & HasWarpForm)
      B.Callees.emitCall(B, cast<CallInst>(I));
    else if (isa<FenceInst>(I) || isCompilerBarrier(I))
      B.cloneWith(I, {});
    else if (!I.getType()->isVoidTy())
      emitComputation(B, I);
    else if (!isHint(I))
      emitLaneByLane(B, I);
  };
  if (I.mayReadOrWriteMemory() || I.isIntDivRem() || isSleefCall(I))
    B.emitOperation(Emit);
  else
    Emit();
}

struct Group {
  Access Leader;
  Affine Address;
  int64_t Low, High; ///< From the leader's address.
  CheckedRows Rows{};
};

struct Member {
  size_t GroupIndex;
  int64_t Distance;
};

/// Collects instructions up to the next call, atomic or volatile access, and then emits them.
class AccessGrouper {
public:
  AccessGrouper(WarpBuilder &B, const RunsByPiece &Runs) : B(B), Runs(Runs) {}

  /// False if I must come after all that has been collected.
  bool add(Instruction &I) {
    if (All.size() == MaxInstructions ||
        (Runs.contains(&I) && Runs.lookup(&I)->anchor().Part.Operation == &I))
      return false;
    if (Runs.contains(&I))
      return true;
    bool IsPure = !I.mayReadOrWriteMemory() && !isa<AllocaInst>(I) && !(traitsOf(I) & HasWarpForm);
    std::optional<Access> Found = Access::of(I);
    const bool IsHarmless = isHint(I) || primitiveCalledBy(I) == Primitive::Follow;
    if (!IsPure && !IsHarmless && (!Found || I.isAtomic() || I.isVolatile()))
      return false;
    bool ReadsParameter =
        Found && isa_and_nonnull<Argument>(Found->Object) && isa<Constant>(Found->Address);
    if ((IsPure || ReadsParameter) && !B.Values.of(&I).IsVarying &&
        none_of(I.operands(), [&](Value *Operand) { return Late.contains(Operand); })) {
      Early.push_back(&I);
      All.push_back(&I);
      return true;
    }
    if (Found && movesRows(B, *Found) && !Late.contains(Found->Address))
      join(*Found);
    Late.insert(&I);
    All.push_back(&I);
    return true;
  }

  void emit() {
    SmallVector<Instruction *> Rest(
        make_filter_range(All, [&](auto *I) { return Late.contains(I); }));
    auto IsMember = [&](Instruction *I) { return Members.contains(I); };
    size_t First = find_if(Rest, IsMember) - Rest.begin();
    size_t End = Rest.rend() - find_if(reverse(Rest), IsMember);
    size_t Saved = Members.size() - Groups.size();
    if (Saved == 0 || End - First > Saved * InstructionsPerCheck) {
      emitEach(All);
      return;
    }
    emitEach(Early);
    emitEach(ArrayRef(Rest).take_front(First));
    emitTwice(ArrayRef(Rest).slice(First, End - First));
    emitEach(ArrayRef(Rest).drop_front(End));
  }

private:
  void emitEach(ArrayRef<Instruction *> Instructions) {
    for (Instruction *I : Instructions)
      emitInstruction(B, *I, Runs);
  }

  void join(const Access &A) {
    Affine Address = expandAddress(*A.Address, A.Operation->getDataLayout());
    // A group loads whole strides, which is more than was proved.
    unmarkInBounds(*A.Operation);
    Shape Form = B.Values.of(A.Address);
    for (auto [Index, Each] : enumerate(Groups)) {
      const Access &Leader = Each.Leader;
      std::optional<int64_t> Apart = distanceBetween(Each.Address, Address);
      if (!Apart)
        continue;
      int64_t Distance = *Apart;
      Shape LeaderForm = B.Values.of(Leader.Address);
      if (Leader.Object != A.Object || Leader.Kind != A.Kind || Leader.Size != A.Size ||
          LeaderForm.Stride != Form.Stride || LeaderForm.RowsDiffer != Form.RowsDiffer ||
          A.Required > Leader.Required || !isAligned(A.Required, Distance) ||
          !isAligned(Align(PowerOf2Ceil(A.Size)), Distance) ||
          Distance < Each.High - MaxGroupBytes || Distance > Each.Low + MaxGroupBytes)
        continue;
      Each.Low = std::min(Each.Low, Distance);
      Each.High = std::max<int64_t>(Each.High, Distance + A.Size);
      Members[A.Operation] = {Index, Distance};
      return;
    }
    Members[A.Operation] = {Groups.size(), 0};
    Groups.push_back({A, Address, 0, A.Size});
  }

  int64_t strideOf(const Group &Each) const {
    return std::max<int64_t>(B.Values.of(Each.Leader.Address).Stride, Each.Leader.Size);
  }

  SmallVector<Value *> checkGroups() {
    SmallVector<Value *> Conditions;
    for (Group &Each : Groups) {
      B.SetCurrentDebugLocation(Each.Leader.Operation->getDebugLoc());
      // With whole strides, the fields of a struct all come out of the same vector loads.
      Each.Low &= -static_cast<int64_t>(Each.Leader.Required.value());
      // The gap after a shared variable may be loaded unchecked.
      if (!Each.Leader.Object)
        Each.High = Each.Low + static_cast<int64_t>(alignTo(Each.High - Each.Low, strideOf(Each)));
      B.emitOperation([&] { Each.Rows = checkRows(B, Each.Leader, Each.Low, Each.High); });
      Conditions.append(Each.Rows.Conditions);
    }
    return Conditions;
  }

  SmallVector<WarpValue> emitCopy(ArrayRef<Instruction *> Instructions, bool IsChecked) {
    SmallVector<WarpValue> Forms;
    for (Instruction *I : Instructions) {
      auto Found = Members.find(I);
      B.SetCurrentDebugLocation(I->getDebugLoc());
      if (Found == Members.end()) {
        emitInstruction(B, *I, Runs);
      } else if (const Group &Each = Groups[Found->second.GroupIndex]; IsChecked) {
        int64_t Distance = Found->second.Distance;
        emitCheckedAccess(B, *Access::of(*I), Each.Rows, Distance,
                          (Distance - Each.Low) % strideOf(Each) / Each.Leader.Size);
      } else {
        B.emitOperation([&] { emitSlowAccess(B, *Access::of(*I), Each.Rows.Span); },
                        /*IsSlowPath=*/true);
      }
      Forms.push_back(B.formOf(I));
    }
    B.beginBlock(B.Mask);
    return Forms;
  }

  void emitTwice(ArrayRef<Instruction *> Instructions) {
    SmallVector<WarpValue> Forms[2];
    BasicBlock *Ends[2] = {};
    auto Emit = [&](bool IsChecked) -> Value * {
      Forms[IsChecked] = emitCopy(Instructions, IsChecked);
      Ends[IsChecked] = B.GetInsertBlock();
      return nullptr;
    };
    emitFastOrSlow(B, checkGroups(), [&] { return Emit(true); }, [&] { return Emit(false); });
    if (!Ends[false] || !Ends[true])
      return;

    auto Merge = [&](Value *&Fast, Value *Slow) {
      if (!Fast)
        return;
      PHINode *Phi = B.CreatePHI(Fast->getType(), 2);
      Phi->addIncoming(Fast, Ends[true]);
      Phi->addIncoming(Slow, Ends[false]);
      Fast = Phi;
    };
    for (auto [I, Slow, Fast] : zip(Instructions, Forms[false], Forms[true])) {
      for (auto [FastRow, SlowRow] : zip(Fast.Rows, Slow.Rows))
        Merge(FastRow, SlowRow);
      Merge(Fast.Guard, Slow.Guard);
      Merge(Fast.Vector, Slow.Vector);
      B.define(I, Fast);
    }
  }

  WarpBuilder &B;
  const RunsByPiece &Runs;
  SmallVector<Instruction *> All, Early;
  /// What depends on memory or on vectors, and so must wait for the checks.
  SmallPtrSet<Value *, 32> Late;
  SmallVector<Group, 4> Groups;
  DenseMap<Instruction *, Member> Members;
};

} // namespace

void emitInstructions(WarpBuilder &B, BasicBlock &Block) {
  const std::vector<Run> All = findRuns(B.Values, Block);
  RunsByPiece Runs;
  for (const Run &Each : All)
    for (const Run::Piece &Member : Each.Pieces)
      Runs[Member.Part.Operation] = &Each;
  for (Instruction *I = Block.getFirstNonPHI(); !I->isTerminator();) {
    AccessGrouper Next(B, Runs);
    while (!I->isTerminator() && Next.add(*I))
      I = I->getNextNode();
    Next.emit();
    if (!I->isTerminator())
      emitInstruction(B, *std::exchange(I, I->getNextNode()), Runs);
  }
}

} // namespace waste
