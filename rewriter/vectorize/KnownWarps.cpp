#include "rewriter/vectorize/KnownWarps.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace waste {
namespace {

/// What Load finds, if it reads one of the warp's thread indices.
Constant *threadIndexReadBy(const LoadInst &Load, abi::Dim3 Block, unsigned Number) {
  APInt Offset(64, 0);
  const Value *Base = Load.getPointerOperand()->stripAndAccumulateConstantOffsets(
      Load.getDataLayout(), Offset, /*AllowNonInbounds=*/true);
  const uint64_t Byte = Offset.getZExtValue() - offsetof(abi::Warp, X);
  const uint64_t Axis = Byte / sizeof(abi::Warp::X), Lane = Byte / sizeof(uint32_t) % abi::WarpSize;
  const uint64_t Thread = uint64_t{Number} * abi::WarpSize + Lane;
  const uint64_t Indices[] = {Thread % Block.X, Thread / Block.X % Block.Y,
                              Thread / Block.X / Block.Y};
  if (Base != Load.getFunction()->getArg(1) || !Load.getType()->isIntegerTy(32) ||
      Byte % sizeof(uint32_t) != 0 || Axis >= std::size(Indices))
    return nullptr;
  return ConstantInt::get(Load.getType(), Indices[Axis]);
}

} // namespace

KnownWarp::KnownWarp(Function &Entry, ArrayRef<BasicBlock *> Order, abi::Dim3 Block,
                     unsigned Number) {
  SmallPtrSet<const BasicBlock *, 32> Seen, Reached;
  auto MayComeFrom = [&](const BasicBlock *From, const BasicBlock *To) {
    return !Seen.contains(From) || (Reached.contains(From) && mayGo(*From, *To));
  };
  auto ConstantOf = [&](Value *V) { return isa<Constant>(V) ? cast<Constant>(V) : valueOf(V); };
  auto Fold = [&](Instruction &I) -> Constant * {
    if (auto *Load = dyn_cast<LoadInst>(&I))
      return threadIndexReadBy(*Load, Block, Number);
    if (auto *Branch = dyn_cast<BranchInst>(&I))
      return Branch->isConditional()
                 ? dyn_cast_or_null<ConstantInt>(ConstantOf(Branch->getCondition()))
                 : nullptr;
    SmallVector<Constant *> Operands;
    if (auto *Phi = dyn_cast<PHINode>(&I)) {
      for (Use &Incoming : Phi->incoming_values())
        if (MayComeFrom(Phi->getIncomingBlock(Incoming), I.getParent()))
          Operands.push_back(ConstantOf(Incoming));
      return !Operands.empty() && all_equal(Operands) ? Operands[0] : nullptr;
    }
    if (I.mayReadOrWriteMemory() || I.isTerminator() || isa<AllocaInst>(I))
      return nullptr;
    for (Value *Operand : I.operands())
      if (!Operands.emplace_back(ConstantOf(Operand)))
        return nullptr;
    return ConstantFoldInstOperands(&I, Operands, Entry.getDataLayout());
  };

  for (BasicBlock *Next : Order) {
    if (Next->isEntryBlock() || any_of(predecessors(Next), [&](const BasicBlock *From) {
          return Seen.contains(From) && MayComeFrom(From, Next);
        })) {
      Reached.insert(Next);
      for (Instruction &I : *Next)
        if (Constant *Folded = Fold(I))
          Values[&I] = Folded;
    }
    Seen.insert(Next);
  }
}

bool KnownWarp::mayGo(const BasicBlock &From, const BasicBlock &To) const {
  const Constant *Condition = valueOf(From.getTerminator());
  return !Condition || From.getTerminator()->getSuccessor(Condition->isNullValue()) == &To;
}

} // namespace waste
