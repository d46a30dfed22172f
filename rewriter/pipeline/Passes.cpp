#include "rewriter/pipeline/Passes.h"

#include "rewriter/ir/Promises.h"
#include "rewriter/ir/StructCopies.h"
#include "rewriter/ir/Unset.h"
#include "rewriter/lower/FloatAtomics.h"
#include "rewriter/lower/Pieces.h"
#include "rewriter/lower/Products.h"
#include "rewriter/lower/Steps.h"
#include "rewriter/lower/UndefinedValues.h"
#include "rewriter/ptx/Steps.h"
#include "rewriter/vectorize/Callees.h"
#include "rewriter/vectorize/DeferredUpdates.h"
#include "rewriter/vectorize/LaneMasks.h"
#include "rewriter/vectorize/Neighbours.h"

#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral Tidy = "lower-expect,sroa,early-cse,simplifycfg";
/// Leaves other memory accesses as they were written.
constexpr StringLiteral TidyLocals =
    "lower-expect,sroa,instsimplify,simplifycfg<no-speculate-blocks>";
constexpr StringLiteral Promote = "sroa";

// LLVM's passes must keep the shape that the vectorizer reads: none threads jumps or widens
// indices. Unrolling comes before the last SROA so that small local arrays end up in registers.
constexpr StringLiteral Simplify =
    "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,lower-constant-intrinsics,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate,licm),simplifycfg,"
    "instcombine<no-verify-fixpoint>";
constexpr StringLiteral Unroll = "loop(loop-deletion,loop-unroll-full),sroa,memcpyopt";
constexpr StringLiteral SimplifyAgain =
    "sroa,gvn<no-pre;no-load-pre>,sccp,instcombine<no-verify-fixpoint>,correlated-propagation,"
    "loop-mssa(licm),adce,simplifycfg,instcombine<no-verify-fixpoint>";
// Each look at a value visits all branches on it. So a very large function gets fewer looks, unless
// it has local variables, which they may get rid of.
constexpr StringLiteral SimplifyLarge =
    "sroa,early-cse<memssa>,simplifycfg,lower-constant-intrinsics,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate,licm),simplifycfg,instsimplify";
constexpr StringLiteral SimplifyLargeAgain =
    "sroa,sccp,instcombine<no-verify-fixpoint>,early-cse<memssa>,loop-mssa(licm),adce,simplifycfg";
constexpr StringLiteral Scalarize = "scalarizer,instsimplify";
constexpr StringLiteral TidyOffsets = "early-cse,adce";

template <void (*Step)(Module &)> Error onModule(Program &Whole) {
  Step(Whole.M);
  return Error::success();
}
template <void (*Step)(Function &)> void onFunction(Program &, Function &F) { Step(F); }
template <const StringLiteral &Pipeline, const StringLiteral &ForLarge = Pipeline>
void byLlvm(Program &Whole, Function &F) {
  constexpr unsigned Large = 10'000;
  const bool IsLarge = F.getInstructionCount() > Large && none_of(F.front(), IsaPred<AllocaInst>);
  Whole.Cpu.runPasses(F, IsLarge ? ForLarge : Pipeline);
}

Error selectKernels(Program &Whole) {
  for (Function &F : Whole.M)
    if (kernelInfo(F) && (Whole.OnlyKernel.empty() || F.getName() == Whole.OnlyKernel))
      Whole.Kernels.push_back(&F);
  Whole.eraseUncalledFunctions();
  return Error::success();
}

Error dropUncalled(Program &Whole) {
  Whole.eraseUncalledFunctions();
  return Error::success();
}

void claimForCpu(Program &Whole, Function &F) { Whole.Cpu.claim(F); }
void defineGpuArithmetic(Program &Whole, Function &F) { defineArithmetic(F, Whole.Cpu); }
void cutForCpu(Program &Whole, Function &F) { cutIntoPieces(F, Whole.Cpu); }
void finishForCpu(Program &Whole, Function &F) { Whole.Cpu.finish(F); }

Error shieldOperations(Program &Whole) {
  Whole.Flushes =
      shieldFromFlushing(reachableFunctions(Whole.Kernels), Whole.Options.FlushDenormals);
  return Error::success();
}

Error inlineAndTidy(Program &Whole) {
  inlineCalls(Whole, Whole.Options.Debug ? "" : Whole.Way.RaisesEvents ? TidyLocals : Tidy);
  return Error::success();
}

Error checkFunctions(Program &Whole) {
  for (const Function &F : Whole.M)
    if (Error Problem = checkSupported(F))
      return Problem;
  return Error::success();
}

Error checkSharedSizes(Program &Whole) {
  for (Function *Kernel : Whole.Kernels)
    if (Error Problem = checkSharedSize(*Kernel, Whole.Options.MaxSharedSize))
      return Problem;
  return Error::success();
}

bool optimizes(const Program &Whole) { return !Whole.Options.Debug; }
bool raisesEvents(const Program &Whole) { return Whole.Way.RaisesEvents; }
bool followsValues(const Program &Whole) { return Whole.Way.FollowsValues; }
bool ignoresValues(const Program &Whole) { return !Whole.Way.FollowsValues; }
bool flushesDenormals(const Program &Whole) { return Whole.Flushes; }
/// Code for the checks is optimized less, and may keep variables that the default code lost.
bool limitsSharedSize(const Program &Whole) {
  return Whole.OnlyKernel.empty() && Whole.Options.MaxSharedSize != 0;
}

constexpr NamedPass Passes[] = {
    {Stage::Shared, "inline-ptx", onModule<expandAsmStatements>},
    {Stage::Shared, "require-ptx-inlining", onModule<requirePtxInlining>},
    {Stage::Shared, "normalize", onModule<normalize>},
    {Stage::Shared, "function-pointers", onModule<lowerFunctionPointers>},
    {Stage::Shared, "library-calls", onModule<lowerLibraryCalls>},
    {Stage::Shared, "select-kernels", selectKernels},
    {Stage::Shared, "mark-unset", onFunction<markUnset>, followsValues},
    {Stage::Shared, "drop-unset", onFunction<dropUnset>, ignoresValues},
    {Stage::Shared, "claim", claimForCpu},
    {Stage::Shared, "arithmetic", defineGpuArithmetic},
    {Stage::Shared, "shield-from-flushing", shieldOperations},
    {Stage::Shared, "struct-copies", onModule<markStructCopies>},
    {Stage::Shared, "read-only-loads", onModule<markReadOnlyLoads>, raisesEvents},
    {Stage::Shared, "inline", inlineAndTidy},
    {Stage::Shared, "drop-inlined", dropUncalled},
    {Stage::Shared, "finish-ptx", onFunction<finishPtx>},
    {Stage::Shared, "recover-pointers", onFunction<recoverPointers>},
    {Stage::Shared, "builtin-variables", onFunction<lowerBuiltinVariables>},
    {Stage::Shared, "tidy-builtins", byLlvm<Promote>, raisesEvents},
    {Stage::Shared, "promises", onModule<findPromises>, raisesEvents},
    {Stage::Shared, "events", raiseEvents, raisesEvents},
    {Stage::Shared, "drop-scopes", onFunction<dropScopes>},
    {Stage::Shared, "simplify", byLlvm<Simplify, SimplifyLarge>, optimizes},
    {Stage::Shared, "limit-unrolling", onFunction<limitUnrolling>, optimizes},
    {Stage::Shared, "unroll", byLlvm<Unroll>, optimizes},
    {Stage::Shared, "address-spaces", onFunction<settleAddressSpaces>},
    {Stage::Shared, "block-moves", onFunction<expandBlockMoves>},
    {Stage::Shared, "simplify-again", byLlvm<SimplifyAgain, SimplifyLargeAgain>, optimizes},
    {Stage::Shared, "split-accesses", onFunction<splitAccesses>},
    {Stage::Shared, "scalarize", byLlvm<Scalarize>, optimizes},
    {Stage::Shared, "sum-tickets", onFunction<markUsesOfSums>, raisesEvents},
    {Stage::Shared, "fuse", onFunction<fuseMultiplyAdds>},
    {Stage::Shared, "flush-denormals", onFunction<flushDenormals>, flushesDenormals},
    // The checks come last, so that code which turned out to be dead may be anything.
    {Stage::Shared, "drop-dead", dropUncalled},
    {Stage::Shared, "check-supported", checkFunctions},
    {Stage::Shared, "check-shared-size", checkSharedSizes, limitsSharedSize},

    {Stage::Kernel, "undefined-values", followUndefinedValues, followsValues},
    {Stage::Kernel, "products", placeProducts},
    {Stage::Kernel, "offsets", onFunction<exposeOffsets>},
    {Stage::Kernel, "lane-masks", onFunction<exposeLaneMasks>, optimizes},
    {Stage::Kernel, "neighbours", onFunction<relateNeighbours>, optimizes},
    {Stage::Kernel, "tidy-offsets", byLlvm<TidyOffsets>, optimizes},
    {Stage::Kernel, "callees", describeCallees},
    {Stage::Kernel, "defer-updates", deferUpdates},

    {Stage::Interior, "interior", &KernelVersion::assumeInterior},

    {Stage::Warps, "accumulators", &KernelVersion::placeAccumulators},
    {Stage::Warps, "first-threads", &KernelVersion::separateFirstThreads},
    {Stage::Warps, "waits", &KernelVersion::giveWayInLoops},
    {Stage::Warps, "interleave-grid-strides", &KernelVersion::interleaveGridStrideLoops},
    {Stage::Warps, "prefetches", &KernelVersion::planPrefetches},
    {Stage::Warps, "interleave-columns", &KernelVersion::interleaveColumnWalks},
    {Stage::Warps, "shapes", &KernelVersion::findShapes},
    {Stage::Warps, "parting", &KernelVersion::partLanes},
    {Stage::Warps, "emit", &KernelVersion::emit},
    {Stage::Warps, "barrier-loops", &KernelVersion::loopOverWarps},
    {Stage::Warps, "fiber-switches", &KernelVersion::switchFibersAtBarriers},

    {Stage::Code, "pieces", cutForCpu, optimizes},

    {Stage::Final, "spare-locks", onFunction<spareLocks>},
    {Stage::Final, "float-atomics", onFunction<expandFloatAtomics>},
    {Stage::Final, "finish", finishForCpu},
};
static_assert(std::ranges::is_sorted(Passes, {}, &NamedPass::In));

bool isDue(const NamedPass &Each, Stage Now, const Program &Whole) {
  return Each.In == Now && (!Each.IsWanted || Each.IsWanted(Whole));
}

Error runOnModule(Stage Now, Program &Whole) {
  for (const NamedPass &Each : Passes)
    if (isDue(Each, Now, Whole))
      if (Error Problem = Each.run(Whole))
        return Problem;
  return Error::success();
}

} // namespace

ArrayRef<NamedPass> allPasses() { return Passes; }

Error NamedPass::run(Program &Whole) const {
  // A compile beside a running program stops here when that exits or forks.
  Whole.M.getContext().yield();
  TimeTraceScope Timed(Name);
  if (const auto *Step = std::get_if<OnModule>(&Action))
    return (*Step)(Whole);
  if (!std::holds_alternative<OnFunction>(Action))
    return createStringError("'" + Name + "' runs only on the way to a kernel's code");
  // A pass may add functions.
  for (Function *F : SmallVector<Function *>(make_pointer_range(Whole.M)))
    if (!F->isDeclaration() && !isShield(*F))
      std::get<OnFunction>(Action)(Whole, *F);
  return Error::success();
}

Error runSharedPasses(Program &Whole) { return runOnModule(Stage::Shared, Whole); }

void runKernelPasses(KernelCopy &Kernel) {
  for (const NamedPass &Each : Passes) {
    if (!isDue(Each, Stage::Kernel, Kernel.program()))
      continue;
    TimeTraceScope Timed(Each.Name);
    if (const auto *Step = std::get_if<NamedPass::OnKernel>(&Each.Action))
      (*Step)(Kernel);
    else
      for (Function *F : Kernel.functions())
        std::get<NamedPass::OnFunction>(Each.Action)(Kernel.program(), *F);
  }
}

void runCodePasses(Program &Whole, Function &Entry) {
  for (const NamedPass &Each : Passes)
    if (isDue(Each, Stage::Code, Whole))
      for (Function *F : reachableFunctions(&Entry)) {
        TimeTraceScope Timed(Each.Name);
        std::get<NamedPass::OnFunction>(Each.Action)(Whole, *F);
      }
}

void runVersionPasses(Stage Wanted, KernelVersion &Version) {
  for (const NamedPass &Each : Passes)
    if (Each.In == Wanted) {
      TimeTraceScope Timed(Each.Name);
      Version.code().Entry->getContext().yield();
      std::invoke(std::get<NamedPass::OnVersion>(Each.Action), Version);
    }
}

void runFinalPasses(Program &Whole) { cantFail(runOnModule(Stage::Final, Whole)); }

} // namespace waste
