// Each stage of a tree loads part of what the last one stored, or more than it stored. A CPU cannot
// forward that, and waits until the store has reached its cache:
//
//   a[0..7] += a[8..15]              line = load a[0..15]
//   a[0..3] += a[4..7]       =>      line = blend(line, line + shuffle(line)), twice
//                                    store line
//
// So shared memory is seen as *lines* of a register's width. Within a *stretch* of code in which
// nothing else may touch it, a line is loaded once, accesses are shuffles of lines, and those that
// have changed are stored at the end. Only one worker sees the memory, and there is a gap around
// each variable, so the rest of a line may be loaded and stored too.
#include "rewriter/vectorize/HeldLines.h"

#include "devrt/base/abi/KernelABI.h"
#include "rewriter/lower/Costs.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace waste {
namespace {

constexpr int64_t WordSize = sizeof(uint32_t), NoWord = -1;

/// An access to shared memory at constant places.
struct Move {
  Instruction *Operation;
  Value *Memory;
  Value *Stored;              ///< Null for a load.
  SmallVector<int64_t> Words; ///< Which word of the memory each of its own is, or NoWord.
  bool IsMasked;
};

/// Which field of the abi::Block, or of the windows behind it, Pointer was loaded from.
std::optional<uint64_t> fieldHolding(const Value *Pointer) {
  const auto *Load = dyn_cast<LoadInst>(Pointer);
  if (!Load || !Load->hasMetadata(LLVMContext::MD_invariant_load))
    return std::nullopt;
  APInt Offset(64, 0);
  const Value *Base = Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
      Load->getDataLayout(), Offset, /*AllowNonInbounds=*/true);
  return Base == Load->getFunction()->getArg(0) ? std::optional(Offset.getZExtValue())
                                                : std::nullopt;
}

/// The pointer of a load or a store, masked or not, and the vector of them for a gather or scatter.
Value *pointerOf(Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::masked_load:
  case Intrinsic::masked_gather:
    return I.getOperand(0);
  case Intrinsic::masked_store:
  case Intrinsic::masked_scatter:
    return I.getOperand(1);
  default:
    return getLoadStorePointerOperand(&I);
  }
}

bool mayTouchShared(Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
      !I.mayReadOrWriteMemory() || I.hasMetadata(LLVMContext::MD_invariant_load) ||
      (Call && Call->getIntrinsicID() == Intrinsic::prefetch))
    return false;
  const Value *Pointer = pointerOf(I);
  if (!Pointer || I.isAtomic())
    return true;
  const Value *Origin = getUnderlyingObject(Pointer, 0);
  // A window that stays as it is was opened for a parameter or a global variable.
  const std::optional<uint64_t> Field = fieldHolding(Origin);
  return !isa<AllocaInst, Argument>(Origin) && !(Field && *Field >= sizeof(abi::Block));
}

std::optional<Move> moveOf(Instruction &I) {
  Value *Pointer = pointerOf(I);
  if (!Pointer || I.isAtomic())
    return std::nullopt;
  const DataLayout &Layout = I.getDataLayout();
  Value *Stored = I.getType()->isVoidTy() ? I.getOperand(0) : nullptr;
  Type *Data = Stored ? Stored->getType() : I.getType();
  const auto *Vector = dyn_cast<FixedVectorType>(Data);
  const int64_t Size = Data->getScalarSizeInBits() / 8;
  if (Size == 0 || Size % WordSize != 0)
    return std::nullopt;

  Constant *Mask = nullptr, *Indices = nullptr;
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    Mask = dyn_cast<Constant>(Call->getArgOperand(Call->arg_size() - (Stored ? 1 : 2)));
    if (!Mask || (!Stored && !isa<UndefValue>(Call->getArgOperand(Call->arg_size() - 1))))
      return std::nullopt;
  }
  int64_t Scale = 0;
  if (Pointer->getType()->isVectorTy()) {
    auto *Step = dyn_cast<GetElementPtrInst>(Pointer);
    Indices =
        Step && Step->getNumIndices() == 1 ? dyn_cast<Constant>(Step->getOperand(1)) : nullptr;
    if (!Indices || Step->getPointerOperandType()->isVectorTy())
      return std::nullopt;
    Scale = Layout.getTypeAllocSize(Step->getSourceElementType());
    Pointer = Step->getPointerOperand();
  }
  APInt Start(64, 0);
  Value *Memory = Pointer->stripAndAccumulateConstantOffsets(Layout, Start, true);
  if (fieldHolding(Memory) != offsetof(abi::Block, Shared))
    return std::nullopt;

  Move Found{&I, Memory, Stored, {}, Mask != nullptr};
  for (unsigned Lane = 0; Lane < (Vector ? Vector->getNumElements() : 1); ++Lane) {
    const Constant *IsActive = Mask ? Mask->getAggregateElement(Lane) : nullptr;
    if (IsActive && IsActive->isNullValue()) {
      Found.Words.append(Size / WordSize, NoWord);
      continue;
    }
    auto *Index =
        Indices ? dyn_cast_or_null<ConstantInt>(Indices->getAggregateElement(Lane)) : nullptr;
    const int64_t Byte =
        Start.getSExtValue() + (Index ? Index->getSExtValue() * Scale : Lane * Size);
    if ((Mask && !isa_and_nonnull<ConstantInt>(IsActive)) || (Indices && !Index) || Byte < 0 ||
        Byte % WordSize != 0)
      return std::nullopt;
    append_range(Found.Words, seq(Byte / WordSize, (Byte + Size) / WordSize));
  }
  return Found;
}

class LineHolder {
public:
  LineHolder(LLVMContext &Context, const Target &Cpu)
      : B(Context), TimeOfShuffle(Cpu.Has.PermutesLanes ? 1 : 2),
        Width(Cpu.Has.VectorBits / 8 / WordSize),
        Line(FixedVectorType::get(B.getInt32Ty(), Width)) {}

  bool run(BasicBlock &Block) {
    bool HasChanged = false;
    SmallVector<Move, 0> Stretch;
    for (Instruction &I : make_early_inc_range(Block)) {
      if (std::optional<Move> Found = moveOf(I)) {
        Stretch.push_back(std::move(*Found));
      } else if (I.isTerminator() || mayTouchShared(I)) {
        HasChanged |= hold(Stretch, I);
        Stretch.clear();
      }
    }
    return HasChanged;
  }

private:
  /// The words that a register of a move shares with a line, as a mask for the shuffle of both.
  using Overlaps = SmallMapVector<int64_t, SmallVector<int, 16>, 4>;

  Overlaps overlapsOf(const Move &Each, size_t First) const {
    Overlaps ByLine;
    for (auto [Own, Word] : enumerate(ArrayRef(Each.Words).drop_front(First).take_front(Width))) {
      if (Word == NoWord)
        continue;
      SmallVector<int, 16> &Mask = ByLine[Word / Width];
      if (Mask.empty())
        Mask = createSequentialMask(0, Width, 0);
      if (Each.Stored)
        Mask[Word % Width] = static_cast<int>(Width + Own);
      else
        Mask[Own] = static_cast<int>(Width + Word % Width);
    }
    return ByLine;
  }

  /// A load waits unless one plain store has all its words. After that, all stores have landed.
  cost::Trade tradeOf(ArrayRef<Move> Stretch) const {
    cost::Trade Holding;
    DenseMap<int64_t, std::pair<const Move *, size_t>> InFlight;
    for (const Move &Each : Stretch)
      for (size_t First = 0; First < Each.Words.size(); First += Width) {
        const ArrayRef<int64_t> Words = ArrayRef(Each.Words).drop_front(First).take_front(Width);
        const size_t Shuffles = overlapsOf(Each, First).size();
        const bool IsScattered = pointerOf(*Each.Operation)->getType()->isVectorTy();
        // A mask needs a register of its own.
        Holding += {IsScattered     ? Width
                    : Each.IsMasked ? 2 * Shuffles
                                    : Shuffles,
                    TimeOfShuffle * Shuffles + (Words.size() == 1), Shuffles};
        SmallVector<std::pair<const Move *, size_t>, 16> Sources;
        for (const int64_t Word : make_filter_range(Words, [](int64_t W) { return W != NoWord; })) {
          if (Each.Stored)
            InFlight[Word] = {&Each, First};
          else
            Sources.push_back(InFlight.lookup(Word));
        }
        if (!all_equal(Sources) ||
            (!Sources.empty() && Sources[0].first && Sources[0].first->IsMasked)) {
          Holding.Before += cost::Stall;
          InFlight.clear();
        }
      }
    return Holding;
  }

  bool hold(ArrayRef<Move> Stretch, Instruction &End) {
    if (Stretch.size() < 2 || !tradeOf(Stretch).pays())
      return false;
    Memory = Stretch.front().Memory;
    Lines.clear();
    for (const Move &Each : Stretch) {
      B.SetInsertPoint(Each.Operation);
      // An earlier load that it stores has been replaced by now.
      if (Each.Stored)
        store(Each, Each.Operation->getOperand(0));
      else
        Each.Operation->replaceAllUsesWith(load(Each));
    }
    B.SetInsertPoint(&End);
    for (auto &[Number, Held] : Lines)
      if (Held.HasChanged)
        B.CreateAlignedStore(Held.Words, addressOf(Number), Align(WordSize));
    for (const Move &Each : Stretch)
      Each.Operation->eraseFromParent();
    return true;
  }

  Value *addressOf(int64_t Number) { return B.CreateConstGEP1_64(Line, Memory, Number); }

  Value *&lineAt(int64_t Number) {
    Value *&Words = Lines[Number].Words;
    if (!Words)
      Words = B.CreateAlignedLoad(Line, addressOf(Number), Align(WordSize));
    return Words;
  }

  Value *load(const Move &Each) {
    SmallVector<Value *> Registers;
    for (size_t First = 0; First < Each.Words.size(); First += Width) {
      Value *&Own = Registers.emplace_back(PoisonValue::get(Line));
      for (auto &[Number, Mask] : overlapsOf(Each, First))
        Own = B.CreateShuffleVector(Own, lineAt(Number), Mask);
    }
    Value *All = Registers.size() == 1 ? Registers[0] : concatenateVectors(B, Registers);
    return B.CreateBitCast(
        Each.Words.size() == 1
            ? B.CreateExtractElement(All, uint64_t{0})
            : B.CreateShuffleVector(All, createSequentialMask(0, Each.Words.size(), 0)),
        Each.Operation->getType());
  }

  void store(const Move &Each, Value *Stored) {
    const size_t Count = Each.Words.size();
    Value *All = B.CreateBitCast(Stored, FixedVectorType::get(B.getInt32Ty(), Count));
    for (size_t First = 0; First < Count; First += Width) {
      const size_t Filled = std::min<size_t>(Width, Count - First);
      Value *Own = B.CreateShuffleVector(All, createSequentialMask(First, Filled, Width - Filled));
      for (auto &[Number, Mask] : overlapsOf(Each, First)) {
        Value *&Words = lineAt(Number);
        Words = B.CreateShuffleVector(Words, Own, Mask);
        Lines[Number].HasChanged = true;
      }
    }
  }

  struct Held {
    Value *Words = nullptr;
    bool HasChanged = false;
  };

  IRBuilder<> B;
  const unsigned TimeOfShuffle, Width;
  FixedVectorType *const Line;
  Value *Memory = nullptr;
  MapVector<int64_t, Held> Lines;
};

} // namespace

bool holdSharedLines(Function &Entry, const Target &Cpu) {
  LineHolder Holder(Entry.getContext(), Cpu);
  bool HasChanged = false;
  for (BasicBlock &Block : Entry)
    HasChanged |= Holder.run(Block);
  return HasChanged;
}

} // namespace waste
