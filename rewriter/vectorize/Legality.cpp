#include "rewriter/vectorize/Legality.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/SourcePlace.h"
#include "rewriter/vectorize/Callees.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace waste {
namespace {

bool observesWarps(const Instruction &I) {
  std::optional<Primitive> Kind = primitiveCalledBy(I);
  if (Kind == Primitive::Register)
    return primitiveIndex(I) == LaneId;
  if (Kind == Primitive::NamedBarrier || Kind == Primitive::NamedArrive)
    return true;
  return Kind ? isWarpFunction(*Kind) : I.isVolatile();
}

} // namespace

std::optional<SourceMessage> findObstacle(const KernelCopy &Kernel) {
  if (Kernel.program().Options.Debug)
    return SourceMessage{"", 0, 0, "it was built with -G"};
  for (Function *F : Kernel.functions())
    if (F == &Kernel.body() || (traitsOf(*F) & NeedsScalarFibers))
      if (const Instruction *Local = findLateLocal(*F))
        return messageAt(*Local, "it allocates stack memory at run time");
  for (Function *F : Kernel.callees())
    if (F->isVarArg() && (traitsOf(*F) & NeedsScalarFibers))
      return messageAt(F->front().front(), "a variadic function waits for other threads");
  return std::nullopt;
}

uint32_t flagsOf(const KernelCopy &Kernel, Function &Body) {
  uint32_t Flags = 0;
  for (Instruction &I : instructions(Body)) {
    const unsigned Traits = traitsOf(I);
    Flags |= (Traits & MayPassBarrier ? abi::HasBarriers : 0U) |
             (Traits & MayWait ? abi::HasWaits : 0U) | (Traits & MayYield ? abi::Yields : 0U) |
             (Traits & MayRecurse ? abi::Recurses : 0U);
  }
  auto Observes = [](Function *F) { return any_of(instructions(F), observesWarps); };
  if (Observes(&Body) || any_of(Kernel.callees(), Observes))
    Flags |= abi::ObservesWarps;
  auto AddAsync = [&](Function *F) {
    for (Instruction &I : instructions(F))
      if (std::optional<abi::AsyncForm> Form = asyncFormOf(I))
        Flags |= Form->codeFlags() | abi::ObservesWarps;
  };
  AddAsync(&Body);
  for_each(Kernel.callees(), AddAsync);
  return Flags;
}

} // namespace waste
