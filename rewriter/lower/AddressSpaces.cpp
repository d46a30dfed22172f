// Asking the runtime for a pointer's address space is a search, made for each lane. But libcu++
// asks before every asynchronous copy and barrier operation. A pointer is in the space of the
// object that it derives from, so the answer is often a constant, or one that a loop can keep.
#include "rewriter/ir/DeviceModule.h"
#include "rewriter/lower/Access.h"
#include "rewriter/lower/Steps.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

/// As headers/waste/primitives.def numbers them.
constexpr unsigned SharedSpace = 1, LocalSpace = 3;

std::optional<unsigned> fixedSpaceOf(const Value &Object) {
  if (isa<AllocaInst>(Object))
    return LocalSpace;
  const auto *Variable = dyn_cast<GlobalVariable>(&Object);
  std::optional<SymbolInfo> Info = Variable ? symbolInfo(*Variable) : std::nullopt;
  return Info && Info->Space == SymbolSpace::Shared ? std::optional(SharedSpace) : std::nullopt;
}

/// Other pointers may lie outside the shared or local variable that they lead to.
bool isParameter(const Value &Pointer) {
  const auto *Load = dyn_cast<LoadInst>(&Pointer);
  const Value *Source = Load ? getUnderlyingObject(Load->getPointerOperand()) : nullptr;
  return isa_and_nonnull<Argument>(Source) && isKnownObject(*Source);
}

} // namespace

void settleAddressSpaces(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Query = dyn_cast<CallInst>(&I);
    Value *Pointer = nullptr;
    if (!Query || Query->getCalledOperand()->getName() != "__wasteAddressSpace" ||
        !match(Query->getOperand(0), m_PtrToInt(m_Value(Pointer))))
      continue;
    Value *Object = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
    IRBuilder<> B(Query);
    if (std::optional<unsigned> Space = fixedSpaceOf(*Object)) {
      Query->replaceAllUsesWith(B.getInt32(*Space));
      Query->eraseFromParent();
      continue;
    }
    if (isParameter(*Object))
      Query->setOperand(0, B.CreatePtrToInt(Object, B.getInt64Ty()));
    Function *Service = Query->getCalledFunction();
    Service->setDoesNotAccessMemory();
    Service->setWillReturn();
    Service->setSpeculatable();
  }
}

} // namespace waste
