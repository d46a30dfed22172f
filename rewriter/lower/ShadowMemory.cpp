#include "rewriter/lower/ShadowMemory.h"

#include "rewriter/ir/LlvmRelease.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/Unset.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

using abi::ValueRole;

/// The size of one of its accesses, or 0 if any pointer into it goes where we cannot follow.
uint32_t accessSizeIfPrivate(AllocaInst &Local) {
  uint32_t Size = 1;
  SmallSetVector<Value *, 16> Pointers;
  Pointers.insert(&Local);
  for (size_t Next = 0; Next < Pointers.size(); ++Next)
    for (Use &U : Pointers[Next]->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst>(User))
        Pointers.insert(User);
      else if (isa<LoadInst, StoreInst>(User) && accessedPointer(*User) == &U &&
               Access::of(*User)->Object == &Local)
        Size = Access::of(*User)->Size;
      else if (!User->isLifetimeStartOrEnd() && !isa<ICmpInst>(User))
        return 0;
    }
  return Local.isStaticAlloca() ? Size : 0;
}

} // namespace

ShadowMemory::ShadowMemory(KernelCopy &Kernel, Function &F, ShadowBuilder &B)
    : Kernel(Kernel), F(F), B(B) {
  SmallVector<AllocaInst *> Found;
  for (Instruction &I : instructions(F))
    if (auto *Local = dyn_cast<AllocaInst>(&I))
      Found.push_back(Local);
  for (AllocaInst *Local : Found)
    addLocal(*Local);
}

void ShadowMemory::addLocal(AllocaInst &Local) {
  const StringRef Name = nameOfVariable(Local);
  Constant *From =
      B.newOrigin({.Place = nullptr, .Role = ValueRole::Variable, .Name = Name}, abi::OnlyMoved);
  const uint32_t ElementSize = accessSizeIfPrivate(Local);
  Twin Made{nullptr, nullptr, ElementSize, {From, Name}};
  if (ElementSize) {
    B.placeBefore(Local);
    Made.Bits = cast<AllocaInst>(B.Insert(Local.clone()));
    markAsShadow(*Made.Bits);
    Made.From = B.CreateAlloca(From->getType());
    Locals[&Local] = Made;
  }
  for (Instruction *Birth : birthsOf(Local)) {
    B.placeBefore(*Birth);
    if (ElementSize) {
      Births.emplace_back(&Local, B.CreateStore(From, Made.From));
      continue;
    }
    Value *Size =
        B.CreateMul(B.CreateZExtOrTrunc(Local.getArraySize(), B.getInt64Ty()),
                    B.getInt64(F.getDataLayout().getTypeAllocSize(Local.getAllocatedType())));
    B.follow({&Local, ValueRole::Fill}, &Local, {Size, From}, B.getTrue());
  }
}

/// In elements of the size that the variable's accesses have, so that it can be interleaved.
void ShadowMemory::unset(const Twin &Of, Instruction &Birth) {
  constexpr uint32_t MostStraight = 8;
  const uint32_t Size = localSizeOf(*Of.Bits);
  const uint32_t Step = Size % Of.ElementSize == 0 ? Of.ElementSize : 1;
  auto Store = [&](Value *Index) {
    B.CreateAlignedStore(Constant::getAllOnesValue(B.getIntNTy(8 * Step)),
                         B.CreatePtrAdd(Of.Bits, B.CreateMul(Index, B.getInt64(Step))),
                         commonAlignment(Of.Bits->getAlign(), Step));
  };
  B.placeBefore(Birth);
  if (Size / Step <= MostStraight) {
    for (uint32_t Index = 0; Index < Size / Step; ++Index)
      Store(B.getInt64(Index));
    return;
  }
  auto [Body, Index] = insertCountedLoop(B.getInt64(Size / Step), Birth);
  B.placeBefore(*Body);
  Store(Index);
}

void ShadowMemory::finish() {
  SmallVector<AllocaInst *> Fixed, Origins;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I); Local && Local->isStaticAlloca())
      Fixed.push_back(Local);
  // A loop splits its block, and variables must stay in the first.
  for (AllocaInst *Local : reverse(Fixed))
    if (Local != &F.getEntryBlock().front())
      Local->moveBefore(&F.getEntryBlock().front());
  for (auto [Local, Birth] : Births)
    unset(Locals[Local], *Birth);
  for (const auto &[Local, Each] : Locals)
    Origins.push_back(Each.From);
  DominatorTree Dominators(F);
  PromoteMemToReg(Origins, Dominators);
}

bool ShadowMemory::mayReadUndefined(const Access &A) {
  return !isa_and_nonnull<Argument>(A.Object) &&
         primitiveCalledBy(*getUnderlyingObject(*accessedPointer(*A.Operation), 0)) !=
             Primitive::Variable;
}

Value *ShadowMemory::twinPointer(const Access &A) {
  Value *Object = Locals.lookup(A.Object).Bits;
  if (A.Object && primitiveCalledBy(*A.Object) == Primitive::Shared) {
    Value *&Made = SharedTwins[A.Object];
    if (!Made) {
      IRBuilder<> AtStart(cast<Instruction>(A.Object));
      Made = createPrimitive(AtStart, Primitive::Shared,
                             B.getInt32(primitiveIndex(*A.Object) | KernelCopy::ShadowSlot));
    }
    Object = Made;
  }
  return Object ? B.CreatePtrAdd(Object, A.Address) : nullptr;
}

Value *ShadowMemory::loadTwin(const Access &A) {
  Value *Pointer = twinPointer(A);
  if (!Pointer)
    return nullptr;
  return B.CreateTrunc(B.CreateAlignedLoad(B.getIntNTy(8 * A.Size), Pointer, A.Alignment),
                       B.shadowTypeOf(A.Data));
}

/// The runtime takes 8 bytes at a time. With no condition, it is asked unless a window says that
/// there is no need.
Shadow ShadowMemory::ask(const Access &A, ValueRole Role, Shadow Given, Value *Condition) {
  constexpr uint32_t MostBytes = sizeof(uint64_t);
  Value *Pointer = *accessedPointer(*A.Operation);
  uint32_t Window = abi::NoWindow;
  if (!Condition && A.Object) {
    Condition = B.getTrue();
  } else if (!Condition) {
    // No real access has a span of 0.
    Window = Kernel.windowFor(originOf(Pointer), {});
    Condition = B.CreateIsNotNull(Given.From);
  }
  Value *Bits = B.CreateZExt(Given.Bits, B.getIntNTy(8 * A.Size));
  if (A.Size <= MostBytes) {
    Shadow Found =
        B.follow({A.Operation, Role, A.Size, Window}, Pointer, {Bits, Given.From}, Condition);
    return Bits == Given.Bits
               ? Found
               : B.settled(B.CreateTrunc(Found.Bits, Given.Bits->getType()), Found.From);
  }
  Shadow All = B.defined(Bits->getType());
  for (uint32_t Offset = 0; Offset < A.Size; Offset += MostBytes) {
    Value *Piece = B.CreateTrunc(B.CreateLShr(Bits, 8 * uint64_t{Offset}), B.getInt64Ty());
    const Shadow Found = B.follow({A.Operation, Role, std::min(MostBytes, A.Size - Offset), Window},
                                  B.CreatePtrAdd(Pointer, B.getInt64(Offset)),
                                  B.settled(Piece, Given.From), Condition);
    Value *Wide = B.CreateZExt(Found.Bits, Bits->getType());
    All = {B.CreateOr(B.CreateShl(Wide, 8 * uint64_t{Offset}), All.Bits),
           B.eitherOrigin(All.From, Found.From)};
  }
  return B.settled(B.CreateTrunc(All.Bits, Given.Bits->getType()), All.From);
}

// Another worker must find a value's shadow by the time it finds the value. So the runtime hears of
// a write before it happens, and of a read afterwards. A twin follows its access, since the threads
// of a block may take turns just before that.

Shadow ShadowMemory::read(const Access &A) {
  B.placeAfter(*A.Operation);
  Value *Bits = loadTwin(A);
  if (!Bits)
    return ask(A, ValueRole::Read, B.defined(A.Data), nullptr);
  if (AllocaInst *From = Locals.lookup(A.Object).From)
    return B.settled(Bits, B.CreateLoad(From->getAllocatedType(), From));
  return {Bits, ask(A, ValueRole::Read, B.defined(A.Data), B.hasAny(Bits)).From};
}

void ShadowMemory::write(const Access &A, Shadow Stored, bool MayBePadding) {
  const ValueRole Role = MayBePadding ? ValueRole::Copy : ValueRole::Write;
  B.placeBefore(*A.Operation->getNextNode());
  B.SetCurrentDebugLocation(A.Operation->getDebugLoc());
  Value *Pointer = twinPointer(A);
  if (!Pointer) {
    B.placeBefore(*A.Operation);
    if (mayReadUndefined(A) || !Stored.isDefined())
      ask(A, Role, Stored, nullptr);
    return;
  }
  B.CreateAlignedStore(B.CreateZExt(Stored.Bits, B.getIntNTy(8 * A.Size)), Pointer, A.Alignment);
  if (Stored.isDefined())
    return;
  Value *IsUndefined = B.CreateIsNotNull(Stored.From);
  if (AllocaInst *From = Locals.lookup(A.Object).From)
    B.CreateStore(
        B.CreateSelect(IsUndefined, Stored.From, B.CreateLoad(Stored.From->getType(), From)), From);
  else
    ask(A, Role, Stored, IsUndefined);
}

Shadow ShadowMemory::update(const Access &A, Shadow Operand) {
  B.placeBefore(*A.Operation);
  Value *Old = loadTwin(A);
  return ask(A, ValueRole::Update, Operand,
             Old ? B.CreateOr(B.hasAny(Old), B.CreateIsNotNull(Operand.From)) : nullptr);
}

void ShadowMemory::lend(CallInst &Call, Value *Pointer) {
  // More than the largest result that a function of the runtime or the C library gives.
  constexpr uint32_t LeastBytes = 256;
  if (const auto *Translated = dyn_cast<CallInst>(Pointer);
      Translated && Translated->getCalledOperand()->getName() == "__wasteHostPointer")
    match(Translated->getArgOperand(0), m_PtrToInt(m_Value(Pointer)));
  if (isa<Constant>(Pointer) || primitiveCalledBy(*Pointer))
    return;
  auto *Local = dyn_cast<AllocaInst>(getUnderlyingObject(Pointer, 0));
  B.placeBefore(*Call.getNextNode());
  B.follow({&Call, ValueRole::Fill}, Local ? Local : Pointer,
           {B.getInt64(Local ? localSizeOf(*Local) : LeastBytes), B.getInt16(0)}, B.getTrue());
}

} // namespace waste
