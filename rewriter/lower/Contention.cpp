#include "rewriter/lower/Contention.h"

#include "devrt/base/abi/EventABI.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Access.h"
#include "rewriter/lower/OwnElements.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace waste {
namespace {

/// A set of either is one 64-bit word.
constexpr size_t MaxBarriers = 64, MaxArguments = 64;

enum class Usage : uint8_t { Read, Count, Write };

struct Touch {
  Instruction *By;
  Usage What;
  const Value *Origin;
  uint64_t ElementSize; ///< If it is to the thread's own element, or else 0.
};

/// For each instruction, the barriers that a thread can have passed last. Bit 0 is the start.
DenseMap<const Instruction *, uint64_t> findPhases(Function &F) {
  DenseMap<const Instruction *, uint64_t> Phases;
  auto IsBarrier = [](const Instruction &I) { return primitiveCalledBy(I) == Primitive::Barrier; };
  size_t Count = 0;
  auto Flood = [&](Instruction *From) {
    uint64_t Bit = uint64_t{1} << Count++ % MaxBarriers;
    SmallSetVector<Instruction *, 16> Starts;
    Starts.insert(From);
    for (size_t Next = 0; Next < Starts.size(); ++Next)
      for (Instruction *I = Starts[Next]; I && !IsBarrier(*I); I = I->getNextNode()) {
        Phases[I] |= Bit;
        for (unsigned Way = 0; I->isTerminator() && Way < I->getNumSuccessors(); ++Way)
          Starts.insert(&I->getSuccessor(Way)->front());
      }
  };
  Flood(&F.getEntryBlock().front());
  for (Instruction &I : instructions(F))
    if (IsBarrier(I))
      Flood(I.getNextNode());
  return Phases;
}

/// A Count is an atomic update that neither tells nor learns anything.
SmallVector<Touch> findTouches(Function &F) {
  bool HasFence = any_of(instructions(F), [](Instruction &I) { return isa<FenceInst>(I); });
  SmallVector<Touch> Touches;
  auto Add = [&](Instruction &I, Usage What, const Value *Pointer) {
    uint64_t Bytes = 0;
    if (auto *Move = dyn_cast<MemIntrinsic>(&I); Move && isa<ConstantInt>(Move->getLength()))
      Bytes = cast<ConstantInt>(Move->getLength())->getZExtValue();
    else if (isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile())
      Bytes = F.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
    SmallVector<const Value *> Origins;
    getUnderlyingObjects(Pointer, Origins, nullptr, 0);
    for (const Value *Origin : Origins)
      if (!isKnownObject(*Origin))
        Touches.push_back(
            {&I, What, Origin, sizeOfOwnElement(*Pointer, Bytes, *Origin, F.getDataLayout())});
  };
  for (Instruction &I : instructions(F)) {
    auto *Update = dyn_cast<AtomicRMWInst>(&I);
    if (Update && I.use_empty() && !HasFence && !isReleaseOrStronger(Update->getOrdering()))
      Add(I, Usage::Count, Update->getPointerOperand());
    else if (Use *Pointer = accessedPointer(I))
      Add(I, isa<LoadInst>(I) ? Usage::Read : Usage::Write, *Pointer);
    if (auto *Transfer = dyn_cast<MemTransferInst>(&I))
      Add(I, Usage::Read, Transfer->getRawSource());
    if (auto *Move = dyn_cast<MemIntrinsic>(&I))
      Add(I, Usage::Write, Move->getRawDest());
  }
  return Touches;
}

/// PTX has integers for pointers, and of two words that are added, either may be the pointer.
bool addsTwoWords(Function &F) {
  SmallSetVector<const Value *, 16> Sums;
  for (Instruction &I : instructions(F))
    if (isa<LoadInst, PtrToIntInst>(I) && I.getType()->isIntegerTy(64))
      Sums.insert(&I);
  for (size_t Next = 0; Next < Sums.size(); ++Next)
    for (const User *Each : Sums[Next]->users()) {
      if (const auto *Step = dyn_cast<GetElementPtrInst>(Each);
          Step && Step->getSourceElementType()->isIntegerTy(8))
        return true;
      if (isa<PHINode, SelectInst, AddOperator>(Each))
        Sums.insert(Each);
    }
  return false;
}

/// Which 8-byte word of the kernel's arguments Origin is.
std::optional<unsigned> argumentWordOf(const Value &Origin, bool TrustsIntegers) {
  const auto *Cast = TrustsIntegers ? dyn_cast<IntToPtrInst>(&Origin) : nullptr;
  const auto *Load = dyn_cast<LoadInst>(Cast ? Cast->getOperand(0) : &Origin);
  int64_t Offset = -1;
  if (!Load ||
      !isa<Argument>(GetPointerBaseWithConstantOffset(Load->getPointerOperand(), Offset,
                                                      Load->getDataLayout())) ||
      Offset % sizeof(uint64_t) != 0 || Offset / sizeof(uint64_t) >= MaxArguments)
    return std::nullopt;
  return Offset / sizeof(uint64_t);
}

bool callsOtherCode(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledFunction() && !Call->getCalledFunction()->isDeclaration();
}

} // namespace

Contention::Contention(const Program &Whole, Function &F) {
  if (!kernelInfo(F) || any_of(instructions(F), callsOtherCode) ||
      any_of(instructions(F), [](Instruction &I) { return asyncFormOf(I).has_value(); }))
    return;
  auto SharedVariableOf = [&](const Touch &Each) -> const GlobalVariable * {
    return Whole.Variables.indexOf(Each.Origin) ? nullptr : dyn_cast<GlobalVariable>(Each.Origin);
  };
  SmallVector<Touch> Touches = findTouches(F);
  DenseMap<const Instruction *, uint64_t> Phases = findPhases(F);

  // By variable and usage. All dynamic shared arrays are one, under null.
  DenseMap<const Value *, std::array<uint64_t, 3>> PhasesOf;
  auto PhasesWith = [&](const GlobalVariable &Shared, Usage What) -> uint64_t & {
    return PhasesOf[Shared.isDeclaration() ? nullptr : &Shared][static_cast<size_t>(What)];
  };
  const bool TrustsIntegers = !addsTwoWords(F);
  bool WritesVariables = false, ReadsAnywhere = false, UsesOnlyArguments = true;
  std::array<std::optional<uint64_t>, MaxArguments> ElementSizes;
  for (const Touch &Each : Touches) {
    std::optional<unsigned> Word = argumentWordOf(*Each.Origin, TrustsIntegers);
    if (Word)
      ElementSizes[*Word] =
          ElementSizes[*Word].value_or(Each.ElementSize) == Each.ElementSize ? Each.ElementSize : 0;
    const auto *Variable = dyn_cast<GlobalVariable>(Each.Origin);
    UsesOnlyArguments &= Word || SharedVariableOf(Each) || (Variable && Variable->isConstant());
    bool IsKnown = Word || Variable;
    if (const GlobalVariable *Shared = SharedVariableOf(Each))
      PhasesWith(*Shared, Each.What) |= Phases[Each.By];
    else if (Each.What == Usage::Read)
      ReadsAnywhere |= !IsKnown;
    else if (!IsKnown)
      return;
    else if (Word)
      WrittenArguments |= uint64_t{1} << *Word;
    else
      WritesVariables = true;
  }

  for (const Touch &Each : Touches) {
    unsigned Trait = Each.What == Usage::Read && !WritesVariables ? abi::AloneInGlobal : 0;
    if (std::optional<unsigned> Word = argumentWordOf(*Each.Origin, TrustsIntegers);
        Word && UsesOnlyArguments && ElementSizes[*Word] != 0)
      Trait |= abi::OwnsElement;
    if (const GlobalVariable *Shared = SharedVariableOf(Each)) {
      bool Reads = Each.What == Usage::Read;
      uint64_t Contended = PhasesWith(*Shared, Usage::Write) |
                           PhasesWith(*Shared, Reads ? Usage::Count : Usage::Read);
      bool IsAlone =
          Each.What != Usage::Write && !(Contended & Phases[Each.By]) && (Reads || !ReadsAnywhere);
      Trait = IsAlone ? abi::AloneInShared : 0;
    }
    bool IsPlain = Each.What == Usage::Count || !(Each.By->isAtomic() || Each.By->isVolatile());
    Traits[Each.What != Usage::Read].try_emplace(Each.By, Trait).first->second &=
        IsPlain ? Trait : 0;
  }
}

} // namespace waste
