#include "rewriter/vectorize/Legality.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/SourcePlace.h"
#include "rewriter/lower/Waits.h"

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
  for (Instruction &I : instructions(Kernel.body()))
    if (auto *Local = dyn_cast<AllocaInst>(&I); Local && !Local->isStaticAlloca())
      return messageAt(I, "it allocates stack memory at run time");
  for (Function *Callee : Kernel.callees()) {
    for (Instruction &I : instructions(Callee))
      if (std::optional<Primitive> Kind = primitiveCalledBy(I); Kind && isMeeting(*Kind))
        return messageAt(I, "a barrier or warp function is in a function that is recursive or too "
                            "large to inline");
    if (const Instruction *Wait = findWait(*Callee, Kernel.program().Cpu))
      return messageAt(*Wait, "a loop that may wait for another thread is in a function that is "
                              "recursive or too large to inline");
  }
  return std::nullopt;
}

uint32_t flagsOf(const KernelCopy &Kernel, Function &Body) {
  uint32_t Flags = 0;
  for (Instruction &I : instructions(Body)) {
    std::optional<Primitive> Kind = primitiveCalledBy(I);
    if (Kind && isBarrier(*Kind))
      Flags |= abi::HasBarriers;
    if (Kind == Primitive::Wait)
      Flags |= abi::HasWaits;
    if (Kind == Primitive::Yield || Kind == Primitive::NamedBarrier)
      Flags |= abi::Yields;
  }
  auto Observes = [](Function *F) { return any_of(instructions(F), observesWarps); };
  if (Observes(&Body) || any_of(Kernel.callees(), Observes))
    Flags |= abi::ObservesWarps;
  return Flags;
}

} // namespace waste
