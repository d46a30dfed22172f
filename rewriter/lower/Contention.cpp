#include "rewriter/lower/Contention.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Access.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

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
    SmallVector<const Value *> Origins;
    getUnderlyingObjects(Pointer, Origins, nullptr, 0);
    for (const Value *Origin : Origins)
      if (!isKnownObject(*Origin))
        Touches.push_back({&I, What, Origin});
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

/// Which 8-byte word of the kernel's arguments Origin is.
std::optional<unsigned> argumentWordOf(const Value &Origin) {
  const auto *Load = dyn_cast<LoadInst>(&Origin);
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
  bool WritesVariables = false, ReadsAnywhere = false;
  for (const Touch &Each : Touches) {
    std::optional<unsigned> Word = argumentWordOf(*Each.Origin);
    bool IsKnown = Word || isa<GlobalVariable>(Each.Origin);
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
    if (Each.What == Usage::Write && isa<MemTransferInst>(Each.By))
      continue;
    unsigned Trait = Each.What == Usage::Read && !WritesVariables ? abi::AloneInGlobal : 0;
    if (const GlobalVariable *Shared = SharedVariableOf(Each)) {
      bool Reads = Each.What == Usage::Read;
      uint64_t Contended = PhasesWith(*Shared, Usage::Write) |
                           PhasesWith(*Shared, Reads ? Usage::Count : Usage::Read);
      bool IsAlone =
          Each.What != Usage::Write && !(Contended & Phases[Each.By]) && (Reads || !ReadsAnywhere);
      Trait = IsAlone ? abi::AloneInShared : 0;
    }
    bool IsPlain = Each.What == Usage::Count || !(Each.By->isAtomic() || Each.By->isVolatile());
    Traits.try_emplace(Each.By, Trait).first->second &= IsPlain ? Trait : 0;
  }
}

} // namespace waste
