// Loads, stores and atomic operations of a warp. By the shape of its address, an access becomes:
//
//   the same along a row     a scalar access a row
//   a small stride           a vector access a row, after one scalar check
//   anything else            a gather or scatter, after a vector check
//   atomic                   a loop over the active lanes
//
// A row that passes its check is loaded whole, whatever the mask. A local array whose accesses all
// have one size is interleaved by lane, so that `a[i]` with a uniform i is one vector too.
#include "devrt/abi/CpuLevel.h"
#include "rewriter/lower/RuntimeCalls.h"
#include "rewriter/vectorize/Parts.h"
#include "rewriter/vectorize/WarpBuilder.h"

#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace waste {
namespace {

/// Up to this many elements apart, lanes are cheaper to shuffle out of whole vectors than to
/// gather.
constexpr int64_t MaxStep = 4;
static_assert(MaxStep * sizeof(uint64_t) * abi::WarpSize <= abi::SharedGap);

bool isVectorElement(const Access &A) {
  return isPowerOf2_32(A.Size) && A.Size <= sizeof(uint64_t) &&
         A.Operation->getDataLayout().typeSizeEqualsStoreSize(A.Data);
}

/// The size of all of a local variable's accesses, or 0 if they differ or its address escapes.
uint32_t commonAccessSize(AllocaInst &Local) {
  uint32_t Size = 0;
  auto Agrees = [&](Use &U) {
    auto *User = cast<Instruction>(U.getUser());
    if (User->isLifetimeStartOrEnd())
      return true;
    std::optional<Access> A = Access::of(*User);
    if (!A || accessedPointer(*User) != &U || A->Alignment != A->Size || (Size && Size != A->Size))
      return false;
    Size = A->Size;
    return true;
  };
  bool AllAgree = all_of(Local.uses(), [&](Use &U) {
    return isa<GetElementPtrInst>(U.getUser()) ? all_of(U.getUser()->uses(), Agrees) : Agrees(U);
  });
  return AllAgree ? Size : 0;
}

class AccessEmitter {
public:
  AccessEmitter(WarpBuilder &B, const Access &A)
      : B(B), A(A), I(*A.Operation), Address(B.Values.of(A.Address)),
        IsLocal(isa_and_nonnull<AllocaInst>(A.Object)), IsLoad(A.Kind == abi::AccessKind::Read) {
    if (IsLocal)
      Where = B.Locals.lookup(A.Object);
    else if (A.Object)
      Where.Base = B.rowOf(A.Object);
  }

  void emit() {
    if (IsLoad && !B.Values.of(&I).IsVarying)
      emitScalarLoads();
    else if (I.isAtomic() || !isVectorElement(A))
      emitEachLane();
    else if (!IsLoad && !IsLocal && Address.isUniform())
      emitScalarStore();
    else
      emitVectorAccess();
  }

private:
  AccessCheck checkFor(uint32_t Span) { return {B, B.Kernel, B.Block, A, Where, Span}; }
  Value *storedValue() const { return cast<StoreInst>(I).getValueOperand(); }

  /// The real address of one access, which Lanes make together.
  Value *scalarPointer(Value *Scalar, Value *Lanes, Value *Lane = nullptr) {
    AccessCheck Check = checkFor(A.Size);
    Value *Offset = Check.offsetOf(Scalar);
    return emitFastOrSlow(
        B, frozen(Check.admits(Offset)),
        [&] { return B.CreatePtrAdd(Check.memory(), placed(Offset, Lane)); },
        [&] {
          return WASTE_CALL(B, __wasteResolveForLanes, Check.site(), B.Warp, Lanes, Check.object(),
                            Check.asInteger(Scalar));
        });
  }

  /// Takes a scalar offset and lane, or vectors of them.
  Value *placed(Value *Offset, Value *Lane) {
    if (!IsLocal)
      return Offset;
    Type *Integer = Offset->getType();
    Value *Scaled = B.CreateMul(Offset, ConstantInt::get(Integer, Where.Scale));
    return B.CreateAdd(Scaled, B.CreateMul(Lane, ConstantInt::get(Integer, Where.LaneStride)));
  }

  /// The base of a row with no active lane may be poison.
  Value *frozen(Value *Condition) {
    return isa<ConstantInt>(Condition) || Address.isUniform() ? Condition
                                                              : B.CreateFreeze(Condition);
  }

  void emitScalarLoads() {
    WarpValue Result;
    unsigned Rows = B.rowsOf(&I), Width = abi::WarpSize / Rows;
    for (unsigned Row = 0; Row < Rows; ++Row) {
      Value *Lanes = B.CreateAnd(B.Mask, maskTrailingOnes<uint32_t>(Width) << Row * Width);
      Result.Rows.push_back(B.cloneWith(I, scalarPointer(B.rowOf(A.Address, Row), Lanes)));
    }
    B.define(&I, std::move(Result));
  }

  void emitScalarStore() {
    Value *Data = B.Values.of(storedValue()).isUniform()
                      ? B.rowOf(storedValue())
                      : B.CreateExtractElement(B.vectorOf(storedValue()), B.lastLane(B.Mask));
    B.cloneWith(I, {Data, scalarPointer(B.rowOf(A.Address), B.Mask)});
  }

  void emitEachLane() {
    unsigned PointerIndex = accessedPointer(I)->getOperandNo();
    SmallVector<Value *> Operands(I.operands());
    Operands[PointerIndex] = A.Address;
    Instruction *Copy = nullptr;
    emitForEachLane(B, I, Operands, [&](Value *Lane, ArrayRef<Value *> Scalars) {
      SmallVector<Value *> Real(Scalars);
      Value *Bit = B.CreateShl(B.getInt32(1), B.CreateTrunc(Lane, B.getInt32Ty()));
      Real[PointerIndex] = scalarPointer(Scalars[PointerIndex], Bit, Lane);
      return Copy = cast<Instruction>(B.cloneWith(I, Real));
    });
    unlockIfPrivate(*Copy, A);
  }

  void emitVectorAccess() {
    if (!IsLoad)
      Data = B.vectorOf(storedValue());
    int64_t Step = Address.Stride / A.Size;
    bool HasSmallStep = !IsLocal && !Address.IsVarying && Address.Stride == Step * A.Size &&
                        Step != 0 && Step >= -1 && Step <= MaxStep &&
                        (!A.Object || !isa<Argument>(A.Object));
    Value *Result = nullptr;
    if (Where.Scale > 1 && Address.isUniform())
      Result = emitInterleaved();
    else
      Result = HasSmallStep ? emitRows(static_cast<int>(Step)) : emitScattered();
    if (IsLoad)
      B.defineVarying(&I, Result);
  }

  Value *emitInterleaved() {
    AccessCheck Check = checkFor(A.Size);
    Value *Offset = B.rowOf(A.Address);
    return emitFastOrSlow(
        B, Check.admits(Offset),
        [&] {
          Value *Row = B.CreatePtrAdd(Where.Base, placed(Offset, B.getInt64(0)));
          return moveRow(Row, 0, abi::WarpSize, 1);
        },
        [&] { return emitSlowPath(Check); });
  }

  Value *emitRows(int Step) {
    unsigned Width = B.Values.rowWidth();
    int64_t Reach = Address.Stride * (Width - 1);
    // Shared arrays are small and often end within a row, so there only the active lanes count. The
    // gap around them makes it safe to load the rest.
    bool ChecksEnds = A.Object && Width == abi::WarpSize;
    AccessCheck Check = checkFor(ChecksEnds ? A.Size : std::abs(Reach) + A.Size);

    SmallVector<Value *> Lowest;
    Value *Admitted = B.guardOf(A.Address);
    for (unsigned Row = 0; Row < B.rowsOf(A.Address); ++Row) {
      Value *Offset = Check.offsetOf(B.rowOf(A.Address, Row));
      Lowest.push_back(Step < 0 ? B.CreateAdd(Offset, B.getInt64(Reach)) : Offset);
      if (!ChecksEnds) {
        Admitted = B.CreateAnd(Check.admits(Lowest.back()), Admitted);
        continue;
      }
      for (Value *Lane : {B.firstLane(B.Mask), B.lastLane(B.Mask)}) {
        Value *End = B.CreateAdd(Offset, B.CreateMul(Lane, B.getInt64(Address.Stride)));
        Admitted = B.CreateAnd(Check.admits(End), Admitted);
      }
    }

    auto MoveRows = [&]() -> Value * {
      Value *Memory = Check.memory();
      SmallVector<Value *> Rows;
      for (unsigned Row = 0; Row < B.Values.rowCount(); ++Row)
        Rows.push_back(
            moveRow(B.CreatePtrAdd(Memory, Lowest[Row % Lowest.size()]), Row * Width, Width, Step));
      return !IsLoad || Rows.size() == 1 ? Rows[0] : concatenateVectors(B, Rows);
    };
    return emitFastOrSlow(B, frozen(Admitted), MoveRows, [&] { return emitSlowPath(Check); });
  }

  /// Moves Width lanes from FirstLane on, which lie Step elements apart. Null for a store.
  Value *moveRow(Value *Lowest, unsigned FirstLane, unsigned Width, int Step) {
    unsigned Count = Width * std::abs(Step);
    SmallVector<int> ElementOfLane;
    for (unsigned Lane = 0; Lane < Width; ++Lane)
      ElementOfLane.push_back(static_cast<int>(Step < 0 ? Width - 1 - Lane : Lane * Step));
    if (IsLoad)
      return B.CreateShuffleVector(loadElements(Lowest, Count, Count + 1 - std::abs(Step)),
                                   ElementOfLane);

    SmallVector<int> LaneOfElement(Count, abi::WarpSize);
    for (auto [Lane, Element] : enumerate(ElementOfLane))
      LaneOfElement[Element] = static_cast<int>(FirstLane + Lane);
    auto Spread = [&](Value *Lanes) {
      return B.CreateShuffleVector(Lanes, Constant::getNullValue(Lanes->getType()), LaneOfElement);
    };
    storeElements(Lowest, Spread(Data), Spread(B.lanesOf(B.Mask)), Step == 1 || Step == -1);
    return nullptr;
  }

  /// Only the first Checked elements are known to exist.
  Value *loadElements(Value *From, unsigned Count, unsigned Checked) {
    Type *Vector = FixedVectorType::get(A.Data, Count);
    if (Checked == Count || A.Object)
      return B.CreateAlignedLoad(Vector, From, A.Alignment, I.isVolatile());
    SmallVector<Constant *> Exists(Checked, B.getTrue());
    Exists.resize(Count, B.getFalse());
    return B.CreateMaskedLoad(Vector, From, A.Alignment, ConstantVector::get(Exists));
  }

  void storeElements(Value *To, Value *Elements, Value *Wanted, bool IsDense) {
    auto StoreMasked = [&]() -> Value * {
      B.CreateMaskedStore(Elements, To, A.Alignment, Wanted);
      return nullptr;
    };
    auto StoreAll = [&]() -> Value * {
      B.CreateAlignedStore(Elements, To, A.Alignment);
      return nullptr;
    };
    // Before AVX-512, masked stores are slow or missing. No other worker writes a known object.
    if (B.cpuLevel() == abi::Avx512Level || (!A.Object && !IsDense)) {
      StoreMasked();
    } else if (A.Object) {
      Elements = B.CreateSelect(Wanted, Elements,
                                B.CreateAlignedLoad(Elements->getType(), To, A.Alignment));
      StoreAll();
    } else {
      emitFastOrSlow(B, B.CreateICmpEQ(B.Mask, B.getInt32(UINT32_MAX)), StoreAll, StoreMasked);
    }
  }

  Value *emitScattered() {
    AccessCheck Check = checkFor(A.Size);
    Value *Offsets = Check.offsetOf(B.vectorOf(A.Address));
    Value *Strays = B.activeBitsOf(B.CreateNot(Check.admits(Offsets)));
    auto Move = [&] {
      if (!A.Object)
        return moveMaybeContiguous(Check.memory(), Offsets);
      Value *Narrow = B.CreateTrunc(Offsets, wideTypeOf(B.getInt32Ty()));
      return moveScattered(Where.Base, placed(Narrow, B.ramp(B.getInt32Ty(), 1)));
    };
    return emitFastOrSlow(B, B.CreateIsNull(Strays), Move, [&] { return emitSlowPath(Check); });
  }

  /// Indices such as `i / width * pitch + i % width` are contiguous in most warps.
  Value *moveMaybeContiguous(Value *Memory, Value *Offsets) {
    if (!Address.IsVarying)
      return moveScattered(Memory, Offsets);
    Value *First = B.CreateFreeze(B.CreateExtractElement(Offsets, uint64_t{0}));
    Value *Expected =
        B.CreateAdd(B.CreateVectorSplat(abi::WarpSize, First), B.ramp(B.getInt64Ty(), A.Size));
    auto MoveRow = [&]() -> Value * {
      Value *Row = B.CreatePtrAdd(Memory, First);
      if (IsLoad)
        return B.CreateMaskedLoad(wideTypeOf(A.Data), Row, A.Alignment, B.lanesOf(B.Mask));
      storeElements(Row, Data, B.lanesOf(B.Mask), true);
      return nullptr;
    };
    return emitIfElse(B, B.CreateIsNull(B.activeBitsOf(B.CreateICmpNE(Offsets, Expected))), MoveRow,
                      [&] { return moveScattered(Memory, Offsets); });
  }

  Value *moveScattered(Value *Memory, Value *Offsets) {
    Value *Pointers = B.CreateGEP(B.getInt8Ty(), Memory, Offsets);
    if (IsLoad)
      return B.CreateMaskedGather(wideTypeOf(A.Data), Pointers, A.Alignment, B.lanesOf(B.Mask));
    B.CreateMaskedScatter(Data, Pointers, A.Alignment, B.lanesOf(B.Mask));
    return nullptr;
  }

  Value *emitSlowPath(const AccessCheck &Check) {
    Value *Offsets = Check.asInteger(B.coldVectorOf(A.Address));
    Value *OffsetArray = B.scratch(0, Offsets->getType());
    Value *DataArray = B.scratch(1, wideTypeOf(A.Data));
    B.CreateAlignedStore(Offsets, OffsetArray, Align(64));
    if (!IsLoad)
      B.CreateAlignedStore(Data, DataArray, Align(64));
    WASTE_CALL(B, __wasteAccessLanes, Check.site(), B.Warp, B.Mask, Check.object(), OffsetArray,
               DataArray);
    return IsLoad ? B.CreateAlignedLoad(wideTypeOf(A.Data), DataArray, Align(64)) : nullptr;
  }

  WarpBuilder &B;
  const Access &A;
  Instruction &I;
  const Shape Address;
  const bool IsLocal, IsLoad;
  Placement Where;
  Value *Data = nullptr;
};

} // namespace

void emitLocal(WarpBuilder &B, AllocaInst &Local) {
  uint64_t LaneSize = laneStrideOf(Local);
  Value *Memory = B.createLocal(ArrayType::get(B.getInt8Ty(), LaneSize * abi::WarpSize),
                                std::max(Align(64), Local.getAlign()));
  uint32_t ElementSize = commonAccessSize(Local);
  B.Locals[&Local] = ElementSize ? Placement{Memory, abi::WarpSize, ElementSize}
                                 : Placement{Memory, 1, laneStrideOf(Local)};
  WarpValue Address;
  for (unsigned Row = 0; Row < B.rowsOf(&Local); ++Row)
    Address.Rows.push_back(fieldAddress(B, Memory, LaneSize * Row * B.Values.rowWidth()));
  B.define(&Local, std::move(Address));
}

void emitAccess(WarpBuilder &B, const Access &Original) { AccessEmitter(B, Original).emit(); }

} // namespace waste
