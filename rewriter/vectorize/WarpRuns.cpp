// In memory a lane's run is contiguous, and in registers each of its words is a vector of all
// lanes. If the lanes' runs follow each other, whole vectors of their memory are transposed.
// Otherwise a loop copies each active lane's run, to or from an array that is so laid out.
#include "rewriter/vectorize/AccessEmitter.h"
#include "rewriter/vectorize/Runs.h"
#include "rewriter/vectorize/Transposes.h"
#include "rewriter/vectorize/WideValues.h"

#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace waste {
namespace {

/// More take longer to transpose than the lanes take to copy.
constexpr int64_t MaxDenseUnits = 32;

class RunEmitter {
public:
  RunEmitter(WarpBuilder &B, const Run &Whole)
      : B(B), Whole(Whole), IsLoad(Whole.lowest().Kind == abi::AccessKind::Read),
        Anchored(Whole.lowest()), Address(B.Values.of(Whole.anchor().Part.Address)) {
    chooseLayout();
    if (!all_of(Whole.Pieces, [](auto &Each) { return isInBounds(*Each.Part.Operation); }) ||
        (IsDense && !Anchored.Object && Whole.Span != Address.Stride))
      for (const Run::Piece &Each : Whole.Pieces)
        unmarkInBounds(*Each.Part.Operation);
  }

  void emit() {
    const Run::Piece &Anchor = Whole.anchor();
    for (const auto &[Part, Offset] : Whole.Pieces) {
      // That of a later load has not been emitted yet.
      if (Value *Distance = B.Ahead.lookup(Part.Operation);
          Distance && B.Values.of(Distance).isUniform() &&
          (isa<Constant>(Distance) || !B.formOf(Distance).Rows.empty()))
        Ahead = Distance;
      // Both ways of storing need it.
      if (!IsLoad)
        B.vectorOf(Part.Operation->getOperand(0));
    }
    B.Ahead[Anchored.Operation] = Ahead;
    // The lowest piece's own address may be computed later.
    Anchored.Address = Anchor.Part.Address;
    Anchored.Bias = -int64_t{Anchor.Offset};
    Value *Loaded = IsDense ? emitDense() : emitByLane();
    // Only now, so that the optimizer sees what becomes of a piece that is widened again.
    for (const Run::Piece &Each : Whole.Pieces)
      if (IsLoad)
        B.defineVarying(Each.Part.Operation, pieceOf(Loaded, Each));
  }

private:
  void chooseLayout() {
    auto AllHave = [&](uint32_t Size) {
      return all_of(Whole.Pieces, [&](const Run::Piece &Each) {
        return Each.Part.Size == Size && Each.Offset % Size == 0;
      });
    };
    UnitSize = AllHave(sizeof(uint64_t)) ? sizeof(uint64_t) : sizeof(uint32_t);
    const int64_t Stride = Address.IsVarying ? 0 : Address.Stride;
    const auto DenseUnit = static_cast<uint32_t>(MinAlign(UnitSize, Stride));
    const int64_t DenseCount = Stride / DenseUnit;
    // A row of shared memory may be read past its ends, for the lanes that are not active.
    IsDense = (IsLoad ? Stride < 2 * int64_t{Whole.Span} : Stride == Whole.Span) && Stride > 0 &&
              DenseCount <= MaxDenseUnits && isAligned(Anchored.Required, Stride) &&
              (!Anchored.Object || Stride * B.Values.rowWidth() <= abi::SharedGap);
    if (IsDense)
      UnitSize = DenseUnit;
    Count = IsDense ? DenseCount : PowerOf2Ceil(divideCeil(Whole.Span, UnitSize));
    Units = wideTypeOf(B.getIntNTy(8 * UnitSize));
  }

  Value *emitDense() {
    AccessEmitter Lowest(B, Anchored);
    const CheckedRows Rows = Lowest.checkRows(
        Anchored.Bias, Anchored.Bias + (Anchored.Object ? Whole.Span : Address.Stride));
    const unsigned PerRow = Count * B.Values.rowWidth();
    auto Load = [&] {
      Vectors All;
      for (unsigned Row = 0; Row < B.Values.rowCount(); ++Row)
        All.push_back(B.CreateAlignedLoad(FixedVectorType::get(Units->getScalarType(), PerRow),
                                          Lowest.pointerTo(Rows, Row, Anchored.Bias), Align(1)));
      return takeApart(All.size() == 1 ? All[0] : concatenateVectors(B, All));
    };
    auto Store = [&]() -> Value * {
      Value *All = putTogether();
      Value *Wanted =
          B.CreateShuffleVector(B.lanesOf(B.Mask), createReplicatedMask(Count, abi::WarpSize));
      for (unsigned Row = 0; Row < B.Values.rowCount(); ++Row) {
        const SmallVector<int, 16> OfRow = createSequentialMask(Row * PerRow, PerRow, 0);
        Value *Elements = B.CreateShuffleVector(All, OfRow);
        Lowest.storeElements(Lowest.pointerTo(Rows, Row, Anchored.Bias), Elements,
                             B.CreateShuffleVector(Wanted, OfRow), true);
      }
      return nullptr;
    };
    return emitFastOrSlow(
        B, Rows.Conditions, [&] { return IsLoad ? Load() : Store(); },
        [&] { return emitSlowly(Rows.Span); });
  }

  Value *emitByLane() {
    const AccessCheck Check = AccessEmitter(B, Anchored).checkFor(Whole.Span);
    Value *Offsets = Anchored.Object ? lowWordsOf(B, Anchored.Address)
                                     : Check.offsetOf(B.vectorOf(Anchored.Address));
    Offsets = B.CreateAdd(Offsets, ConstantInt::getSigned(Offsets->getType(), Anchored.Bias));
    auto Move = [&] { return moveByLane(Check.memory(), Offsets); };
    if (isInBounds(*Anchored.Operation))
      return Move();
    return emitFastOrSlow(B, B.CreateIsNull(B.activeBitsOf(B.CreateNot(Check.admits(Offsets)))),
                          Move, [&] { return emitSlowly(Whole.Span); });
  }

  Value *moveByLane(Value *Memory, Value *Offsets) {
    auto *All = FixedVectorType::get(Units->getScalarType(), Count * abi::WarpSize);
    if (const uint32_t Size = Count * UnitSize; Size == Whole.Span && Size <= sizeof(uint64_t)) {
      Type *Elements = wideTypeOf(B.getIntNTy(8 * Size));
      Value *Pointers = B.CreatePtrAdd(Memory, Offsets), *Lanes = B.lanesOf(B.Mask);
      if (IsLoad)
        return takeApart(
            B.CreateBitCast(B.CreateMaskedGather(Elements, Pointers, Align(1), Lanes), All));
      B.CreateMaskedScatter(B.CreateBitCast(putTogether(), Elements), Pointers, Align(1), Lanes);
      return nullptr;
    }

    // Addresses that the code could not foresee often turn out to follow each other.
    Offsets = B.CreateFreeze(Offsets);
    Value *First = B.CreateExtractElement(Offsets, uint64_t{0}), *IsDenseNow = B.getFalse();
    if (Address.IsVarying && Whole.Span == Count * UnitSize) {
      Value *Dense = B.CreateAdd(B.CreateVectorSplat(abi::WarpSize, First),
                                 B.ramp(First->getType(), Whole.Span));
      IsDenseNow =
          B.CreateICmpEQ(B.activeBitsOf(B.CreateICmpEQ(Offsets, Dense)), B.getInt32(UINT32_MAX));
    }
    Value *Array = B.scratch(1, All), *Start = B.CreatePtrAdd(Memory, First);
    Value *Runs = B.CreateSelect(IsDenseNow, Start, Array);
    if (!IsLoad)
      B.CreateAlignedStore(putTogether(), Runs, Align(1));
    emitIfElse(
        B, IsDenseNow,
        [&] {
          for (uint32_t Line = 0; Ahead && Line < Whole.Span * abi::WarpSize; Line += CacheLineSize)
            emitPrefetch(B, B.CreatePtrAdd(Start, B.CreateAdd(B.rowOf(Ahead), B.getInt64(Line))));
          return nullptr;
        },
        [&] {
          copyEachLane(Memory, Offsets, Array);
          return nullptr;
        });
    return IsLoad ? takeApart(B.CreateAlignedLoad(All, Runs, Align(1))) : nullptr;
  }

  void copyEachLane(Value *Memory, Value *Offsets, Value *Array) {
    Value *Places = B.scratch(0, Offsets->getType());
    B.CreateAlignedStore(Offsets, Places, Align(64));
    forActiveLanes(B, [&](Value *Lane) {
      Type *Offset = Offsets->getType()->getScalarType();
      Value *Real = B.CreatePtrAdd(Memory, B.CreateLoad(Offset, B.CreateGEP(Offset, Places, Lane)));
      Value *Own = B.CreatePtrAdd(Array, B.CreateMul(Lane, B.getInt64(Count * UnitSize)));
      if (Ahead)
        emitPrefetch(B, B.CreatePtrAdd(Real, B.rowOf(Ahead)));
      B.CreateMemCpyInline(IsLoad ? Own : Real, Align(1), IsLoad ? Real : Own, Align(1),
                           B.getInt64(Whole.Span));
    });
  }

  /// Each piece by itself, so that a fault is reported where it was written.
  Value *emitSlowly(uint32_t Span) {
    const Vectors Parts(map_range(Whole.Pieces, [&](const Run::Piece &Each) {
      Access Part = Each.Part;
      Part.Address = Anchored.Address;
      Part.Bias = Anchored.Bias + Each.Offset;
      AccessEmitter Emitter(B, Part);
      Emitter.fetchData();
      return Emitter.emitSlowPath(Emitter.checkFor(Span));
    }));
    return IsLoad ? asStruct(unitsOf(Parts)) : nullptr;
  }

  Value *asStruct(const Vectors &Words) {
    Value *All =
        PoisonValue::get(StructType::get(B.getContext(), SmallVector<Type *>(Count, Units)));
    for (auto [Index, Word] : enumerate(Words))
      All = B.CreateInsertValue(All, Word, Index);
    return All;
  }

  /// A struct with the vector of each unit.
  Value *takeApart(Value *All) { return asStruct(unitsOfRuns(B, All, B.cpu().Has.VectorBits)); }

  Value *pieceOf(Value *Words, const Run::Piece &Each) {
    Type *Integers = wideTypeOf(B.getIntNTy(8 * Each.Part.Size));
    auto WordAt = [&](uint64_t At) {
      return B.CreateExtractValue(Words, (Each.Offset + At) / UnitSize);
    };
    Value *Bits = B.CreateZExtOrTrunc(B.CreateLShr(WordAt(0), uint64_t{Each.Offset % UnitSize} * 8),
                                      Integers);
    for (uint64_t At = UnitSize; At < Each.Part.Size; At += UnitSize)
      Bits = B.CreateOr(B.CreateShl(B.CreateZExt(WordAt(At), Integers), At * 8), Bits);
    return B.CreateBitOrPointerCast(Bits, wideTypeOf(Each.Part.Data));
  }

  Value *putTogether() {
    const Vectors Parts(map_range(Whole.Pieces, [&](const Run::Piece &Each) {
      return B.vectorOf(Each.Part.Operation->getOperand(0));
    }));
    return runsOfUnits(B, unitsOf(Parts), B.cpu().Has.VectorBits);
  }

  /// Takes the vector of each piece.
  Vectors unitsOf(const Vectors &Parts) {
    Vectors Words(Count, Constant::getNullValue(Units));
    for (auto [Each, Vector] : zip(Whole.Pieces, Parts)) {
      const auto &[Part, Offset] = Each;
      // The bits of a piece that was never set must not spoil the rest of its word.
      Value *Bits =
          B.CreateBitOrPointerCast(B.CreateFreeze(Vector), wideTypeOf(B.getIntNTy(8 * Part.Size)));
      Value *&Word = Words[Offset / UnitSize];
      if (Part.Size <= UnitSize) {
        Word = B.CreateOr(B.CreateShl(B.CreateZExt(Bits, Units), uint64_t{Offset % UnitSize} * 8),
                          Word);
        continue;
      }
      for (uint64_t At = 0; At < Part.Size; At += UnitSize)
        Words[(Offset + At) / UnitSize] = B.CreateTrunc(B.CreateLShr(Bits, At * 8), Units);
    }
    return Words;
  }

  WarpBuilder &B;
  const Run &Whole;
  const bool IsLoad;
  Access Anchored; ///< The lowest piece, by the anchor's address.
  const Shape Address;
  Value *Ahead = nullptr;
  bool IsDense = false;
  /// A lane has Count units in the network, and Units is the type of a vector of one of them.
  uint32_t UnitSize = 0;
  size_t Count = 0;
  Type *Units = nullptr;
};

} // namespace

void emitRun(WarpBuilder &B, const Run &Whole) { RunEmitter(B, Whole).emit(); }

} // namespace waste
