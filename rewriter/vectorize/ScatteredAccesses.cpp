// Accesses whose addresses are known only at run time. Each lane is checked, in one comparison of
// vectors. Gathers and scatters are the last resort, since they cost the same however regular the
// addresses turn out to be, and however few lanes are active.
//
// Most are `array[index]` with a 32-bit index. Then the window's bounds are turned into indices, in
// scalar code, and the vectors are half as many as they would be for addresses.
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/vectorize/AccessEmitter.h"
#include "rewriter/vectorize/WideValues.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace waste {
namespace {

constexpr unsigned QuadSize = 4, QuadCount = abi::WarpSize / QuadSize;

} // namespace

/// What V is in the first lane of each quad. The last steps to it are made for those alone.
Value *AccessEmitter::ofQuadLeaders(Value *V) {
  auto *Step = dyn_cast<Instruction>(V);
  if (!Step || Step->getParent() != I.getParent() || !B.Values.of(V).IsVarying ||
      !(isa<GetElementPtrInst, SExtInst, ZExtInst, IntToPtrInst>(Step) ||
        Step->getOpcode() == Instruction::Add))
    return B.CreateShuffleVector(B.vectorOf(V), createStrideMask(0, QuadSize, QuadCount));
  SmallVector<Value *> Operands;
  for (Value *Operand : Step->operands())
    Operands.push_back(ofQuadLeaders(Operand));
  return B.cloneWith(*Step, Operands, FixedVectorType::get(V->getType(), QuadCount));
}

Value *AccessEmitter::emitQuads() {
  AccessCheck Check = checkFor(QuadSize * A.Size);
  Value *Leaders = B.CreateFreeze(Check.asInteger(ofQuadLeaders(A.Address)));
  Value *Offsets = Check.offsetOf(Leaders), *Distance = B.Ahead.lookup(&I);
  auto Move = [&]() -> Value * {
    // Loads take the offsets apart faster than vector instructions do.
    Value *Array = B.scratch(0, Offsets->getType()), *Memory = Check.memory();
    B.CreateAlignedStore(Offsets, Array, Align(64), /*isVolatile=*/true);
    SmallVector<Value *> Quads;
    for (unsigned Quad = 0; Quad < QuadCount; ++Quad) {
      Value *Offset = B.CreateConstGEP1_32(B.getInt64Ty(), Array, Quad);
      Value *Real = B.CreatePtrAdd(Memory, B.CreateLoad(B.getInt64Ty(), Offset, true));
      if (Distance && B.Values.of(Distance).isUniform())
        emitPrefetch(B, B.CreatePtrAdd(Real, B.rowOf(Distance)));
      if (IsLoad)
        Quads.push_back(
            B.CreateAlignedLoad(FixedVectorType::get(A.Data, QuadSize), Real, A.Alignment));
      else
        B.CreateAlignedStore(
            B.CreateShuffleVector(Data, createSequentialMask(Quad * QuadSize, QuadSize, 0)), Real,
            A.Alignment);
    }
    return IsLoad ? concatenateVectors(B, Quads) : nullptr;
  };
  return emitFastOrSlow(
      B, {B.CreateICmpEQ(B.Mask, B.getInt32(UINT32_MAX)), B.CreateAndReduce(Check.admits(Offsets))},
      Move, [&] {
        Value *All = B.CreateShuffleVector(Leaders, createReplicatedMask(QuadSize, QuadCount));
        return emitSlowPath(Check, B.CreateAdd(All, B.ramp(B.getInt64Ty(), A.Size, QuadSize)));
      });
}

/// The one term of the address that differs between lanes, if it counts elements in 32 bits.
std::optional<Term> AccessEmitter::indexIn(const Affine &Sum) const {
  auto Differs = [&](const Term &Each) {
    return Each.Factor || !B.Values.of(Each.Variable).isUniform();
  };
  const auto *Found = find_if(Sum.Terms, Differs);
  if (count_if(Sum.Terms, Differs) != 1 || Found->Widened == Widening::None ||
      Found->Scale != A.Size || A.Required != A.Size)
    return std::nullopt;
  // Indices that are too large for an int go to the runtime, unless that is not asked.
  const unsigned Bits = Found->Variable->getType()->getIntegerBitWidth();
  const bool MayBeLarge = Found->Widened == Widening::Unsigned && isInBounds(I);
  return Bits + unsigned{MayBeLarge} <= 32 ? std::optional(*Found) : std::nullopt;
}

Value *AccessEmitter::emitIndexed(const Affine &Sum, const Term &Index) {
  const AccessCheck Check = checkFor(A.Size);
  Type *Long = B.getInt64Ty();
  Value *Array = B.getInt64(Sum.Constant);
  for (const Term &Each : make_filter_range(Sum.Terms, [&](auto &Own) { return Own != Index; })) {
    Value *Own = B.rowOf(Each.Variable);
    Own = Own->getType()->isPointerTy()
              ? B.CreatePtrToInt(Own, Long)
              : B.CreateIntCast(Own, Long, Each.Widened != Widening::Unsigned);
    Array = B.CreateAdd(B.CreateMul(Own, B.getInt64(Each.Scale)), Array);
  }
  Value *Start = Check.offsetOf(B.CreateIntToPtr(Array, B.getPtrTy()));
  const bool IsSigned = Index.Widened == Widening::Signed;
  Value *Indices =
      B.CreateIntCast(B.vectorOf(Index.Variable), wideTypeOf(B.getInt32Ty()), IsSigned);
  auto Move = [&] {
    const SaveAndRestore InElements(Unit, A.Data);
    Value *Memory = B.CreatePtrAdd(Check.memory(), Start);
    if (Address.IsVarying)
      emitLearnedPrefetch(B, A, Unit, Memory, Indices);
    return moveMaybeRegular(Memory, Indices);
  };
  if (isInBounds(I))
    return Move();

  auto Clamp = [&](Value *Number, int64_t Least) {
    Value *Raised = B.CreateBinaryIntrinsic(Intrinsic::smax, Number, B.getInt64(Least));
    return B.CreateTrunc(B.CreateBinaryIntrinsic(Intrinsic::smin, Raised, B.getInt64(INT32_MAX)),
                         B.getInt32Ty());
  };
  Value *First = B.CreateNeg(B.CreateAShr(Start, Log2_32(A.Size)));
  // A row of indices must not wrap around.
  const int64_t Least = IsSigned ? INT32_MIN + int64_t{abi::WarpSize} : 0;
  Value *Low = Clamp(First, Least), *High = Clamp(B.CreateAdd(First, Check.limit()), Least);
  Value *Strays =
      B.activeBitsOf(B.CreateICmpUGE(B.CreateSub(Indices, B.CreateVectorSplat(abi::WarpSize, Low)),
                                     B.CreateVectorSplat(abi::WarpSize, B.CreateSub(High, Low))));
  return emitFastOrSlow(B, {B.CreateIsNull(B.CreateAnd(Start, A.Size - 1)), B.CreateIsNull(Strays)},
                        Move, [&] { return emitSlowPath(Check); });
}

Value *AccessEmitter::emitScattered() {
  if (!A.Object) {
    const Affine Sum = expandAddress(*A.Address, I.getDataLayout(), /*KeepsIndices=*/true);
    if (const std::optional<Term> Index = indexIn(Sum))
      return emitIndexed(Sum, *Index);
  }
  AccessCheck Check = checkFor(A.Size);
  Value *Offsets = A.Object ? lowWordsOf(B, A.Address) : Check.offsetOf(B.vectorOf(A.Address));
  auto Move = [&] {
    if (!A.Object) {
      if (Address.IsVarying)
        emitLearnedPrefetch(B, A, Unit, Check.memory(), Offsets);
      return moveMaybeRegular(Check.memory(), Offsets);
    }
    if (isSmallArray())
      return moveByChoice(Offsets);
    if (IsLoad && !IsLocal && Address.IsVarying)
      return loadMaybeNear(Where.Base, Offsets);
    if (!IsLocal && Address.IsVarying)
      return moveMaybeRegular(Where.Base, Offsets);
    return moveScattered(Where.Base, placed(Offsets, B.ramp(B.getInt32Ty(), 1)));
  };
  if (isInBounds(I))
    return Move();
  Value *Strays = B.activeBitsOf(B.CreateNot(Check.admits(Offsets)));
  return emitFastOrSlow(B, B.CreateIsNull(Strays), Move, [&] {
    return emitSlowPath(Check,
                        A.Object ? B.CreateSExt(Offsets, wideTypeOf(B.getInt64Ty())) : nullptr);
  });
}

/// Indices such as `i / width` and `i % width` are the same or contiguous in most rows.
Value *AccessEmitter::moveMaybeRegular(Value *Memory, Value *Offsets) {
  auto Scatter = [&] { return moveScattered(Memory, Offsets); };
  if (!Address.IsVarying)
    return Scatter();
  unsigned Width = B.Values.rowWidth();
  Offsets = B.CreateFreeze(Offsets);
  SmallVector<int> FirstOfRow;
  for (unsigned Lane = 0; Lane < abi::WarpSize; ++Lane)
    FirstOfRow.push_back(static_cast<int>(Lane - Lane % Width));
  Value *Distances = B.CreateSub(Offsets, B.CreateShuffleVector(Offsets, FirstOfRow));
  auto HasStride = [&](int64_t Stride) {
    return B.CreateIsNull(B.activeBitsOf(
        B.CreateICmpNE(Distances, B.ramp(Offsets->getType()->getScalarType(), Stride, Width))));
  };
  auto MoveRows = [&]() -> Value * {
    SmallVector<Value *> Rows;
    for (unsigned First = 0; First < abi::WarpSize; First += Width) {
      auto PartOf = [&](Value *Lanes) {
        return B.CreateShuffleVector(Lanes, createSequentialMask(First, Width, 0));
      };
      Value *Row = B.CreateGEP(Unit, Memory, B.CreateExtractElement(Offsets, First));
      Value *Wanted = PartOf(B.lanesOf(B.Mask));
      if (IsLoad)
        Rows.push_back(
            B.CreateMaskedLoad(FixedVectorType::get(A.Data, Width), Row, A.Alignment, Wanted));
      else if (A.Object) // A row with no active lane may lie anywhere, so it cannot be blended.
        B.CreateMaskedStore(PartOf(Data), Row, A.Alignment, Wanted);
      else
        storeElements(Row, PartOf(Data), Wanted, true);
    }
    return !IsLoad ? nullptr : Rows.size() == 1 ? Rows[0] : concatenateVectors(B, Rows);
  };
  auto LoadOne = [&] {
    Value *One = B.CreateGEP(Unit, Memory, B.CreateExtractElement(Offsets, uint64_t{0}));
    return B.CreateVectorSplat(abi::WarpSize,
                               B.CreateAlignedLoad(A.Data, One, A.Alignment, I.isVolatile()));
  };
  return emitIfElse(B, HasStride(Unit == A.Data ? 1 : A.Size), MoveRows, [&] {
    return IsLoad && Width == abi::WarpSize ? emitIfElse(B, HasStride(0), LoadOne, Scatter)
                                            : Scatter();
  });
}

/// Lanes often look up one small table, or trade places within a row. Then all read from one
/// aligned stretch with a word for each lane, which cannot leave its page.
Value *AccessEmitter::loadMaybeNear(Value *Memory, Value *Offsets) {
  constexpr uint64_t WordSize = sizeof(uint32_t), Stretch = WordSize * abi::WarpSize;
  if (A.Size != WordSize || A.Alignment < WordSize || !B.cpu().Has.PermutesLanes)
    return moveScattered(Memory, Offsets);
  Type *Integers = Offsets->getType();
  Value *Base = B.CreatePtrToInt(Memory, Integers->getScalarType());
  Offsets = B.CreateFreeze(Offsets);
  Value *First = B.CreateExtractElement(Offsets, uint64_t{0});
  Value *Start = B.CreateSub(First, B.CreateAnd(B.CreateAdd(First, Base), Stretch - 1));
  Value *Within = B.CreateSub(Offsets, B.CreateVectorSplat(abi::WarpSize, Start));
  Value *Far = B.activeBitsOf(B.CreateICmpUGE(Within, ConstantInt::get(Integers, Stretch)));
  auto Permute = [&] {
    Type *Words = wideTypeOf(B.getInt32Ty());
    Value *All =
        B.CreateAlignedLoad(Words, B.CreatePtrAdd(Memory, Start), Align(64), I.isVolatile());
    Value *Sources = B.CreateLShr(B.CreateTrunc(Within, Words), Log2_64(WordSize));
    return B.CreateBitCast(B.cpu().emitPermutation(B, All, Sources), wideTypeOf(A.Data));
  };
  // Lane 0 must be active for its address to be valid.
  return emitIfElse(B, B.CreateIsNull(B.CreateOr(Far, B.CreateAnd(B.CreateNot(B.Mask), 1))),
                    Permute, [&] { return moveScattered(Memory, Offsets); });
}

bool AccessEmitter::isSmallArray() const {
  constexpr uint32_t MostBytes = 64, MostElements = 16;
  return Where.Scale > 1 &&
         localSizeOf(*cast<AllocaInst>(A.Object)) <= std::min(MostBytes, MostElements * A.Size);
}

/// Each element of an interleaved array is a vector, and the lanes that want it blend it in.
Value *AccessEmitter::moveByChoice(Value *Offsets) {
  Type *Vector = wideTypeOf(A.Data), *Indices = wideTypeOf(B.getIntNTy(8 * std::min(A.Size, 4U)));
  Value *Wanted = B.CreateTrunc(B.CreateFreeze(Offsets), Indices);
  if (!IsLoad)
    Wanted = B.CreateSelect(B.lanesOf(B.Mask), Wanted, Constant::getAllOnesValue(Indices));
  Value *Loaded = nullptr;
  for (uint32_t At = 0; At + A.Size <= localSizeOf(*cast<AllocaInst>(A.Object)); At += A.Size) {
    Value *Row = fieldAddress(B, Where.Base, size_t{At} * Where.Scale);
    Value *Held = B.CreateAlignedLoad(Vector, Row, A.Alignment, I.isVolatile());
    Value *IsWanted = B.CreateICmpEQ(Wanted, ConstantInt::get(Indices, At));
    if (IsLoad)
      Loaded = Loaded ? B.CreateSelect(IsWanted, Held, Loaded) : Held;
    else
      B.CreateAlignedStore(B.CreateSelect(IsWanted, Data, Held), Row, A.Alignment, I.isVolatile());
  }
  return Loaded;
}

Value *AccessEmitter::moveKnown(Value *Memory, Value *Offsets, uint32_t Lanes) {
  Value *Loaded = Constant::getNullValue(wideTypeOf(A.Data));
  for (; Lanes; Lanes &= Lanes - 1) {
    const uint64_t Lane = countr_zero(Lanes);
    Value *Real = B.CreateGEP(Unit, Memory, B.CreateExtractElement(Offsets, Lane));
    if (IsLoad)
      Loaded = B.CreateInsertElement(Loaded, B.cloneWith(I, Real), Lane);
    else
      B.cloneWith(I, {B.CreateExtractElement(Data, Lane), Real});
  }
  return IsLoad ? Loaded : nullptr;
}

Value *AccessEmitter::moveFew(Value *Memory, Value *Offsets) {
  Type *Offset = Offsets->getType()->getScalarType(), *Vector = wideTypeOf(A.Data);
  Value *Places = B.scratch(0, Offsets->getType()), *Elements = B.scratch(1, Vector);
  B.CreateAlignedStore(Offsets, Places, Align(64));
  if (!IsLoad)
    B.CreateAlignedStore(Data, Elements, Align(64));
  forActiveLanes(B, [&](Value *Lane) {
    Value *Real =
        B.CreateGEP(Unit, Memory, B.CreateLoad(Offset, B.CreateGEP(Offset, Places, Lane)));
    Value *Own = B.CreateGEP(A.Data, Elements, Lane);
    if (IsLoad)
      B.CreateStore(B.cloneWith(I, Real), Own);
    else
      B.cloneWith(I, {B.CreateLoad(A.Data, Own), Real});
  });
  return IsLoad ? B.CreateAlignedLoad(Vector, Elements, Align(64)) : nullptr;
}

Value *AccessEmitter::moveScattered(Value *Memory, Value *Offsets) {
  constexpr int MostKnownLanes = 16;
  if (auto *Lanes = dyn_cast<ConstantInt>(B.Mask);
      Lanes && isa<Constant>(Offsets) && popcount(Lanes->getZExtValue()) <= MostKnownLanes)
    return moveKnown(Memory, Offsets, Lanes->getZExtValue());
  // x86 scatters nothing smaller than a word.
  if (!IsLoad && (A.Size < sizeof(uint32_t) || !B.cpu().Has.Scatters))
    return moveFew(Memory, Offsets);
  constexpr unsigned FewLanes = 8;
  return emitIfElse(
      B, B.CreateICmpULE(B.CreateUnaryIntrinsic(Intrinsic::ctpop, B.Mask), B.getInt32(FewLanes)),
      [&] { return moveFew(Memory, Offsets); }, [&] { return moveAll(Memory, Offsets); });
}

Value *AccessEmitter::moveAll(Value *Memory, Value *Offsets) {
  Value *Pointers = B.CreateGEP(Unit, Memory, Offsets);
  if (!IsLoad) {
    B.CreateMaskedScatter(Data, Pointers, A.Alignment, B.lanesOf(B.Mask));
    return nullptr;
  }
  constexpr Align Word = Align::Constant<sizeof(uint32_t)>();
  if (A.Size >= Word.value() || A.Alignment < A.Size)
    return B.CreateMaskedGather(wideTypeOf(A.Data), Pointers, A.Alignment, B.lanesOf(B.Mask));

  // x86 gathers nothing smaller than a word. An aligned one never leaves its page.
  Type *Words = wideTypeOf(B.getInt32Ty());
  Value *Skipped = B.CreateAnd(B.CreatePtrToInt(Pointers, Words), Word.value() - 1);
  Value *Around = B.CreateMaskedGather(
      Words, B.CreateGEP(B.getInt8Ty(), Pointers, B.CreateNeg(Skipped)), Word, B.lanesOf(B.Mask));
  Value *Bits = B.CreateTrunc(B.CreateLShr(Around, B.CreateShl(Skipped, 3)),
                              wideTypeOf(B.getIntNTy(8 * A.Size)));
  return B.CreateBitCast(Bits, wideTypeOf(A.Data));
}

} // namespace waste
