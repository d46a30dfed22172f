// Leaves the engines only loads and stores of single numbers to check and to vectorize.
#include "rewriter/ir/LlvmRelease.h"
#include "rewriter/lower/Steps.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace waste {
namespace {

/// Longer moves become loops, which are less code but keep a local variable out of registers.
constexpr uint64_t MaxStraightWords = 16;

void expand(MemIntrinsic &Move) {
  IRBuilder<> B(&Move);
  Align Word = wordOf(Move);
  IntegerType *WordType = B.getIntNTy(8 * Word.value());
  Value *Count = B.CreateLShr(B.CreateZExt(Move.getLength(), B.getInt64Ty()), Log2(Word));
  auto *Transfer = dyn_cast<MemTransferInst>(&Move);

  auto AsPiece = [&](Instruction *Piece) {
    if (Transfer)
      Piece->copyMetadata(Move, LLVMContext::MD_tbaa);
    return Piece;
  };
  auto Read = [&](Value *Index) -> Value * {
    if (Transfer)
      return AsPiece(B.CreateAlignedLoad(WordType,
                                         B.CreateGEP(WordType, Transfer->getRawSource(), Index),
                                         Word, Move.isVolatile()));
    Constant *Ones = B.getInt(APInt::getSplat(WordType->getBitWidth(), APInt(8, 1)));
    return B.CreateMul(B.CreateZExt(cast<MemSetInst>(Move).getValue(), WordType), Ones);
  };
  auto Write = [&](Value *Index, Value *Data) {
    return cast<StoreInst>(AsPiece(B.CreateAlignedStore(
        Data, B.CreateGEP(WordType, Move.getRawDest(), Index), Word, Move.isVolatile())));
  };

  if (auto *Fixed = dyn_cast<ConstantInt>(Count);
      Fixed && Fixed->getZExtValue() <= MaxStraightWords) {
    SmallVector<Value *> Words;
    for (uint64_t I = 0; I < Fixed->getZExtValue(); ++I)
      Words.push_back(Read(B.getInt64(I)));
    for (auto [I, Data] : enumerate(Words)) {
      StoreInst *Store = Write(B.getInt64(I), Data);
      if (!Transfer || I != 0)
        continue;
      uint64_t Length = Words.size() * Word.value();
      Store->setAlignment(commonAlignment(Move.getDestAlign().valueOrOne(), Length));
      cast<LoadInst>(Data)->setAlignment(
          commonAlignment(Transfer->getSourceAlign().valueOrOne(), Length));
    }
    return;
  }

  Instruction *IfAny = SplitBlockAndInsertIfThen(B.CreateIsNotNull(Count), &Move, false);
  auto [Body, Index] = insertCountedLoop(Count, *IfAny);
  B.SetInsertPoint(Body);
  B.SetCurrentDebugLocation(Move.getDebugLoc());
  if (isa<MemMoveInst>(Move)) {
    Value *Backwards = B.CreateSub(B.CreateSub(Count, Index), B.getInt64(1));
    Index = B.CreateSelect(B.CreateICmpUGT(Move.getRawDest(), Transfer->getRawSource()), Backwards,
                           Index);
  }
  Write(Index, Read(Index));
}

/// Calls Visit with the index, type and byte offset of each element of a vector or aggregate.
void forEachElement(Type *Whole, const DataLayout &Layout,
                    function_ref<void(unsigned, Type *, uint64_t)> Visit) {
  if (auto *Struct = dyn_cast<StructType>(Whole)) {
    for (auto [I, Element] : enumerate(Struct->elements()))
      Visit(I, Element, Layout.getStructLayout(Struct)->getElementOffset(I));
    return;
  }
  auto *Vector = dyn_cast<FixedVectorType>(Whole);
  Type *Element = Whole->getContainedType(0);
  for (unsigned I = 0; I < (Vector ? Vector->getNumElements() : Whole->getArrayNumElements()); ++I)
    Visit(I, Element, I * Layout.getTypeAllocSize(Element));
}

bool hasElements(const Type *T) { return T->isVectorTy() || T->isAggregateType(); }

Value *loadInPieces(IRBuilderBase &B, const LoadInst &Load, Type *Whole, uint64_t Offset) {
  if (!hasElements(Whole)) {
    LoadInst *Piece =
        B.CreateAlignedLoad(Whole, B.CreateConstGEP1_64(B.getInt8Ty(), Load.getOperand(0), Offset),
                            commonAlignment(Load.getAlign(), Offset), Load.isVolatile());
    Piece->copyMetadata(Load, LLVMContext::MD_tbaa);
    return Piece;
  }
  Value *Result = PoisonValue::get(Whole);
  forEachElement(Whole, Load.getDataLayout(), [&](unsigned I, Type *Element, uint64_t At) {
    Value *Piece = loadInPieces(B, Load, Element, Offset + At);
    Result = Whole->isVectorTy() ? B.CreateInsertElement(Result, Piece, I)
                                 : B.CreateInsertValue(Result, Piece, I);
  });
  return Result;
}

void storeInPieces(IRBuilderBase &B, const StoreInst &Store, Value *Data, uint64_t Offset) {
  Type *Whole = Data->getType();
  if (!hasElements(Whole)) {
    B.CreateAlignedStore(Data, B.CreateConstGEP1_64(B.getInt8Ty(), Store.getOperand(1), Offset),
                         commonAlignment(Store.getAlign(), Offset), Store.isVolatile())
        ->copyMetadata(Store, LLVMContext::MD_tbaa);
    return;
  }
  forEachElement(Whole, Store.getDataLayout(), [&](unsigned I, Type *, uint64_t At) {
    Value *Piece =
        Whole->isVectorTy() ? B.CreateExtractElement(Data, I) : B.CreateExtractValue(Data, I);
    storeInPieces(B, Store, Piece, Offset + At);
  });
}

/// Calling conventions make one integer of a small struct, such as of 3 bytes. Null for any other.
Type *piecesOfOddInteger(Type *Whole) {
  const unsigned Bits = Whole->isIntegerTy() ? Whole->getIntegerBitWidth() : 0;
  if (Bits % 8 != 0 || popcount(Bits) < 2)
    return nullptr;
  const unsigned Each = MinAlign(Bits, 32);
  return FixedVectorType::get(IntegerType::get(Whole->getContext(), Each), Bits / Each);
}

/// Calling conventions leave casts such as i64 to <2 x float> behind.
Value *castInPieces(IRBuilderBase &B, BitCastInst &Cast) {
  IntegerType *Bits = B.getIntNTy(Cast.getType()->getPrimitiveSizeInBits());
  Value *Source = Cast.getOperand(0), *Packed = ConstantInt::get(Bits, 0);
  if (auto *From = dyn_cast<FixedVectorType>(Source->getType())) {
    uint64_t Width = From->getScalarSizeInBits();
    for (unsigned I = 0; I < From->getNumElements(); ++I) {
      Value *Piece = B.CreateBitCast(B.CreateExtractElement(Source, I), B.getIntNTy(Width));
      Packed = B.CreateOr(B.CreateShl(B.CreateZExt(Piece, Bits), I * Width), Packed);
    }
  } else {
    Packed = B.CreateBitCast(Source, Bits);
  }

  auto *To = dyn_cast<FixedVectorType>(Cast.getType());
  if (!To)
    return B.CreateBitCast(Packed, Cast.getType());
  Value *Result = PoisonValue::get(To);
  uint64_t Width = To->getScalarSizeInBits();
  for (unsigned I = 0; I < To->getNumElements(); ++I) {
    Value *Piece = B.CreateTrunc(B.CreateLShr(Packed, I * Width), B.getIntNTy(Width));
    Result = B.CreateInsertElement(Result, B.CreateBitCast(Piece, To->getElementType()), I);
  }
  return Result;
}

} // namespace

/// Words of at most 4 bytes match most fields, which lets local arrays interleave.
Align wordOf(const MemIntrinsic &Move) {
  const auto *Length = dyn_cast<ConstantInt>(Move.getLength());
  if (!Length)
    return Align(1);
  Align Word = std::min(Align(4), Move.getDestAlign().valueOrOne());
  if (const auto *Transfer = dyn_cast<MemTransferInst>(&Move))
    Word = std::min(Word, Transfer->getSourceAlign().valueOrOne());
  return commonAlignment(Word, Length->getZExtValue());
}

void expandBlockMoves(Function &F) {
  SmallVector<MemIntrinsic *> Moves;
  for (Instruction &I : instructions(F))
    if (auto *Move = dyn_cast<MemIntrinsic>(&I))
      Moves.push_back(Move);
  for (MemIntrinsic *Move : Moves) {
    expand(*Move);
    Move->eraseFromParent();
  }
}

void splitAccesses(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Type *Pieces = isa<LoadInst, StoreInst>(I) ? piecesOfOddInteger(getLoadStoreType(&I)) : nullptr;
    if (!Pieces)
      continue;
    IRBuilder<> B(&I);
    if (auto *Load = dyn_cast<LoadInst>(&I))
      I.replaceAllUsesWith(B.CreateBitCast(loadInPieces(B, *Load, Pieces, 0), I.getType()));
    else
      storeInPieces(B, cast<StoreInst>(I), B.CreateBitCast(I.getOperand(0), Pieces), 0);
    I.eraseFromParent();
  }
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    IRBuilder<> B(&I);
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && hasElements(Load->getType()))
      I.replaceAllUsesWith(loadInPieces(B, *Load, Load->getType(), 0));
    else if (auto *Store = dyn_cast<StoreInst>(&I); Store && hasElements(getLoadStoreType(Store)))
      storeInPieces(B, *Store, Store->getValueOperand(), 0);
    else if (auto *Cast = dyn_cast<BitCastInst>(&I);
             Cast && (hasElements(Cast->getSrcTy()) || hasElements(Cast->getDestTy())))
      I.replaceAllUsesWith(castInPieces(B, *Cast));
    else
      continue;
    I.eraseFromParent();
  }
}

} // namespace waste
