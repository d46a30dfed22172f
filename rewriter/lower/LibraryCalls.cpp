#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/Steps.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace waste {
namespace {

/// Emits what a call means and returns its result, if it has one.
using Meaning = Value *(*)(IRBuilderBase &, CallInst &);

Value *address(IRBuilderBase &B, CallInst &Call, unsigned Argument) {
  return B.CreatePtrToInt(Call.getArgOperand(Argument), B.getInt64Ty());
}

Value *site(IRBuilderBase &B) { return createPrimitive(B, Primitive::Site); }

Value *asPrintfWord(IRBuilderBase &B, Value *Argument) {
  Type *Passed = Argument->getType();
  if (Passed->isPointerTy())
    return B.CreatePtrToInt(Argument, B.getInt64Ty());
  if (Passed->isFloatingPointTy())
    Argument = B.CreateFPCast(Argument, B.getDoubleTy());
  Type *Bits = B.getIntNTy(Argument->getType()->getPrimitiveSizeInBits());
  return B.CreateZExtOrTrunc(B.CreateBitCast(Argument, Bits), B.getInt64Ty());
}

Value *lowerPrintf(IRBuilderBase &B, CallInst &Call) {
  unsigned Count = Call.arg_size() - 1;
  Value *Words = ConstantPointerNull::get(B.getPtrTy());
  if (Count) {
    BasicBlock &Entry = Call.getFunction()->getEntryBlock();
    Words = IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(ArrayType::get(B.getInt64Ty(), Count));
  }
  for (unsigned I = 0; I < Count; ++I)
    B.CreateStore(asPrintfWord(B, Call.getArgOperand(I + 1)),
                  B.CreateConstGEP1_32(B.getInt64Ty(), Words, I));
  return WASTE_CALL(B, __wastePrintf, site(B), address(B, Call, 0), Words, B.getInt32(Count));
}

Value *lowerAssertFail(IRBuilderBase &B, CallInst &Call) {
  WASTE_CALL(B, __wasteAssertFail, site(B), address(B, Call, 0), address(B, Call, 1),
             Call.getArgOperand(2), address(B, Call, 3));
  return createPrimitive(B, Primitive::ExitThread);
}

Value *lowerTrap(IRBuilderBase &B, CallInst &) {
  WASTE_CALL(B, __wasteTrap, site(B));
  return createPrimitive(B, Primitive::ExitThread);
}

Value *lowerClock(IRBuilderBase &B, CallInst &) { return createPrimitive(B, Primitive::Clock); }

Value *lowerMemcpy(IRBuilderBase &B, CallInst &Call) {
  B.CreateMemCpy(Call.getArgOperand(0), {}, Call.getArgOperand(1), {}, Call.getArgOperand(2));
  return Call.getArgOperand(0);
}

Value *lowerMemmove(IRBuilderBase &B, CallInst &Call) {
  B.CreateMemMove(Call.getArgOperand(0), {}, Call.getArgOperand(1), {}, Call.getArgOperand(2));
  return Call.getArgOperand(0);
}

Value *lowerMemset(IRBuilderBase &B, CallInst &Call) {
  B.CreateMemSet(Call.getArgOperand(0), B.CreateTrunc(Call.getArgOperand(1), B.getInt8Ty()),
                 Call.getArgOperand(2), {});
  return Call.getArgOperand(0);
}

Value *lowerAbs(IRBuilderBase &B, CallInst &Call) {
  return B.CreateBinaryIntrinsic(Intrinsic::abs, Call.getArgOperand(0), B.getFalse());
}

Value *lowerMalloc(IRBuilderBase &B, CallInst &Call) {
  return B.CreateIntToPtr(WASTE_CALL(B, __wasteMalloc, Call.getArgOperand(0)), B.getPtrTy());
}

Value *lowerFree(IRBuilderBase &B, CallInst &Call) {
  return WASTE_CALL(B, __wasteFree, site(B), address(B, Call, 0));
}

Value *lowerLane(IRBuilderBase &B, CallInst &) { return createRegisterRead(B, LaneId); }

Value *lowerLaunchFact(IRBuilderBase &B, CallInst &Call) {
  Value *Result = B.getInt32(0);
  for (unsigned Fact = 0; Fact < abi::LaunchFactCount; ++Fact)
    Result = B.CreateSelect(B.CreateICmpEQ(Call.getArgOperand(0), B.getInt32(Fact)),
                            createRegisterRead(B, Facts + Fact), Result);
  return Result;
}

Value *lowerAddressSpace(IRBuilderBase &B, CallInst &Call) {
  return WASTE_CALL(B, __wasteAddressSpace, address(B, Call, 0));
}

Value *lowerSincos(IRBuilderBase &B, CallInst &Call) {
  Value *Angle = Call.getArgOperand(0);
  B.CreateStore(B.CreateUnaryIntrinsic(Intrinsic::sin, Angle), Call.getArgOperand(1));
  return B.CreateStore(B.CreateUnaryIntrinsic(Intrinsic::cos, Angle), Call.getArgOperand(2));
}

/// C libraries disagree on the result for 0 and NaN.
Value *lowerIlogb(IRBuilderBase &B, CallInst &Call) {
  Value *X = Call.getArgOperand(0);
  Value *HasNone = B.CreateFCmpUEQ(X, Constant::getNullValue(X->getType()));
  return B.CreateSelect(HasNone, B.getInt32(INT32_MIN), B.Insert(Call.clone()));
}

template <Intrinsic::ID Id> Value *lowerToIntrinsic(IRBuilderBase &B, CallInst &Call) {
  return B.CreateIntrinsic(Id, Call.getType(), SmallVector<Value *>(Call.args()));
}

template <Intrinsic::ID Id> Value *lowerToInteger(IRBuilderBase &B, CallInst &Call) {
  return B.CreateFPToSI(B.CreateUnaryIntrinsic(Id, Call.getArgOperand(0)), Call.getType());
}

Meaning meaningOf(StringRef Name) {
  return StringSwitch<Meaning>(Name)
      .Cases("__waste_trap", "llvm.trap", "llvm.debugtrap", lowerTrap)
      .Case(symbolOf(Primitive::Lane), lowerLane)
      .Case(symbolOf(Primitive::LaunchFact), lowerLaunchFact)
      .Case(symbolOf(Primitive::AddressSpace), lowerAddressSpace)
      .Cases("ilogb", "ilogbf", lowerIlogb)
      .Cases("sincos", "sincosf", lowerSincos)
#define LIBRARY_FUNCTION(Symbol, Kind) .Case(#Symbol, lower##Kind)
#define EXACT_MATH(Name, Id) .Cases(#Name, #Name "f", lowerToIntrinsic<Intrinsic::Id>)
#define INTEGER_MATH(Name, Id)                                                                     \
  .Cases(#Name, #Name "f", lowerToInteger<Intrinsic::Id>)                                          \
      .StartsWith("llvm." #Name ".", lowerToInteger<Intrinsic::Id>)
#include "rewriter/ir/DeviceLibrary.def"
      .Default(nullptr);
}

/// Code that we did not compile knows nothing of device addresses.
void translatePointerArguments(IRBuilderBase &B, CallInst &Call) {
  for (Use &Argument : Call.args())
    if (Argument->getType()->isPointerTy() && !isa<AllocaInst>(getUnderlyingObject(Argument)))
      Argument.set(WASTE_CALL(B, __wasteHostPointer, B.CreatePtrToInt(Argument, B.getInt64Ty())));
}

} // namespace

void lowerLibraryCalls(Module &M) {
  SmallVector<Function *> Undefined;
  for (Function &F : M)
    if (F.isDeclaration())
      Undefined.push_back(&F);

  for (Function *F : Undefined) {
    Meaning Lower = meaningOf(F->getName());
    if (!Lower && !isDeviceLibraryFunction(F->getName()) && !symbolInfo(*F))
      continue;
    for (User *U : make_early_inc_range(F->users())) {
      auto *Call = dyn_cast<CallInst>(U);
      if (!Call || Call->getCalledFunction() != F)
        continue;
      IRBuilder<> B(Call);
      if (!Lower) {
        translatePointerArguments(B, *Call);
        continue;
      }
      Value *Result = Lower(B, *Call);
      if (!Call->use_empty())
        Call->replaceAllUsesWith(Result);
      Call->eraseFromParent();
    }
  }
}

} // namespace waste
