#include "rewriter/vectorize/Prefetches.h"

#include "devrt/base/abi/RowWidth.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/Access.h"
#include "rewriter/vectorize/Affine.h"
#include "rewriter/vectorize/WarpBuilder.h"

using namespace llvm;

namespace waste {
namespace {

/// Fetching further ahead hides more of the wait for memory. But it takes more cache, and more is
/// fetched in vain past the end of a loop or of a worker's blocks.
constexpr uint64_t BlocksAhead = 4, TurnsAhead = 2;
/// A warp that moves this many bytes a turn has more loads than the CPU can wait for at once.
constexpr uint64_t LongStep = 512, LongStepsAhead = 4;
/// How many earlier accesses are asked whether they have fetched a line already.
constexpr size_t RecentLines = 64;

/// Warps take turns in it, or it multiplies matrices.
bool hasLongTurns(const Loop &L) {
  return any_of(L.blocks(), [](BasicBlock *Block) {
    return any_of(*Block, [](Instruction &I) {
      std::optional<Primitive> Kind = primitiveCalledBy(I);
      return Kind == Primitive::Barrier || Kind == Primitive::Interleave ||
             Kind == Primitive::PlacedProduct;
    });
  });
}

bool shareLine(const Affine &First, const Affine &Second) {
  std::optional<int64_t> Distance = distanceBetween(First, Second);
  return Distance && *Distance > -CacheLineSize && *Distance < CacheLineSize;
}

/// Whether V may be what a load gave to this thread alone.
bool comesFromData(Value &V, const Shapes &Values) {
  constexpr size_t MostSteps = 256;
  SmallSetVector<Value *, 32> Steps;
  Steps.insert(&V);
  for (size_t Next = 0; Next < Steps.size(); ++Next) {
    auto *Step = dyn_cast<Instruction>(Steps[Next]);
    if (!Step || Values.of(Step).isUniform() || primitiveCalledBy(*Step) == Primitive::Register)
      continue;
    if (Step->mayReadOrWriteMemory() || Steps.size() > MostSteps)
      return true;
    Steps.insert(Step->op_begin(), Step->op_end());
  }
  return false;
}

} // namespace

void emitPrefetch(IRBuilderBase &B, Value *At) {
  B.CreateIntrinsic(Intrinsic::prefetch, B.getPtrTy(),
                    {At, B.getInt32(0), B.getInt32(3), B.getInt32(1)});
}

void emitLearnedPrefetch(WarpBuilder &B, const Access &A, Type *Unit, Value *Memory,
                         Value *Offsets) {
  if (B.IsCompact || A.Kind == abi::AccessKind::Atomic || comesFromData(*A.Address, B.Values))
    return;
  // The words of a window that nothing else uses. A launch starts with zeros in them.
  enum Word : uint8_t { LastBlock, LastOffset, Distance };
  Value *Notes = windowAddress(B, B.Block, B.Kernel.windowFor(A.Operation, {}));
  auto Note = [&](Word Which) { return fieldAddress(B, Notes, Which * sizeof(uint64_t)); };
  auto Read = [&](Word Which) { return B.CreateLoad(B.getInt64Ty(), Note(Which)); };
  Offsets = B.CreateFreeze(Offsets);
  auto OffsetOf = [&](uint64_t Lane) {
    return B.CreateSExt(B.CreateExtractElement(Offsets, Lane), B.getInt64Ty());
  };

  Value *Block = loadFixedField(B, B.getInt64Ty(), B.Block, offsetof(abi::Block, BlockIdx));
  emitFastOrSlow(
      B, B.CreateICmpEQ(Block, Read(LastBlock)), [] { return nullptr; },
      [&] {
        Value *Step = B.CreateSub(OffsetOf(0), Read(LastOffset));
        B.CreateStore(B.CreateMul(Step, B.getInt64(BlocksAhead)), Note(Distance));
        B.CreateStore(OffsetOf(0), Note(LastOffset));
        B.CreateStore(Block, Note(LastBlock));
        return nullptr;
      });
  Value *Later = B.CreateGEP(Unit, Memory, Read(Distance));
  for (unsigned Lane = 0; Lane < abi::WarpSize; Lane += abi::NarrowestRow)
    emitPrefetch(B, B.CreateGEP(Unit, Later, OffsetOf(Lane)));
}

Prefetches planPrefetches(Function &Body, const LoopInfo &Loops) {
  Prefetches Plan;
  SmallPtrSet<const Loop *, 8> QuickLoops;
  for (const Loop *Each : Loops.getLoopsInPreorder())
    if (!hasLongTurns(*Each))
      QuickLoops.insert(Each);
  for (BasicBlock &Block : Body) {
    const Loop *Around = Loops.getLoopFor(&Block);
    bool IsQuick = QuickLoops.contains(Around);
    uint64_t Steps = IsQuick ? IterationsAhead : Around ? TurnsAhead : BlocksAhead;
    SmallVector<Affine> Fetched;
    for (Instruction &I : Block) {
      std::optional<Access> Found = Access::of(I);
      if (!Found || Found->Object)
        continue;
      Affine Address = expandAddress(*Found->Address, Body.getDataLayout());
      if (any_of(ArrayRef(Fetched).take_back(RecentLines),
                 [&](const Affine &Old) { return shareLine(Old, Address); }))
        continue;
      Fetched.push_back(std::move(Address));
      IRBuilder<> B(&I);
      Value *Growth = emitGrowth(B, *Found->Address, Loops);
      const auto *Fixed = IsQuick ? dyn_cast_or_null<ConstantInt>(Growth) : nullptr;
      // The CPU follows short, fixed steps by itself.
      if (Growth && (!Fixed || Fixed->getValue().abs().uge(LongStep)))
        Plan[&I] = B.CreateMul(Growth, B.getInt64(Fixed ? LongStepsAhead : Steps));
    }
  }
  return Plan;
}

} // namespace waste
