#include "rewriter/vectorize/Vectorize.h"

#include "rewriter/lower/Primitives.h"
#include "rewriter/vectorize/BarrierLoops.h"
#include "rewriter/vectorize/Interior.h"
#include "rewriter/vectorize/Interleaving.h"
#include "rewriter/vectorize/Legality.h"
#include "rewriter/vectorize/WarpBuilder.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral Tidy =
    "sccp,simplifycfg,sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(licm<no-allowspeculation>),early-cse<memssa>,adce,simplifycfg";

constexpr StringLiteral TidyLoops = "simplifycfg,early-cse,loop-mssa(licm),adce,simplifycfg";

/// Only a fiber can wait for anything but the block's own barrier.
bool needsFibers(Function &Body, uint32_t Flags) {
  return (Flags & abi::HasWaits) || any_of(instructions(Body), [](Instruction &I) {
           std::optional<Primitive> Kind = primitiveCalledBy(I);
           return Kind && isBarrier(*Kind) && Kind != Primitive::Barrier &&
                  Kind != Primitive::BarrierCount;
         });
}

struct EraseFunction {
  void operator()(Function *F) const { F->eraseFromParent(); }
};
using BodyCopy = std::unique_ptr<Function, EraseFunction>;

BodyCopy copyBody(KernelCopy &Kernel) {
  ValueToValueMapTy Map;
  BodyCopy Body(CloneFunction(&Kernel.body(), Map));
  canonicalizeControlFlow(*Body, Kernel.program().Cpu);
  return Body;
}

Vectorized vectorizeBody(KernelCopy &Kernel, Function &Body, unsigned RowWidth, bool IsInterior) {
  Program &Whole = Kernel.program();
  LoopInfo Loops{DominatorTree(Body)};
  yieldInPollingLoops(Loops);
  uint32_t Flags = flagsOf(Kernel, Body);
  bool MayLoop = !Whole.Way.KeepsFibers && !Whole.Way.RaisesEvents && !needsFibers(Body, Flags);
  if (MayLoop && interleaveGridStrideLoops(Loops))
    Flags |= abi::HasBarriers;
  Prefetches Ahead = planPrefetches(Body, Loops);
  if (MayLoop && interleaveColumnWalks(Loops, Ahead))
    Flags |= abi::HasBarriers;
  Linearization Flow(Body, Loops);
  Shapes Values(Body, Flow, RowWidth);
  if (std::optional<SourceMessage> Obstacle = findObstacle(Kernel, Body, Loops, Flow, Values))
    return *Obstacle;

  Function *Entry = Kernel.createEntry(Body, (IsInterior ? "interior" : "rows") + Twine(RowWidth));
  WarpBuilder B(Kernel, Values, *Entry, Flags);
  B.Ahead = std::move(Ahead);
  B.HasFullWarps = IsInterior;
  emitControlFlow(B, Body, Loops, Flow);
  Whole.Cpu.runPasses(*Entry, Tidy);

  if (MayLoop && (Flags & abi::HasBarriers))
    if (std::optional<uint32_t> FrameSize = loopOverWarps(*Entry, Whole.Cpu)) {
      Whole.Cpu.runPasses(*Entry, TidyLoops);
      return EngineCode{Entry, RowWidth, Flags ^ (abi::HasBarriers | abi::LoopsOverWarps),
                        *FrameSize};
    }
  switchFibersAtBarriers(*Entry, Flags, Whole.Cpu.level());
  return EngineCode{Entry, RowWidth, Flags};
}

/// Null unless one call runs a whole block.
const EngineCode *withoutFibers(const Vectorized &Result) {
  const auto *Code = std::get_if<EngineCode>(&Result);
  return Code && !(Code->Flags & (abi::HasBarriers | abi::HasWaits)) ? Code : nullptr;
}

EngineCode addInterior(KernelCopy &Kernel, const EngineCode &General) {
  Target &Cpu = Kernel.program().Cpu;
  BodyCopy Body = copyBody(Kernel);
  std::optional<InteriorTest> Test = assumeInterior(Kernel, *Body, General.RowWidth);
  if (!Test)
    return General;
  canonicalizeControlFlow(*Body, Cpu);
  Vectorized Attempt = vectorizeBody(Kernel, *Body, General.RowWidth, true);
  const EngineCode *Interior = withoutFibers(Attempt);
  return Interior ? chooseByBlock(*Test, *Interior, General, Cpu) : General;
}

} // namespace

void canonicalizeControlFlow(Function &F, Target &Cpu) {
  Cpu.runPasses(F, "lower-switch");
  EliminateUnreachableBlocks(F);
  Cpu.runPasses(F, "fix-irreducible,loop-simplify,lcssa");
}

Vectorized vectorize(KernelCopy &Kernel, unsigned RowWidth) {
  const Program &Whole = Kernel.program();
  if (Whole.Options.Debug)
    return SourceMessage{"", 0, 0, "it was built with -G"};
  Vectorized Result = vectorizeBody(Kernel, *copyBody(Kernel), RowWidth, false);
  const EngineCode *General = withoutFibers(Result);
  if (General && RowWidth > 1 && !Whole.Way.RaisesEvents && !Whole.Way.KeepsFibers)
    return addInterior(Kernel, *General);
  return Result;
}

SmallVector<unsigned> defaultRowWidths(const KernelCopy &Kernel) {
  bool ExpectsFlatBlocks = none_of(instructions(Kernel.body()), [](const Instruction &I) {
    return primitiveCalledBy(I) == Primitive::Register && primitiveIndex(I) > ThreadIdx &&
           primitiveIndex(I) < BlockIdx;
  });
  if (ExpectsFlatBlocks)
    return {abi::WarpSize};
  return {abi::WarpSize, 16, 8};
}

} // namespace waste
