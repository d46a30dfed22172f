// A call costs a warp all its vectors, which must be saved, and hides from the callee which object
// a pointer is into. So we inline far more than a CPU compiler would: callees first, each tidied
// before it is copied. Only a function whose copies would add up to much stays a call.
#include "rewriter/lower/CallOrder.h"
#include "rewriter/lower/Program.h"
#include "rewriter/lower/Steps.h"
#include "rewriter/ptx/Steps.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace waste {
namespace {

/// In instructions. A callee of the first size is always inlined. The others limit what all copies
/// but one may add: more if a call would keep a variable in memory, or out of the vectorizer's
/// sight, or if it has constants to fold.
constexpr uint64_t SmallSize = 100, MaxRepeated = 3000, MaxRepeatedWithGain = 20000;

bool gainsMuch(const CallInst &Call) {
  return any_of(Call.args(), [](const Value *Given) {
    return isa<Constant>(Given) ||
           (Given->getType()->isPointerTy() &&
            isa<AllocaInst, Argument, GlobalVariable>(getUnderlyingObject(Given, 0)));
  });
}

/// The most calls of Callee that any one function makes.
uint64_t mostCallsOf(Function &Callee) {
  SmallDenseMap<const Function *, uint64_t> Counts;
  uint64_t Most = 0;
  for (User *Each : Callee.users())
    if (auto *Call = dyn_cast<CallInst>(Each))
      Most = std::max(Most, ++Counts[Call->getFunction()]);
  return Most;
}

uint64_t repeatedSizeOf(Function &Callee) {
  const uint64_t Size = Callee.getInstructionCount();
  if (Size <= SmallSize || Callee.hasFnAttribute(NeedsInliningAttribute))
    return 0;
  // Its one caller may yet be copied many times.
  if (Callee.hasFnAttribute(Attribute::Cold) && Callee.hasFnAttribute(Attribute::NoInline))
    return UINT64_MAX;
  const uint64_t Calls = count_if(Callee.users(), [](User *Each) {
    auto *Call = dyn_cast<CallInst>(Each);
    return Call && !kernelInfo(*Call->getFunction());
  });
  // Each kernel has its own copy of a callee in any case.
  return Size * (std::max({Calls, mostCallsOf(Callee), uint64_t{1}}) - 1);
}

} // namespace

void inlineCalls(Program &Whole, StringRef Tidy) {
  const bool OnlyForced = Tidy.empty();
  const CallOrder Order = callOrderOf(SmallVector<Function *>(make_pointer_range(Whole.M)));
  DenseMap<Function *, uint64_t> RepeatedSizes;
  for (Function *F : Order.CalleesFirst) {
    if (F->isDeclaration() || isShield(*F))
      continue;
    SmallVector<CallInst *> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (auto Found = RepeatedSizes.find(Call->getCalledFunction());
            Found != RepeatedSizes.end() &&
            Found->second <= (gainsMuch(*Call) ? MaxRepeatedWithGain : MaxRepeated))
          Calls.push_back(Call);

    // Inlining moves the rest of the call's block, which is short if the last call goes first.
    for (CallInst *Call : reverse(Calls)) {
      InlineFunctionInfo Info;
      InlineFunction(*Call, Info, false, nullptr, !OnlyForced);
    }
    if (!OnlyForced)
      Whole.Cpu.runPasses(*F, Tidy);
    if (!Order.Recursive.contains(F) && isInlineViable(*F).isSuccess() &&
        (!OnlyForced || F->hasFnAttribute(Attribute::AlwaysInline)))
      RepeatedSizes[F] = repeatedSizeOf(*F);
  }
}

} // namespace waste
