// Atomic operations of a warp, and the other accesses that no vector instruction makes.
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/FloatAtomics.h"
#include "rewriter/vectorize/AccessEmitter.h"
#include "rewriter/vectorize/DeferredUpdates.h"

#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace waste {
namespace {

/// The reduction that joins the operands of an integer atomic operation, if there is one.
Value *joinOperands(WarpBuilder &B, AtomicRMWInst::BinOp Operation, Value *Operand) {
  if (B.Values.of(Operand).isUniform() &&
      (Operation == AtomicRMWInst::Add || Operation == AtomicRMWInst::Sub))
    return B.CreateMul(
        B.rowOf(Operand),
        B.CreateZExtOrTrunc(B.CreateUnaryIntrinsic(Intrinsic::ctpop, B.Mask), Operand->getType()));
  auto Join = [&](Intrinsic::ID Id, const APInt &Neutral) {
    Value *Operands = B.vectorOf(Operand);
    Value *Active =
        B.CreateSelect(B.lanesOf(B.Mask), Operands, ConstantInt::get(Operands->getType(), Neutral));
    return B.CreateUnaryIntrinsic(Id, Active);
  };
  unsigned Bits = Operand->getType()->getScalarSizeInBits();
  switch (Operation) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
    return Join(Intrinsic::vector_reduce_add, APInt::getZero(Bits));
  case AtomicRMWInst::Or:
    return Join(Intrinsic::vector_reduce_or, APInt::getZero(Bits));
  case AtomicRMWInst::Xor:
    return Join(Intrinsic::vector_reduce_xor, APInt::getZero(Bits));
  case AtomicRMWInst::And:
    return Join(Intrinsic::vector_reduce_and, APInt::getAllOnes(Bits));
  case AtomicRMWInst::Max:
    return Join(Intrinsic::vector_reduce_smax, APInt::getSignedMinValue(Bits));
  case AtomicRMWInst::Min:
    return Join(Intrinsic::vector_reduce_smin, APInt::getSignedMaxValue(Bits));
  case AtomicRMWInst::UMax:
    return Join(Intrinsic::vector_reduce_umax, APInt::getZero(Bits));
  case AtomicRMWInst::UMin:
    return Join(Intrinsic::vector_reduce_umin, APInt::getAllOnes(Bits));
  default:
    return nullptr;
  }
}

} // namespace

Value *AccessEmitter::emitOnce(ArrayRef<Value *> Operands) {
  if (isDeferredUpdate(I))
    return emitDeferredUpdate(B, cast<AtomicRMWInst>(I), Operands[0], Operands[1]);
  return B.cloneWith(I, Operands);
}

/// A locked instruction costs as much as the work of many lanes, so the warp makes only one.
void AccessEmitter::emitJointUpdate(AtomicRMWInst &Update) {
  Value *Real = scalarPointer(B.rowOf(A.Address), B.Mask), *Operand = Update.getValOperand();
  if (Update.use_empty())
    if (Value *Joined = joinOperands(B, Update.getOperation(), Operand)) {
      unlockIfPrivate(*cast<Instruction>(emitOnce({Real, Joined})), A);
      return;
    }

  // The loop over lanes has the first two, for the operands and the results.
  constexpr unsigned RunningScratch = 2;
  Type *Bits = B.getIntNTy(8 * A.Size);
  Value *Running = B.scratch(RunningScratch, A.Data);
  BasicBlock *Attempt = B.createBlock("attempt");
  B.CreateBr(Attempt);
  B.SetInsertPoint(Attempt);
  LoadInst *Seen = B.CreateAlignedLoad(Bits, Real, A.Alignment);
  Seen->setAtomic(AtomicOrdering::Monotonic);
  B.CreateStore(Seen, Running);
  emitForEachLane(B, I, Operand, [&](Value *, ArrayRef<Value *> Scalars) {
    Value *Old = B.CreateLoad(A.Data, Running);
    B.CreateStore(emitUpdatedValue(B, Update, Real, Old, Scalars[0]), Running);
    return Old;
  });
  auto *Exchange = B.CreateAtomicCmpXchg(Real, Seen, B.CreateLoad(Bits, Running), A.Alignment,
                                         Update.getOrdering(), AtomicOrdering::Monotonic);
  BasicBlock *Done = B.createBlock("updated");
  B.CreateCondBr(B.CreateExtractValue(Exchange, 1), Done, Attempt);
  B.SetInsertPoint(Done);
  unlockIfPrivate(*Exchange, A);
}

/// The inner loop of a histogram: one check for all lanes, and no counter or mask between them.
void AccessEmitter::emitSharedUpdates(AtomicRMWInst &Update) {
  AccessCheck Check = checkFor(A.Size);
  Value *Offsets = lowWordsOf(B, A.Address), *Operand = Update.getValOperand();
  Value *Operands = B.vectorOf(Operand);
  auto UpdateAll = [&]() -> Value * {
    auto Spill = [&](unsigned Index, Value *Vector) {
      Value *Array = B.scratch(Index, Vector->getType());
      B.CreateAlignedStore(Vector, Array, Align(64), /*isVolatile=*/true);
      return [&, Array, Element = Vector->getType()->getScalarType()](unsigned Lane) {
        return B.CreateLoad(Element, B.CreateConstGEP1_32(Element, Array, Lane), true);
      };
    };
    auto OffsetOf = Spill(0, Offsets);
    std::function<Value *(unsigned)> OperandOf = [&](unsigned) { return B.rowOf(Operand); };
    if (!B.Values.of(Operand).isUniform())
      OperandOf = Spill(1, Operands);
    for (unsigned Lane = 0; Lane < abi::WarpSize; ++Lane) {
      Value *Real = B.CreatePtrAdd(Where.Base, B.CreateZExt(OffsetOf(Lane), B.getInt64Ty()));
      Value *Old = B.CreateAlignedLoad(A.Data, Real, A.Alignment);
      B.CreateAlignedStore(buildAtomicRMWValue(Update.getOperation(), B, Old, OperandOf(Lane)),
                           Real, A.Alignment);
    }
    return nullptr;
  };
  emitIfElse(B, B.CreateICmpEQ(B.activeBitsOf(Check.admits(Offsets)), B.getInt32(UINT32_MAX)),
             UpdateAll, [&]() -> Value * {
               emitEachLane();
               return nullptr;
             });
}

void AccessEmitter::emitEachLane() {
  unsigned PointerIndex = accessedPointer(I)->getOperandNo();
  SmallVector<Value *> Operands(I.operands());
  Operands[PointerIndex] = A.Address;
  Instruction *Copy = nullptr;
  emitForEachLane(B, I, Operands, [&](Value *Lane, ArrayRef<Value *> Scalars) {
    SmallVector<Value *> Real(Scalars);
    Value *Bit = B.CreateShl(B.getInt32(1), B.CreateTrunc(Lane, B.getInt32Ty()));
    Real[PointerIndex] = scalarPointer(Scalars[PointerIndex], Bit, Lane);
    return Copy = cast<Instruction>(emitOnce(Real));
  });
  unlockIfPrivate(*Copy, A);
}

} // namespace waste
