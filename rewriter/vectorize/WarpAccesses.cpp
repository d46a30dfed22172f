// By the shape of its address, an access becomes:
//
//   the same along a row     a scalar access a row
//   a small stride           a vector access a row, after one scalar check
//   by quads                 eight moves of 16 bytes, after a check of eight addresses
//   anything else            a gather or scatter, after a vector check
//   atomic                   a loop over the active lanes, or one for all if they share an address
//
// A row that passes its check is loaded whole, whatever the mask. A local array whose accesses all
// have one size is interleaved by lane, so that `a[i]` with a uniform i is one vector too.
#include "rewriter/lower/Costs.h"
#include "rewriter/vectorize/AccessEmitter.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/vectorize/Accumulators.h"
#include "rewriter/vectorize/WideValues.h"

#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace waste {
namespace {

/// Lanes up to this many elements and bytes apart are shuffled out of whole vectors. That loads all
/// that lies between them, so at wider strides a gather moves less.
constexpr int64_t MaxStep = 8, MaxStride = 32;
static_assert(MaxStride * abi::WarpSize <= abi::SharedGap);

/// The size of all of a local variable's accesses, or 0 if they differ or its address escapes.
uint32_t commonAccessSize(AllocaInst &Local) {
  uint32_t Size = 0;
  auto Agrees = [&](Use &U) {
    auto *User = cast<Instruction>(U.getUser());
    if (User->isLifetimeStartOrEnd())
      return true;
    if (primitiveCalledBy(*User) == Primitive::PlacedProduct)
      return Size = sizeof(uint32_t), true;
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

bool isScalarLoad(const WarpBuilder &B, const Access &A) {
  return A.Kind == abi::AccessKind::Read && !B.Values.of(A.Operation).IsVarying;
}

bool hasSmallStep(const Shapes &Values, const Access &A) {
  Shape Address = Values.of(A.Address);
  int64_t Step = Address.Stride / A.Size;
  return !isa_and_nonnull<AllocaInst, Argument>(A.Object) && !Address.IsVarying &&
         Address.Stride == Step * A.Size && Step != 0 && Step >= -1 && Step <= MaxStep &&
         Address.Stride <= MaxStride && isAligned(A.Required, Address.Stride);
}

} // namespace

AccessEmitter::AccessEmitter(WarpBuilder &B, const Access &A)
    : B(B), A(A), I(*A.Operation), Address(B.Values.of(A.Address)),
      IsLocal(isa_and_nonnull<AllocaInst>(A.Object)), IsLoad(A.Kind == abi::AccessKind::Read) {
  if (IsLocal)
    Where = B.Locals.lookup(A.Object);
  else if (A.Object)
    Where.Base = B.rowOf(A.Object);
}

void AccessEmitter::emit() {
  if (isScalarLoad(B, A))
    emitScalarLoads(
        [&](unsigned Row, Value *Lanes) { return scalarPointer(B.rowOf(A.Address, Row), Lanes); });
  else if (isa<AtomicRMWInst>(I) && !IsLocal && Address.isUniform())
    emitJointUpdate(cast<AtomicRMWInst>(I));
  else if (isa<AtomicRMWInst>(I) && I.use_empty() && A.Object && !IsLocal)
    emitSharedUpdates(cast<AtomicRMWInst>(I));
  else if (I.isAtomic() || !isVectorElement(A))
    emitEachLane();
  else if (!IsLoad && !IsLocal && Address.isUniform())
    emitScalarStore();
  else
    emitVectorAccess();
}

CheckedRows AccessEmitter::checkRows(int64_t Low, int64_t High) {
  unsigned Width = B.Values.rowWidth();
  int64_t Reach = Address.Stride * (Width - 1);
  // Shared arrays are small and often end within a row, so there only the active lanes count. The
  // gap around them makes it safe to load the rest.
  bool ChecksEnds = A.Object && !isInBounds(I) && Width == abi::WarpSize && Reach != 0;
  CheckedRows Result{{isInBounds(I) ? B.getTrue() : frozen(B.guardOf(A.Address))},
                     static_cast<uint32_t>(High - Low),
                     {},
                     nullptr};
  if (!ChecksEnds) {
    Result.Span += std::abs(Reach);
    Low += std::min<int64_t>(Reach, 0);
  }
  AccessCheck Check = checkFor(Result.Span);
  for (unsigned Row = 0; Row < B.rowsOf(A.Address); ++Row) {
    Result.Offsets.push_back(Check.offsetOf(B.rowOf(A.Address, Row)));
    Value *Lowest = B.CreateAdd(Result.Offsets.back(), B.getInt64(Low));
    if (!ChecksEnds) {
      Result.Conditions.push_back(frozen(Check.admits(Lowest)));
      continue;
    }
    auto Admits = [&](Value *Lane) {
      return Check.admits(B.CreateAdd(Lowest, B.CreateMul(Lane, B.getInt64(Address.Stride))));
    };
    auto AdmitsBoth = [&](Value *First, Value *Last) {
      Value *AdmitsFirst = Admits(First);
      return frozen(B.CreateAnd(AdmitsFirst, Admits(Last)));
    };
    Value *AdmitsActive = emitFastOrSlow(
        B, AdmitsBoth(B.getInt64(0), B.getInt64(Width - 1)), [&] { return B.getTrue(); },
        [&] { return AdmitsBoth(B.firstLane(B.Mask), B.lastLane(B.Mask)); });
    Result.Conditions.push_back(AdmitsActive);
  }
  Result.Memory = Check.memory();
  prefetch(Result, Low);
  return Result;
}

void AccessEmitter::emitChecked(const CheckedRows &Rows, int64_t Distance, unsigned Skip) {
  if (isScalarLoad(B, A)) {
    emitScalarLoads([&](unsigned Row, Value *) { return pointerTo(Rows, Row, Distance); });
    return;
  }
  fetchData();
  define(moveRows(Rows, Distance - int64_t{Skip} * A.Size, Skip, true));
}

void AccessEmitter::emitSlow(uint32_t Span) {
  AccessCheck Check = checkFor(Span);
  if (isScalarLoad(B, A)) {
    emitScalarLoads(
        [&](unsigned Row, Value *Lanes) { return resolve(Check, B.rowOf(A.Address, Row), Lanes); });
    return;
  }
  fetchData();
  define(emitSlowPath(Check));
}

void AccessEmitter::fetchData() { Data = IsLoad ? nullptr : B.vectorOf(storedValue()); }

void AccessEmitter::define(Value *Loaded) {
  if (IsLoad)
    B.defineVarying(&I, Loaded);
}

Value *AccessEmitter::resolve(const AccessCheck &Check, Value *Scalar, Value *Lanes) {
  return WASTE_CALL(B, __wasteResolveForLanes, Check.site(), B.Warp, Lanes, Check.object(),
                    Check.asInteger(Scalar));
}

AccessCheck AccessEmitter::checkFor(uint32_t Span) {
  return {B, B.Kernel, B.Block, A, Where, Span};
}

Value *AccessEmitter::storedValue() const { return cast<StoreInst>(I).getValueOperand(); }

/// The real address of one access, which Lanes make together.
Value *AccessEmitter::scalarPointer(Value *Scalar, Value *Lanes, Value *Lane) {
  AccessCheck Check = checkFor(A.Size);
  Value *Offset = Check.offsetOf(Scalar);
  return emitFastOrSlow(
      B, frozen(Check.admits(Offset)),
      [&] { return B.CreatePtrAdd(Check.memory(), placed(Offset, Lane)); },
      [&] { return resolve(Check, Scalar, Lanes); });
}

/// Takes a scalar offset and lane, or vectors of them.
Value *AccessEmitter::placed(Value *Offset, Value *Lane) {
  if (!IsLocal)
    return Offset;
  Type *Integer = Offset->getType();
  Value *Scaled = B.CreateMul(Offset, ConstantInt::get(Integer, Where.Scale));
  return B.CreateAdd(Scaled, B.CreateMul(Lane, ConstantInt::get(Integer, Where.LaneStride)));
}

/// The base of a row with no active lane may be poison.
Value *AccessEmitter::frozen(Value *Condition) {
  return isa<ConstantInt>(Condition) || Address.isUniform() ? Condition : B.CreateFreeze(Condition);
}

void AccessEmitter::emitScalarLoads(function_ref<Value *(unsigned Row, Value *Lanes)> PointerOf) {
  WarpValue Result;
  unsigned Rows = B.rowsOf(&I), Width = abi::WarpSize / Rows;
  for (unsigned Row = 0; Row < Rows; ++Row) {
    Value *Lanes = B.CreateAnd(B.Mask, maskTrailingOnes<uint32_t>(Width) << Row * Width);
    auto *Load = cast<LoadInst>(B.cloneWith(I, PointerOf(Row, Lanes)));
    Load->setAlignment(A.Alignment);
    if (isa_and_nonnull<Argument>(A.Object) && !isa<PHINode>(Load->getPointerOperand()))
      Load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(B.getContext(), {}));
    Result.Rows.push_back(Load);
  }
  B.define(&I, std::move(Result));
}

void AccessEmitter::emitScalarStore() {
  Value *Data = B.Values.of(storedValue()).isUniform()
                    ? B.rowOf(storedValue())
                    : B.CreateExtractElement(B.vectorOf(storedValue()), B.lastLane(B.Mask));
  B.cloneWith(I, {Data, scalarPointer(B.rowOf(A.Address), B.Mask)});
}

void AccessEmitter::emitVectorAccess() {
  fetchData();
  if (Where.Scale > 1 && Address.isUniform())
    define(emitInterleaved());
  else if (I.hasMetadata(ByQuadsMark) && Address.IsVarying && !IsLocal)
    define(emitQuads());
  else
    define(hasSmallStep(B.Values, A) ? emitRows() : emitScattered());
}

Value *AccessEmitter::emitInterleaved() {
  AccessCheck Check = checkFor(A.Size);
  Value *Offset = B.rowOf(A.Address);
  return emitFastOrSlow(
      B, Check.admits(Offset),
      [&] {
        Value *Row = B.CreatePtrAdd(Where.Base, placed(Offset, B.getInt64(0)));
        return moveRow(Row, 0, abi::WarpSize, 1, 0, true);
      },
      [&] { return emitSlowPath(Check); });
}

Value *AccessEmitter::emitRows() {
  CheckedRows Rows = checkRows(0, A.Size);
  return emitFastOrSlow(
      B, Rows.Conditions, [&] { return moveRows(Rows, 0, 0, false); },
      [&] { return emitSlowPath(checkFor(Rows.Span)); });
}

void AccessEmitter::prefetch(const CheckedRows &Rows, int64_t Low) {
  // Each line costs an instruction, and the CPU itself follows a row that is longer.
  constexpr uint32_t MostLines = 32;
  Value *Distance = B.Ahead.lookup(&I);
  if (!Distance || Address.Stride == 0 || !B.Values.of(Distance).isUniform())
    return;
  uint32_t Lines = std::clamp<uint32_t>(divideNearest(Rows.Span, CacheLineSize), 1, MostLines);
  for (unsigned Row = 0; Row < Rows.Offsets.size(); ++Row)
    for (uint32_t Line = 0; Line < Lines; ++Line)
      emitPrefetch(
          B, B.CreatePtrAdd(pointerTo(Rows, Row, Low + Line * CacheLineSize), B.rowOf(Distance)));
}

Value *AccessEmitter::pointerTo(const CheckedRows &Rows, unsigned Row, int64_t Distance) {
  Value *First = B.CreatePtrAdd(Rows.Memory, Rows.Offsets[Row % Rows.Offsets.size()]);
  return B.CreatePtrAdd(First, B.getInt64(Distance));
}

Value *AccessEmitter::moveRows(const CheckedRows &Checked, int64_t Distance, unsigned Skip,
                               bool HasWholeStrides) {
  unsigned Width = B.Values.rowWidth();
  Distance += std::min<int64_t>(Address.Stride * (Width - 1), 0);
  SmallVector<Value *> Rows;
  for (unsigned Row = 0; Row < B.Values.rowCount(); ++Row)
    Rows.push_back(moveRow(pointerTo(Checked, Row, Distance), Row * Width, Width,
                           static_cast<int>(Address.Stride / A.Size), Skip, HasWholeStrides));
  return !IsLoad || Rows.size() == 1 ? Rows[0] : concatenateVectors(B, Rows);
}

/// Moves Width lanes from FirstLane on, which lie Step elements apart. Null for a store.
Value *AccessEmitter::moveRow(Value *Lowest, unsigned FirstLane, unsigned Width, int Step,
                              unsigned Skip, bool HasWholeStrides) {
  unsigned Count = Width * std::abs(Step);
  SmallVector<int> ElementOfLane;
  for (unsigned Lane = 0; Lane < Width; ++Lane)
    ElementOfLane.push_back(static_cast<int>(Step < 0 ? Width - 1 - Lane : Lane * Step + Skip));
  if (IsLoad)
    return B.CreateShuffleVector(
        loadElements(Lowest, Count, HasWholeStrides ? Count : Count + 1 - std::abs(Step)),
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
Value *AccessEmitter::loadElements(Value *From, unsigned Count, unsigned Checked) {
  Type *Vector = FixedVectorType::get(A.Data, Count);
  if (Checked == Count || A.Object)
    return B.CreateAlignedLoad(Vector, From, A.Alignment,
                               I.isVolatile() ||
                                   (IsLocal && holdsAccumulators(*cast<AllocaInst>(A.Object))));
  SmallVector<Constant *> Exists(Checked, B.getTrue());
  Exists.resize(Count, B.getFalse());
  return B.CreateMaskedLoad(Vector, From, A.Alignment, ConstantVector::get(Exists));
}

void AccessEmitter::storeElements(Value *To, Value *Elements, Value *Wanted, bool IsDense) {
  auto StoreMasked = [&]() -> Value * {
    B.CreateMaskedStore(Elements, To, A.Alignment, Wanted);
    return nullptr;
  };
  auto StoreAll = [&]() -> Value * {
    B.CreateAlignedStore(Elements, To, A.Alignment);
    return nullptr;
  };
  // Where masked stores are slow or missing, blend. No other worker writes a known object.
  if (B.cpu().Has.HasFastMaskedStores || (!A.Object && !IsDense)) {
    StoreMasked();
  } else if (A.Object) {
    Elements =
        B.CreateSelect(Wanted, Elements, B.CreateAlignedLoad(Elements->getType(), To, A.Alignment));
    StoreAll();
  } else {
    emitFastOrSlow(B, B.CreateICmpEQ(B.Mask, B.getInt32(UINT32_MAX)), StoreAll, StoreMasked);
  }
}

Value *AccessEmitter::emitSlowPath(const AccessCheck &Check, Value *Offsets) {
  Value *Loaded = nullptr;
  B.emitOperation(
      [&] {
        if (!Offsets)
          Offsets = Check.asInteger(B.coldVectorOf(A.Address));
        if (A.Bias)
          Offsets = B.CreateAdd(Offsets, ConstantInt::getSigned(Offsets->getType(), A.Bias));
        Value *OffsetArray = B.scratch(0, Offsets->getType());
        Value *DataArray = B.scratch(1, wideTypeOf(A.Data));
        B.CreateAlignedStore(Offsets, OffsetArray, Align(64));
        if (!IsLoad)
          B.CreateAlignedStore(Data, DataArray, Align(64));
        WASTE_CALL(B, __wasteAccessLanes, Check.site(), B.Warp, B.Mask, Check.object(), OffsetArray,
                   DataArray);
        if (IsLoad)
          Loaded = B.CreateAlignedLoad(wideTypeOf(A.Data), DataArray, Align(64));
      },
      /*IsSlowPath=*/true);
  return Loaded;
}

bool isVectorElement(const Access &A) {
  return isPowerOf2_32(A.Size) && A.Size <= sizeof(uint64_t) &&
         A.Operation->getDataLayout().typeSizeEqualsStoreSize(A.Data);
}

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

bool movesRows(const WarpBuilder &B, const Access &A) {
  if (isInBounds(*A.Operation) && B.Values.of(A.Address).Stride <= A.Size)
    return false;
  if (A.Operation->isAtomic() || A.Operation->isVolatile() || isa_and_nonnull<Argument>(A.Object))
    return false;
  return isScalarLoad(B, A) || (isVectorElement(A) && hasSmallStep(B.Values, A));
}

unsigned costOf(const Shapes &Values, const Access &A) {
  Shape Address = Values.of(A.Address);
  if (Address.isUniform())
    return cost::ScalarAccess;
  if (isa_and_nonnull<AllocaInst>(A.Object) || !(Address.isRowUniform() || hasSmallStep(Values, A)))
    return cost::Gather;
  return cost::RowAccess * Values.rowCount();
}

CheckedRows checkRows(WarpBuilder &B, const Access &A, int64_t Low, int64_t High) {
  return AccessEmitter(B, A).checkRows(Low, High);
}

void emitCheckedAccess(WarpBuilder &B, const Access &A, const CheckedRows &Rows, int64_t Distance,
                       unsigned Skip) {
  AccessEmitter(B, A).emitChecked(Rows, Distance, Skip);
}

void emitSlowAccess(WarpBuilder &B, const Access &A, uint32_t Span) {
  AccessEmitter(B, A).emitSlow(Span);
}

} // namespace waste
