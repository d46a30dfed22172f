// Trees and their last steps are guarded by `threadIdx.x < k` or `threadIdx.x == 0`. Such a guard
// gets another in front, which is the same for a whole warp:
//
//   if (t < 8)                      if (t / 32 * 32 < 8)
//     a[t] += a[t + 8];     =>        if (lane < 8)
//                                       a[lane] += a[lane + 8];
//
// BarrierLoops.cpp ends a loop over warps at the first that fails it. If only the first warp can
// pass, its threads' indices are constants, and so are their mask, their addresses and their
// checks.
//
// Behind `lane == 0` there is one thread of each warp, so all that follows from its index is
// computed once, as it is for a warp's first thread.
#include "rewriter/vectorize/FirstThreads.h"

#include "rewriter/ir/Primitives.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

/// Each guard costs a walk over the code behind it.
constexpr size_t MaxGuards = 64;
constexpr unsigned MaxSteps = 6;

bool isThreadIndex(const Value &V) {
  return primitiveCalledBy(V) == Primitive::Register && primitiveIndex(V) == ThreadIdx;
}

/// No thread from End on goes to Side.
struct Guard {
  BranchInst *Branch;
  unsigned Side;
  Value *Index, *End;
  bool IsSigned;
};

std::optional<Guard> guardOf(BasicBlock &Block) {
  auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  auto *Compare =
      Branch && Branch->isConditional() ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  if (!Compare || Branch->getSuccessor(0) == Branch->getSuccessor(1))
    return std::nullopt;
  Value *Index = Compare->getOperand(0), *End = Compare->getOperand(1);
  CmpInst::Predicate Holds = Compare->getPredicate();
  if (!isThreadIndex(*Index)) {
    std::swap(Index, End);
    Holds = Compare->getSwappedPredicate();
  }
  const unsigned Side = ICmpInst::isGT(Holds) || ICmpInst::isGE(Holds) || Holds == CmpInst::ICMP_NE;
  if (!isThreadIndex(*Index))
    return std::nullopt;
  if (!ICmpInst::isLT(Side ? CmpInst::getInversePredicate(Holds) : Holds)) {
    const APInt *Last = nullptr;
    if (!match(End, m_APInt(Last)) || Last->uge(INT32_MAX))
      return std::nullopt;
    End = ConstantInt::get(End->getType(), *Last + 1);
  }
  return Guard{Branch, Side, Index, End, CmpInst::isSigned(Holds)};
}

/// Makes what stands for a read of a register, or gives null to keep it.
using Substitute = function_ref<Value *(IRBuilderBase &, Value &Read)>;

/// Computes values again at Place, from the substitutes.
class LaneCopier {
public:
  LaneCopier(Instruction &Place, Substitute ForRegister) : B(&Place), ForRegister(ForRegister) {}

  /// V itself if it does not follow from one.
  Value *copyOf(Value *V, unsigned Steps = MaxSteps) {
    if (auto Found = Copies.find(V); Found != Copies.end())
      return Found->second;
    if (Value *Other = primitiveCalledBy(*V) == Primitive::Register ? ForRegister(B, *V) : nullptr)
      return Copies[V] = Other;
    if (Steps == 0 || !isa<BinaryOperator, CastInst, ICmpInst, SelectInst, GetElementPtrInst>(V))
      return V;
    auto *Old = cast<Instruction>(V);
    const SmallVector<Value *> Operands(
        map_range(Old->operand_values(), [&](Value *Each) { return copyOf(Each, Steps - 1); }));
    if (equal(Operands, Old->operand_values()))
      return Copies[V] = V;
    Instruction *New = B.Insert(Old->clone());
    for (auto [Operand, Copy] : zip(New->operands(), Operands))
      Operand.set(Copy);
    return Copies[V] = New;
  }

private:
  IRBuilder<> B;
  Substitute ForRegister;
  DenseMap<Value *, Value *> Copies;
};

/// Returns the block that is left with the old guard.
BasicBlock *testWarpFirst(const Guard &Each, DominatorTree &Dominators) {
  BasicBlock *Before = Each.Branch->getParent(), *Idle = Each.Branch->getSuccessor(1 - Each.Side);
  BasicBlock *Lanes = SplitBlock(Before, Each.Branch, &Dominators);
  Before->back().eraseFromParent();
  IRBuilder<> B(Before);
  B.SetCurrentDebugLocation(Each.Branch->getDebugLoc());
  Value *First = B.CreateAnd(Each.Index, -abi::WarpSize);
  B.CreateCondBr(Each.IsSigned ? B.CreateICmpSLT(First, Each.End)
                               : B.CreateICmpULT(First, Each.End),
                 Lanes, Idle);
  for (PHINode &Phi : Idle->phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(Lanes), Before);
  Dominators.insertEdge(Before, Idle);
  return Lanes;
}

void substituteBehind(BasicBlock &First, const DominatorTree &Dominators, Substitute ForRegister) {
  SmallVector<BasicBlock *> Behind;
  Dominators.getDescendants(&First, Behind);
  SmallVector<Use *> Inherited;
  for (BasicBlock *Block : Behind)
    for (Instruction &I : *Block)
      for (Use &Operand : I.operands())
        if (auto *Made = dyn_cast<Instruction>(Operand);
            Made && !Dominators.dominates(&First, Made->getParent()))
          Inherited.push_back(&Operand);
  LaneCopier Copier(First.front(), ForRegister);
  for (Use *Operand : Inherited)
    Operand->set(Copier.copyOf(*Operand));
}

bool isLane(const Value &V) {
  return primitiveCalledBy(V) == Primitive::Register && primitiveIndex(V) == LaneId;
}

bool separateLoneLanes(Function &F, const DominatorTree &Dominators) {
  size_t Count = 0;
  for (BasicBlock &Block : F) {
    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    auto *Compare =
        Branch && Branch->isConditional() ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
    if (!Compare || !Compare->isEquality() || !isLane(*Compare->getOperand(0)))
      continue;
    auto *Lane = dyn_cast<ConstantInt>(Compare->getOperand(1));
    BasicBlock *Alone = Branch->getSuccessor(Compare->getPredicate() == CmpInst::ICMP_NE);
    if (!Lane || !Alone->getSinglePredecessor() || isa<PHINode>(Alone->front()) ||
        ++Count > MaxGuards)
      continue;
    substituteBehind(*Alone, Dominators, [&](IRBuilderBase &B, Value &Read) -> Value * {
      if (isThreadIndex(Read))
        return B.CreateAdd(B.CreateAnd(&Read, -abi::WarpSize), Lane);
      return isLane(Read) ? Lane : nullptr;
    });
  }
  return Count != 0;
}

} // namespace

bool separateFirstThreads(Function &F, const LoopInfo &Loops) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (Value *Index = nullptr;
        match(&I, m_And(m_Value(Index), m_SpecificInt(abi::WarpSize - 1))) &&
        isThreadIndex(*Index)) {
      IRBuilder<> B(&I);
      I.replaceAllUsesWith(createRegisterRead(B, LaneId));
      I.eraseFromParent();
    }

  SmallVector<Guard> Guards;
  for (BasicBlock &Block : F)
    if (const Loop *Around = Loops.getLoopFor(&Block); !Around || !Around->isLoopExiting(&Block))
      if (std::optional<Guard> Found = guardOf(Block); Found && Guards.size() < MaxGuards)
        Guards.push_back(*Found);
  DominatorTree Dominators(F);
  for (const Guard &Each : Guards) {
    BasicBlock *Lanes = testWarpFirst(Each, Dominators);
    if (auto *End = dyn_cast<ConstantInt>(Each.End); End && End->getZExtValue() <= abi::WarpSize)
      substituteBehind(*Lanes, Dominators, [](IRBuilderBase &B, Value &Read) -> Value * {
        return isThreadIndex(Read) ? createRegisterRead(B, LaneId) : nullptr;
      });
  }
  return separateLoneLanes(F, Dominators) || !Guards.empty();
}

} // namespace waste
