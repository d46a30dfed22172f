#include "rewriter/vectorize/WarpBuilder.h"

#include "rewriter/vectorize/WideValues.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace waste {

WarpBuilder::WarpBuilder(WarpForms &Callees, const Shapes &Values, Function &Entry)
    : IRBuilder(BasicBlock::Create(Entry.getContext(), "entry", &Entry)), Callees(Callees),
      Kernel(Callees.Kernel), Values(Values), Flags(Callees.Common.Flags), Block(Entry.getArg(0)),
      PartsLanes(Callees.Common.PartsLanes), Entry(Entry) {}

void WarpBuilder::beginBlock(Value *NewMask) {
  Mask = NewMask;
  VectorsInBlock.clear();
}

BasicBlock *WarpBuilder::createBlock(const Twine &Name) {
  return BasicBlock::Create(getContext(), Name, &Entry, GetInsertBlock()->getNextNode());
}

void WarpBuilder::emitOperation(function_ref<void()> Emit, bool IsSlowPath) {
  if (InStretch || !(IsCompact || IsSlowPath)) {
    Emit();
    return;
  }
  // Shared code makes its own vectors, and keeps them to itself.
  SaveAndRestore Cache(VectorsInBlock, decltype(VectorsInBlock)());
  SaveAndRestore Within(InStretch, true);
  BasicBlock *Before = GetInsertBlock();
  Instruction *Last = Before->empty() ? nullptr : &Before->back();
  Emit();
  const BasicBlock::iterator First = Last ? std::next(Last->getIterator()) : Before->begin();
  if (GetInsertBlock() == Before && std::distance(First, Before->end()) < MinSharedInstructions)
    return;
  BasicBlock *After = createBlock("");
  CreateBr(After);
  Stretches.push_back({Before->splitBasicBlock(First), After});
  SetInsertPoint(After);
}

Value *WarpBuilder::rowOf(Value *V, unsigned Row) {
  if (!isa<Instruction, Argument>(V))
    return V;
  ArrayRef<Value *> Rows = Forms[V].Rows;
  assert(!Rows.empty() && "only a linear value has rows, and only once it is emitted");
  return Rows[Rows.size() == 1 ? 0 : Row];
}

Value *WarpBuilder::guardOf(Value *V) {
  Value *Guard = Values.of(V).IsGuarded ? Forms[V].Guard : getTrue();
  assert(Guard && "a guarded value is emitted with its guard");
  return Guard;
}

Value *WarpBuilder::vectorOf(Value *V) {
  if (auto Form = Forms.find(V); Form != Forms.end() && Form->second.Vector)
    return Form->second.Vector;
  if (Value *Made = VectorsInBlock.lookup(V))
    return Made;
  Value *Vector =
      Values.of(V).IsGuarded || isDeferred(V) ? widen(*this, *cast<Instruction>(V)) : spreadRows(V);
  return VectorsInBlock[V] = Vector;
}

Value *WarpBuilder::coldVectorOf(Value *V) {
  SaveAndRestore Cache(VectorsInBlock, decltype(VectorsInBlock)());
  SaveAndRestore Cold(InColdPath, true);
  return vectorOf(V);
}

Value *WarpBuilder::spreadRows(Value *V) {
  // x86 would build a vector of bits one at a time.
  if (V->getType()->isIntegerTy(1)) {
    Value *Bits = getInt32(0);
    for (unsigned Row = 0, Width = abi::WarpSize / rowsOf(V); Row < rowsOf(V); ++Row)
      Bits = CreateOr(CreateSelect(CreateFreeze(rowOf(V, Row)),
                                   getInt32(maskTrailingOnes<uint32_t>(Width) << Row * Width),
                                   getInt32(0)),
                      Bits);
    return lanesOf(Bits);
  }

  SmallVector<Value *> Bases;
  for (unsigned Row = 0; Row < rowsOf(V); ++Row) {
    Value *Base = rowOf(V, Row);
    Type *Scalar = Base->getType();
    // The optimizer would hoist a slow path's vectors into registers that the fast path needs.
    if (InColdPath && !isa<Constant>(Base) &&
        (Scalar->isPointerTy() || Scalar->isIntegerTy(32) || Scalar->isIntegerTy(64)))
      Base = CreateCall(InlineAsm::get(FunctionType::get(Scalar, Scalar, false), "", "=r,0", true),
                        Base);
    Bases.push_back(Base);
  }

  Value *Vector = buildWide(*this, V->getType(), [&](PartPath Path, Type *) {
    SmallVector<Value *> Rows;
    for (Value *Base : Bases)
      Rows.push_back(CreateVectorSplat(abi::WarpSize / Bases.size(), partOf(*this, Base, Path)));
    return Rows.size() == 1 ? Rows[0] : concatenateVectors(*this, Rows);
  });
  int64_t Stride = Values.of(V).Stride;
  if (Stride == 0)
    return Vector;
  if (V->getType()->isPointerTy())
    return CreateGEP(getInt8Ty(), Vector, ramp(getInt64Ty(), Stride, Values.rowWidth()));
  return CreateAdd(Vector, ramp(V->getType(), Stride, Values.rowWidth()));
}

Value *WarpBuilder::lanesOf(Value *Bits) { return CreateBitCast(Bits, wideTypeOf(getInt1Ty())); }

Value *WarpBuilder::activeBitsOf(Value *Conditions) {
  if (auto *Fixed = dyn_cast<Constant>(Conditions);
      Fixed && isGuaranteedNotToBeUndefOrPoison(Fixed))
    return CreateAnd(
        ConstantFoldCastOperand(Instruction::BitCast, Fixed, getInt32Ty(), Entry.getDataLayout()),
        Mask);
  return CreateAnd(CreateBitCast(CreateFreeze(Conditions), getInt32Ty()), Mask);
}

Value *WarpBuilder::firstLane(Value *Bits) {
  return CreateZExt(CreateBinaryIntrinsic(Intrinsic::cttz, Bits, getTrue()), getInt64Ty());
}

Value *WarpBuilder::lastLane(Value *Bits) {
  Value *Above = CreateBinaryIntrinsic(Intrinsic::ctlz, Bits, getTrue());
  return CreateZExt(CreateXor(Above, abi::WarpSize - 1), getInt64Ty());
}

Constant *WarpBuilder::ramp(Type *Integer, int64_t Step, unsigned Period) {
  SmallVector<Constant *, abi::WarpSize> Steps;
  for (uint64_t Lane = 0; Lane < abi::WarpSize; ++Lane)
    Steps.push_back(ConstantInt::get(Integer, Lane % Period * Step));
  return ConstantVector::get(Steps);
}

Value *WarpBuilder::blend(Type *Scalar, Value *Lanes, Value *New, Value *Old) {
  return buildWide(*this, Scalar, [&](PartPath Path, Type *) {
    Value *Chosen = partOf(*this, New, Path);
    return CreateSelect(Lanes, Chosen, partOf(*this, Old, Path));
  });
}

Value *WarpBuilder::cloneWith(const Instruction &I, ArrayRef<Value *> Operands, Type *Result) {
  Instruction *Copy = I.clone();
  for (auto [Index, Operand] : enumerate(Operands))
    Copy->setOperand(Index, Operand);
  if (Result)
    Copy->mutateType(Result);
  Copy->dropPoisonGeneratingAnnotations();
  Copy->dropUnknownNonDebugMetadata();
  Insert(Copy, I.getName());
  Constant *Folded =
      Copy->mayReadOrWriteMemory() ? nullptr : ConstantFoldInstruction(Copy, I.getDataLayout());
  if (!Folded)
    return Copy;
  Copy->eraseFromParent();
  return Folded;
}

AllocaInst *WarpBuilder::createLocal(Type *Contents, Align Alignment) {
  BasicBlock &First = Entry.getEntryBlock();
  AllocaInst *Local = IRBuilder<>(&First, First.begin()).CreateAlloca(Contents);
  Local->setAlignment(Alignment);
  return Local;
}

AllocaInst *WarpBuilder::scratch(unsigned Index, Type *Vector) {
  uint64_t Size = Entry.getDataLayout().getTypeStoreSize(Vector);
  AllocaInst *&Memory = Scratches[{Index, Size}];
  if (!Memory) {
    Memory = createLocal(ArrayType::get(getInt8Ty(), Size));
    Memory->setMetadata(ScratchMark, MDNode::get(getContext(), {}));
  }
  return Memory;
}

} // namespace waste
