#include "rewriter/ir/Unset.h"

#include "rewriter/ir/Primitives.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral NameAttribute = "waste.variable";
/// A larger variable is not going to be split into registers.
constexpr uint32_t MostBytes = 2048;

bool isNumber(const Type *T) { return T->isIntOrPtrTy() || T->isFloatingPointTy(); }

uint64_t sizeOf(const AllocaInst &Local) {
  return Local.getDataLayout().getTypeAllocSize(Local.getAllocatedType());
}

bool startsLife(const User *U) {
  const auto *Marker = dyn_cast<IntrinsicInst>(U);
  return Marker && Marker->getIntrinsicID() == Intrinsic::lifetime_start;
}

CallInst *createMark(IRBuilderBase &B, const AllocaInst &Local) {
  CallInst *Mark = createPrimitive(B, Primitive::Unset);
  Mark->addFnAttr(Attribute::get(B.getContext(), NameAttribute, nameOfVariable(Local)));
  return Mark;
}

/// Padding is left out, and so counts as defined once it is in a register.
void storeMarks(IRBuilderBase &B, AllocaInst &Local, Type *Part, uint64_t Offset, Value *Mark) {
  const DataLayout &Layout = Local.getDataLayout();
  if (auto *Struct = dyn_cast<StructType>(Part)) {
    for (auto [Index, Member] : enumerate(Struct->elements()))
      storeMarks(B, Local, Member, Offset + Layout.getStructLayout(Struct)->getElementOffset(Index),
                 Mark);
  } else if (auto *Array = dyn_cast<ArrayType>(Part)) {
    Type *Element = Array->getElementType();
    for (uint64_t Index = 0; Index < Array->getNumElements(); ++Index)
      storeMarks(B, Local, Element, Offset + Index * Layout.getTypeAllocSize(Element), Mark);
  } else if (isNumber(Part)) {
    Value *Bits = B.CreateSExtOrTrunc(Mark, B.getIntNTy(Layout.getTypeSizeInBits(Part)));
    B.CreateAlignedStore(B.CreateBitOrPointerCast(Bits, Part),
                         Offset ? B.CreatePtrAdd(&Local, B.getInt64(Offset)) : &Local,
                         commonAlignment(Local.getAlign(), Offset));
  }
}

/// Plain bytes mostly hold words.
Type *contentsOf(const AllocaInst &Local) {
  Type *Contents = Local.getAllocatedType(), *Word = Type::getInt32Ty(Local.getContext());
  const uint64_t Size = sizeOf(Local);
  const bool HoldsWords = Contents->isArrayTy() &&
                          Contents->getArrayElementType()->isIntegerTy(8) &&
                          Local.getAlign() >= sizeof(uint32_t) && Size % sizeof(uint32_t) == 0;
  return HoldsWords ? ArrayType::get(Word, Size / sizeof(uint32_t)) : Contents;
}

void mark(AllocaInst &Local, SmallVectorImpl<CallInst *> &Marks) {
  for (Instruction *Birth : birthsOf(Local)) {
    IRBuilder<> B(Birth);
    B.SetCurrentDebugLocation({});
    storeMarks(B, Local, contentsOf(Local), 0, Marks.emplace_back(createMark(B, Local)));
  }
}

void eraseIfUnused(Instruction &I) {
  for (User *Each : make_early_inc_range(I.users()))
    if (auto *Cast = dyn_cast<CastInst>(Each))
      eraseIfUnused(*Cast);
  if (I.use_empty())
    I.eraseFromParent();
}

} // namespace

SmallVector<Instruction *> birthsOf(AllocaInst &Local) {
  SmallVector<Instruction *> Births;
  for (User *Marker : Local.users())
    if (startsLife(Marker))
      Births.push_back(cast<Instruction>(Marker)->getNextNode());
  if (Births.empty())
    Births.push_back(Local.getNextNode());
  return Births;
}

StringRef nameOfVariable(const Instruction &I) {
  if (const auto *Mark = dyn_cast<CallInst>(&I))
    return Mark->getFnAttr(NameAttribute).getValueAsString();
  const StringRef Name = I.getName().split('.').first;
  const bool IsClangs = I.getName().contains(".tmp") || Name == "retval" || Name == "coerce";
  return IsClangs ? "" : Name;
}

void promoteVariables(ArrayRef<AllocaInst *> Variables, bool FromStart) {
  if (Variables.empty())
    return;
  SmallVector<CallInst *> Marks;
  for (AllocaInst *Local : Variables)
    if (isNumber(Local->getAllocatedType()) && (FromStart || any_of(Local->users(), startsLife)))
      mark(*Local, Marks);
  DominatorTree Dominators(*Variables.front()->getFunction());
  PromoteMemToReg(Variables, Dominators);
  for (CallInst *Mark : Marks)
    eraseIfUnused(*Mark);
}

void markUnset(Function &F) {
  SmallVector<AllocaInst *> Locals;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && !Local->isArrayAllocation() && sizeOf(*Local) <= MostBytes)
      Locals.push_back(Local);
  SmallVector<CallInst *> Marks;
  for (AllocaInst *Local : Locals)
    mark(*Local, Marks);
  for (AllocaInst *Local : reverse(Locals))
    if (Local != &F.getEntryBlock().front())
      Local->moveBefore(&F.getEntryBlock().front());
}

void dropUnset(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (primitiveCalledBy(I) == Primitive::Unset) {
      I.replaceAllUsesWith(UndefValue::get(I.getType()));
      I.eraseFromParent();
    }
}

} // namespace waste
