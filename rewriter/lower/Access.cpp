#include "rewriter/lower/Access.h"

#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/ir/StructCopies.h"
#include "rewriter/lower/KernelCopy.h"
#include "rewriter/lower/Steps.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace waste {
namespace {

std::tuple<Type *, abi::AccessKind, Align> describeOperation(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return {Load->getType(), abi::AccessKind::Read, Load->getAlign()};
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return {Store->getValueOperand()->getType(), abi::AccessKind::Write, Store->getAlign()};
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return {Update->getType(), abi::AccessKind::Atomic, Update->getAlign()};
  auto &Exchange = cast<AtomicCmpXchgInst>(I);
  return {Exchange.getCompareOperand()->getType(), abi::AccessKind::Atomic, Exchange.getAlign()};
}

constexpr StringLiteral InBoundsMark = "waste.inbounds", ShadowMark = "waste.shadow";

bool isShadow(const Value *Object) {
  if (const auto *Local = dyn_cast_or_null<AllocaInst>(Object))
    return Local->hasMetadata(ShadowMark);
  return isa_and_nonnull<CallInst>(Object) && (primitiveIndex(*Object) & KernelCopy::ShadowSlot);
}

} // namespace

const Value *originOf(const Value *Pointer) {
  SmallVector<const Value *> Origins;
  getUnderlyingObjects(Pointer, Origins, nullptr, 0);
  return Origins.size() == 1 ? Origins[0] : getUnderlyingObject(Pointer, 0);
}

void markAsShadow(AllocaInst &Local) {
  Local.setMetadata(ShadowMark, MDNode::get(Local.getContext(), {}));
}

void markInBounds(Instruction &I, uint32_t Window) {
  Constant *Index = ConstantInt::get(Type::getInt32Ty(I.getContext()), Window);
  I.setMetadata(InBoundsMark, MDNode::get(I.getContext(), ConstantAsMetadata::get(Index)));
}

void unmarkInBounds(Instruction &I) { I.setMetadata(InBoundsMark, nullptr); }

bool isInBounds(const Instruction &I) { return I.getMetadata(InBoundsMark); }

Value *windowAddress(IRBuilderBase &B, Value *Block, uint32_t Index) {
  return fieldAddress(B, Block, sizeof(abi::Block) + Index * sizeof(abi::Window));
}

Use *accessedPointer(Instruction &I) {
  if (isa<StoreInst>(I))
    return &I.getOperandUse(1);
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I) ? &I.getOperandUse(0) : nullptr;
}

bool isKnownObject(const Value &V) {
  if (const auto *Local = dyn_cast<AllocaInst>(&V))
    return Local->isStaticAlloca();
  if (const auto *Parameter = dyn_cast<Argument>(&V))
    return kernelInfo(*Parameter->getParent()).has_value();
  return primitiveCalledBy(V) == Primitive::Shared;
}

std::optional<Access> Access::of(Instruction &I) {
  Use *Pointer = accessedPointer(I);
  if (!Pointer)
    return std::nullopt;
  auto [Data, Kind, Declared] = describeOperation(I);
  uint32_t Size = I.getDataLayout().getTypeStoreSize(Data);
  Access Result{&I, Data, nullptr, *Pointer, Kind, Size, commonAlignment(Declared, Size), {}};
  constexpr Align WidestMove = Align::Constant<16>();
  Result.Required = isStructCopy(I) ? std::min(Declared, WidestMove) : Result.Alignment;

  auto *Step = dyn_cast<GetElementPtrInst>(*Pointer);
  if (isKnownObject(**Pointer)) {
    Result.Object = *Pointer;
    Result.Address = ConstantInt::get(Type::getInt64Ty(I.getContext()), 0);
  } else if (Step && isKnownObject(*Step->getPointerOperand())) {
    Result.Object = Step->getPointerOperand();
    Result.Address = Step->getOperand(1);
  }
  if (Result.Object && primitiveCalledBy(*Result.Object) != Primitive::Shared)
    Result.Required = Result.Alignment;
  return Result;
}

AccessCheck::AccessCheck(IRBuilderBase &B, KernelCopy &Kernel, Value *Block, const Access &Checked,
                         Placement Where, uint32_t Span)
    : B(B), Kernel(Kernel), Checked(Checked), Where(Where) {
  Description.Size = Checked.Size;
  Description.Span = Span;
  Description.Scale = Where.Scale;
  Description.LaneStride = Where.LaneStride;
  Description.Kind = Checked.Kind;
  Description.AlignLog2 = Log2(Checked.Required);
  Description.IsShadow = isShadow(Checked.Object);
  if (MDNode *Mark = Checked.Operation->getMetadata(InBoundsMark)) {
    if (Checked.Object)
      return;
    Value *Fixed =
        windowAddress(B, Block, mdconst::extract<ConstantInt>(Mark->getOperand(0))->getZExtValue());
    Value *First = loadFixedField(B, B.getInt64Ty(), Fixed, offsetof(abi::Window, Begin));
    this->Where.Base = B.CreatePtrAdd(
        loadFixedField(B, B.getPtrTy(), Fixed, offsetof(abi::Window, Memory)), B.CreateNeg(First));
    return;
  }
  if (Checked.Object) {
    if (computeKnownBits(Checked.Address, Checked.Operation->getDataLayout())
                .countMinTrailingZeros() >= Description.AlignLog2 &&
        isAligned(Checked.Required, Checked.Bias))
      Description.AlignLog2 = 0;
    Limit = limitOfObject(Block);
    return;
  }
  Description.Window = Kernel.windowFor(originOf(Checked.Address), Description);
  Window = windowAddress(B, Block, Description.Window);
  Begin = loadField(B, B.getInt64Ty(), Window, offsetof(abi::Window, Begin));
  Limit = loadField(B, B.getInt64Ty(), Window, offsetof(abi::Window, Limit));
}

Value *AccessCheck::limitOfObject(Value *Block) {
  if (auto *Local = dyn_cast<AllocaInst>(Checked.Object)) {
    Description.Memory = abi::Space::Local;
    Description.ObjectSize = localSizeOf(*Local);
  } else if (isa<Argument>(Checked.Object)) {
    Description.Memory = abi::Space::Params;
    Description.ObjectSize = Kernel.paramsSize();
  } else {
    const SharedSlot &Slot = Kernel.sharedSlot(*Checked.Object);
    Description.Memory = Slot.IsDynamic ? abi::Space::DynamicShared : abi::Space::Shared;
    Description.ObjectSize = Slot.Size;
    ObjectName = Slot.Name;
  }

  Value *Size = B.getInt32(Description.ObjectSize);
  if (Description.Memory == abi::Space::DynamicShared)
    Size = loadFixedField(B, B.getInt32Ty(), Block,
                          offsetOfRegister(Facts + unsigned{abi::DynamicSharedSize}));
  Value *Room = B.CreateSub(B.CreateZExt(Size, B.getInt64Ty()), B.getInt64(Description.Span));
  Value *Count = B.CreateAdd(B.CreateLShr(Room, Description.AlignLog2), B.getInt64(1));
  return B.CreateSelect(B.CreateIsNeg(Room), B.getInt64(0), Count);
}

Value *AccessCheck::spread(Value *Scalar, Value *Like) const {
  auto *Vector = dyn_cast<FixedVectorType>(Like->getType());
  return Vector ? B.CreateVectorSplat(Vector->getNumElements(), Scalar) : Scalar;
}

Value *AccessCheck::asInteger(Value *Address) const {
  if (Checked.Object)
    return Address;
  return B.CreatePtrToInt(Address, Address->getType()->getWithNewType(B.getInt64Ty()));
}

Value *AccessCheck::offsetOf(Value *Address) const {
  return Begin ? B.CreateSub(asInteger(Address), spread(Begin, Address)) : asInteger(Address);
}

Value *AccessCheck::admits(Value *Offset) const {
  if (!Limit)
    return ConstantInt::getTrue(CmpInst::makeCmpResultType(Offset->getType()));
  // The rotation makes a misaligned offset huge, so one comparison checks alignment too.
  if (Description.AlignLog2)
    Offset = B.CreateIntrinsic(
        Intrinsic::fshr, Offset->getType(),
        {Offset, Offset, ConstantInt::get(Offset->getType(), Description.AlignLog2)});
  return B.CreateICmpULT(Offset,
                         spread(B.CreateTrunc(Limit, Offset->getType()->getScalarType()), Offset));
}

Value *AccessCheck::memory() const {
  return Window ? loadField(B, B.getPtrTy(), Window, offsetof(abi::Window, Memory)) : Where.Base;
}

Value *AccessCheck::site() const {
  return Kernel.site(*Checked.Operation, Description, ObjectName);
}

Value *AccessCheck::object() const {
  return Where.Base ? Where.Base : ConstantPointerNull::get(B.getPtrTy());
}

/// A branch for each condition is cheaper than joining them, where all are likely to hold.
static Value *emitChoice(IRBuilderBase &B, ArrayRef<Value *> Conditions, Arm Then, Arm Else,
                         MDNode *Weights) {
  if (is_contained(Conditions, B.getFalse()))
    return Else();
  SmallVector<Value *> Open(
      make_filter_range(Conditions, [&](Value *C) { return C != B.getTrue(); }));
  if (Open.empty())
    return Then();

  Function *F = B.GetInsertBlock()->getParent();
  BasicBlock *Next = B.GetInsertBlock()->getNextNode();
  BasicBlock *ElseStart = BasicBlock::Create(B.getContext(), "else", F, Next);
  BasicBlock *Join = BasicBlock::Create(B.getContext(), "join", F, Next);
  for (Value *Condition : Open) {
    BasicBlock *Holds = BasicBlock::Create(B.getContext(), "then", F, ElseStart);
    B.CreateCondBr(Condition, Holds, ElseStart, Weights);
    B.SetInsertPoint(Holds);
  }
  BasicBlock *ThenStart = B.GetInsertBlock();
  auto EmitArm = [&](BasicBlock *Start, Arm Emit) {
    B.SetInsertPoint(Start);
    Value *Result = Emit();
    B.CreateBr(Join);
    return std::pair(Result, B.GetInsertBlock());
  };
  auto [ThenResult, ThenEnd] = EmitArm(ThenStart, Then);
  auto [ElseResult, ElseEnd] = EmitArm(ElseStart, Else);

  B.SetInsertPoint(Join);
  if (!ThenResult)
    return nullptr;
  PHINode *Result = B.CreatePHI(ThenResult->getType(), 2);
  Result->addIncoming(ThenResult, ThenEnd);
  Result->addIncoming(ElseResult, ElseEnd);
  return Result;
}

Value *emitIfElse(IRBuilderBase &B, Value *Condition, Arm Then, Arm Else) {
  return emitChoice(B, Condition, Then, Else, nullptr);
}

Value *emitFastOrSlow(IRBuilderBase &B, ArrayRef<Value *> Conditions, Arm Fast, Arm Slow) {
  return emitChoice(B, Conditions, Fast, Slow,
                    MDBuilder(B.getContext()).createLikelyBranchWeights());
}

void unlockIfPrivate(Instruction &Operation, const Access &Original) {
  if (!Original.Object)
    return;
  if (auto *Update = dyn_cast<AtomicRMWInst>(&Operation))
    lowerAtomicRMWInst(Update);
  else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&Operation))
    lowerAtomicCmpXchgInst(Exchange);
}

} // namespace waste
