#include "rewriter/lower/Shadows.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/ir/SourcePlace.h"
#include "rewriter/lower/Access.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace waste {

ValueSites::ValueSites(KernelCopy &Kernel)
    : Records(Kernel.program().Records),
      Placeholder(new GlobalVariable(Kernel.program().M,
                                     Type::getInt8Ty(Kernel.body().getContext()), true,
                                     GlobalValue::ExternalLinkage, nullptr)) {
  for (uint8_t Role = 0; Role < abi::FixedValueSites; ++Role)
    add({nullptr, static_cast<abi::ValueRole>(Role)});
}

uint32_t ValueSites::add(const Site &New) {
  const SourceMessage At = New.Place ? messageAt(*New.Place) : SourceMessage{};
  const uint32_t Index = countOf(Described);
  Described.push_back(Records.record<abi::ValueSite>(
      New.Place ? Records.string(At.File) : Records.null(), Records.string(New.Name),
      New.Place ? Records.inlinedCalls(*New.Place) : Records.null(), At.Line, At.Column, Index,
      New.Window, New.Size, New.Role));
  return Index;
}

Constant *ValueSites::addressOf(uint32_t Index) const {
  IRBuilder<> B(Placeholder->getContext());
  return cast<Constant>(B.CreatePtrAdd(Placeholder, B.getInt64(Index * sizeof(abi::ValueSite))));
}

void ValueSites::finish() {
  Placeholder->replaceAllUsesWith(Records.array(Described));
  Placeholder->eraseFromParent();
}

void ShadowBuilder::placeAfter(Instruction &I) {
  SetInsertPoint(*I.getInsertionPointAfterDef());
  SetCurrentDebugLocation(I.getDebugLoc());
}

Type *ShadowBuilder::shadowTypeOf(Type *Shadowed) const {
  if (auto *Struct = dyn_cast<StructType>(Shadowed))
    return StructType::get(
        Context, map_to_vector(Struct->elements(), [&](Type *Each) { return shadowTypeOf(Each); }));
  if (auto *Array = dyn_cast<ArrayType>(Shadowed))
    return ArrayType::get(shadowTypeOf(Array->getElementType()), Array->getNumElements());
  return Shadowed->getWithNewType(
      Type::getIntNTy(Context, Layout.getTypeSizeInBits(Shadowed->getScalarType())));
}

Constant *ShadowBuilder::allOnes(Type *Bits) const {
  if (auto *Struct = dyn_cast<StructType>(Bits))
    return ConstantStruct::get(
        Struct, map_to_vector(Struct->elements(), [&](Type *Each) { return allOnes(Each); }));
  if (auto *Array = dyn_cast<ArrayType>(Bits))
    return ConstantArray::get(
        Array, SmallVector<Constant *>(Array->getNumElements(), allOnes(Array->getElementType())));
  return Constant::getAllOnesValue(Bits);
}

Shadow ShadowBuilder::defined(Type *Shadowed) {
  return {Constant::getNullValue(shadowTypeOf(Shadowed)), getInt16(0)};
}

Shadow ShadowBuilder::wholly(Type *Shadowed, Value *From) {
  Type *Bits = shadowTypeOf(Shadowed);
  Value *IsUndefined = CreateIsNotNull(From);
  return {Bits->isIntegerTy()
              ? CreateSExt(IsUndefined, Bits)
              : CreateSelect(IsUndefined, allOnes(Bits), Constant::getNullValue(Bits)),
          From};
}

Value *ShadowBuilder::hasAny(Value *Bits) {
  Type *Whole = Bits->getType();
  if (Whole->isIntegerTy())
    return CreateIsNotNull(Bits);
  auto *Vector = dyn_cast<FixedVectorType>(Whole);
  const uint64_t Count = Vector                ? Vector->getNumElements()
                         : Whole->isStructTy() ? Whole->getStructNumElements()
                                               : Whole->getArrayNumElements();
  Value *Any = getFalse();
  for (unsigned Index = 0; Index < Count; ++Index)
    Any = CreateOr(
        hasAny(Vector ? CreateExtractElement(Bits, Index) : CreateExtractValue(Bits, Index)), Any);
  return Any;
}

Shadow ShadowBuilder::settled(Value *Bits, Value *From) {
  return {Bits, CreateSelect(hasAny(Bits), From, getInt16(0))};
}

Value *ShadowBuilder::eitherOrigin(Value *X, Value *Y) {
  if (X == Y || Y == getInt16(0))
    return X;
  return X == getInt16(0) ? Y : CreateBinaryIntrinsic(Intrinsic::umax, X, Y);
}

Constant *ShadowBuilder::newOrigin(const ValueSites::Site &Source, abi::Origin Flags) {
  return getInt16(abi::originOfSite(Sites.add(Source)) | Flags);
}

Shadow ShadowBuilder::follow(const ValueSites::Site &At, Value *Address, Shadow Given,
                             Value *Condition) {
  const unsigned Width = Given.Bits->getType()->getIntegerBitWidth() <= 32 ? 32 : 64;
  Value *Bits = CreateZExt(Given.Bits, getIntNTy(Width));
  Value *Operands[] = {Sites.addressOf(Sites.add(At)),
                       getInt32(At.Window),
                       Address ? Address : ConstantPointerNull::get(getPtrTy()),
                       Bits,
                       Given.From,
                       Condition};
  FunctionCallee Callee = GetInsertBlock()->getModule()->getOrInsertFunction(
      (symbolOf(Primitive::Follow) + "." + Twine(Width)).str(),
      FunctionType::get(StructType::get(Bits->getType(), getInt16Ty()),
                        map_to_vector(Operands, [](Value *Each) { return Each->getType(); }),
                        false));
  describePrimitive(*cast<Function>(Callee.getCallee()));
  Value *Result = CreateCall(Callee, Operands);
  return {CreateTrunc(CreateExtractValue(Result, 0), Given.Bits->getType()),
          CreateExtractValue(Result, 1)};
}

Value *emitWindowTest(IRBuilderBase &B, Value *Block, const CallInst &Call, Value *Address) {
  const uint64_t Index = cast<ConstantInt>(Call.getArgOperand(FollowWindow))->getZExtValue();
  if (Index == abi::NoWindow)
    return nullptr;
  auto Field = [&](size_t Offset) {
    Value *Scalar = loadField(B, B.getInt64Ty(), windowAddress(B, Block, Index), Offset);
    auto *Vector = dyn_cast<FixedVectorType>(Address->getType());
    return Vector ? B.CreateVectorSplat(Vector->getNumElements(), Scalar) : Scalar;
  };
  Value *Begin = Field(offsetof(abi::Window, Begin));
  Value *Offset = B.CreateSub(B.CreatePtrToInt(Address, Begin->getType()), Begin);
  return B.CreateICmpULT(Offset, Field(offsetof(abi::Window, Limit)));
}

Value *emitFollowForThread(IRBuilderBase &B, Value *Block, CallInst &Call) {
  Value *Address = Call.getArgOperand(FollowAddress), *Needed = Call.getArgOperand(FollowCondition);
  if (Value *IsQuiet = emitWindowTest(B, Block, Call, Address))
    Needed = B.CreateOr(B.CreateNot(IsQuiet), Needed);
  BasicBlock *Before = Call.getParent();
  Instruction *Slow =
      SplitBlockAndInsertIfThen(B.CreateFreeze(Needed), &Call, false,
                                MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  B.SetInsertPoint(Slow);
  Value *Both = WASTE_CALL(B, __wasteFollowThread, Call.getArgOperand(FollowSite),
                           B.CreatePtrToInt(Address, B.getInt64Ty()),
                           B.CreateZExt(Call.getArgOperand(FollowBits), B.getInt64Ty()),
                           B.CreateZExt(Call.getArgOperand(FollowOrigin), B.getInt32Ty()));
  Value *Found = PoisonValue::get(Call.getType());
  for (auto [Index, Part] : enumerate(cast<StructType>(Call.getType())->elements()))
    Found = B.CreateInsertValue(Found, B.CreateTrunc(B.CreateLShr(Both, 64 * Index), Part), Index);

  B.SetInsertPoint(&Call);
  PHINode *Result = B.CreatePHI(Call.getType(), 2);
  Result->addIncoming(Constant::getNullValue(Call.getType()), Before);
  Result->addIncoming(Found, Slow->getParent());
  return Result;
}

} // namespace waste
