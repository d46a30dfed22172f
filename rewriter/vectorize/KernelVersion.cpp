#include "rewriter/vectorize/KernelVersion.h"

#include "devrt/base/abi/RowWidth.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Costs.h"
#include "rewriter/lower/Pieces.h"
#include "rewriter/lower/Waits.h"
#include "rewriter/vectorize/Accumulators.h"
#include "rewriter/vectorize/BarrierLoops.h"
#include "rewriter/vectorize/BlockShape.h"
#include "rewriter/vectorize/Callees.h"
#include "rewriter/vectorize/FirstThreads.h"
#include "rewriter/vectorize/HeldLines.h"
#include "rewriter/vectorize/Interleaving.h"
#include "rewriter/vectorize/Legality.h"
#include "rewriter/vectorize/Parting.h"
#include "rewriter/vectorize/WarpAccesses.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

constexpr StringLiteral TidyCopies =
    "simplifycfg,sroa,sccp,simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>";
constexpr StringLiteral TidyLines = "instcombine<no-verify-fixpoint>";
constexpr StringLiteral TidyLoops = "simplifycfg,early-cse,loop-mssa(licm),adce,simplifycfg";

/// Only a fiber can wait for anything but the block's own barrier.
bool needsFibers(Function &Body, uint32_t Flags) {
  return (Flags & abi::Yields) || any_of(instructions(Body), [](Instruction &I) {
           std::optional<Primitive> Kind = primitiveCalledBy(I);
           return (traitsOf(I) & MayPassBarrier) && Kind != Primitive::Barrier &&
                  Kind != Primitive::BarrierCount;
         });
}

[[maybe_unused]] bool hasClosedLoops(Function &F, const LoopInfo &Loops) {
  DominatorTree Dominators(F);
  return all_of(Loops, [&](Loop *L) { return L->isRecursivelyLCSSAForm(Dominators, Loops); });
}

Function &cloneOf(Function &Source) {
  ValueToValueMapTy Map;
  return *CloneFunction(&Source, Map);
}

/// A kernel that makes rows of its own, as `threadIdx.x / 16` and `threadIdx.x % 16` do, gathers
/// unless ours are as short. Returns into how many pieces to cut them.
unsigned chooseSubRows(const KernelCopy &Kernel, Function &Body, const LoopInfo &Loops,
                       const EngineCode &Code) {
  const unsigned RowWidth = Code.RowWidth;
  // Shorter rows also make all other linear values dearer, so they must save a quarter of what the
  // accesses cost.
  auto CostWith = [&](unsigned SubRows) -> uint64_t {
    Linearization Flow(Body, Loops);
    Shapes Values(Body, Flow, RowWidth, SubRows);
    uint64_t Cost = 0;
    for (Instruction &I : instructions(Body))
      if (std::optional<Access> Found = Access::of(I))
        Cost += costOf(Values, *Found) * cost::runsAtDepth(Loops.getLoopDepth(I.getParent()));
    return SubRows > 1 && mayPartLanes(Loops, Flow, Code.Flags & abi::HasWaits) ? UINT64_MAX : Cost;
  };
  auto CutsWarp = [](Instruction &I) {
    const APInt *Fixed = nullptr;
    return (match(&I, m_Shr(m_Value(), m_APInt(Fixed))) && (*Fixed == 3 || *Fixed == 4)) ||
           (match(&I, m_And(m_Value(), m_APInt(Fixed))) && (*Fixed == 7 || *Fixed == 15));
  };
  if (RowWidth != abi::WarpSize || Kernel.program().Way.RaisesBranches ||
      none_of(instructions(Body), CutsWarp) ||
      mayPartLanesInCallees(Kernel, Code.Flags & abi::HasWaits))
    return 1;
  std::pair<uint64_t, unsigned> Best{CostWith(1) * 3 / 4, 1};
  for (unsigned SubRows : {2, 4})
    Best = std::min(Best, {CostWith(SubRows), SubRows});
  return Best.second;
}

} // namespace

KernelVersion::KernelVersion(KernelCopy &Kernel, Function &Source, unsigned RowWidth)
    : Kernel(Kernel), Cpu(Kernel.program().Cpu), Body(cloneOf(Source)),
      Code{&Body, RowWidth, abi::ObservesWarps} {
  reanalyze();
}

KernelVersion::~KernelVersion() { Body.eraseFromParent(); }

void KernelVersion::reanalyze() {
  assert(!Flow && Ahead.empty() && "what was found of the old control flow would be stale");
  canonicalizeControlFlow(Body, Cpu);
  Loops = LoopInfo(DominatorTree(Body));
  // Only the kernel as written can observe warps, though a pass may use the lane for an index.
  Code.Flags = flagsOf(Kernel, Body) & (Code.Flags | ~abi::ObservesWarps);
}

bool KernelVersion::mayLoopOverWarps() const {
  const abi::Variant &Way = Kernel.program().Way;
  return !Way.KeepsFibers && !Way.RaisesBranches && !needsFibers(Body, Code.Flags);
}

void KernelVersion::assumeInterior() {
  // Without barriers, a shape would gain little, and other blocks would lose this version.
  const std::optional<abi::Dim3> Shape =
      Code.Flags & abi::HasBarriers ? expectedBlock(Kernel, Code.RowWidth) : std::nullopt;
  Interior = waste::assumeInterior(Kernel, Body, Code.RowWidth, Shape);
  if (!Interior)
    return;
  Block = Shape;
  reanalyze();
}

void KernelVersion::placeAccumulators() {
  if (waste::placeAccumulators(Body))
    reanalyze();
}

void KernelVersion::separateFirstThreads() {
  if (Code.RowWidth == abi::WarpSize && mayLoopOverWarps() && (Code.Flags & abi::HasBarriers) &&
      waste::separateFirstThreads(Body, Loops))
    reanalyze();
}

void KernelVersion::giveWayInLoops() {
  bool Yields = waste::giveWayInLoops(Body, Cpu);
  reanalyze();
  if (Yields)
    Code.Flags |= abi::Yields;
}

void KernelVersion::interleaveGridStrideLoops() {
  if (mayLoopOverWarps() && waste::interleaveGridStrideLoops(Loops))
    Code.Flags |= abi::HasBarriers;
}

void KernelVersion::planPrefetches() { Ahead = waste::planPrefetches(Body, Loops); }

void KernelVersion::interleaveColumnWalks() {
  assert(!Flow && "this adds blocks, which would have no place in the order");
  if (mayLoopOverWarps() && waste::interleaveColumnWalks(Loops, Ahead))
    Code.Flags |= abi::HasBarriers;
}

void KernelVersion::findShapes() {
  if (Values)
    return;
  SubRows = chooseSubRows(Kernel, Body, Loops, Code);
  Values.emplace(Body, Flow.emplace(Body, Loops), Code.RowWidth, SubRows);
}

void KernelVersion::partLanes() {
  findShapes();
  const bool Waits = Code.Flags & abi::HasWaits;
  PartsLanes = mayPartLanes(Loops, *Flow, Waits) || mayPartLanesInCallees(Kernel, Waits);
  if (PartsLanes)
    Code.Flags |= abi::Yields;
  SmallVector<BasicBlock *> Points = cutWhereLanesDrop(Body, Loops, PartsLanes);
  if (!Points.empty())
    Values.emplace(Body, Flow.emplace(Body, Loops, Points), Code.RowWidth, SubRows);
}

void KernelVersion::emit() {
  assert(Code.Entry == &Body && "a version is emitted once");
  findShapes();
  assert(hasClosedLoops(Body, Loops) && "lanes that leave a loop early would lose their values");
  Code.Entry = Kernel.createEntry(Body, (Interior ? "interior" : "rows") + Twine(Code.RowWidth));
  WarpForms Callees(Kernel, {Code.RowWidth, SubRows, Code.Flags, PartsLanes});
  WarpBuilder B(Callees, *Values, *Code.Entry);
  B.Ahead = std::exchange(Ahead, Prefetches());
  B.HasFullWarps = Interior.has_value();
  emitControlFlow(B, Body, Loops, *Flow);
  Callees.finish();
}

void KernelVersion::loopOverWarps() {
  if (!(Code.Flags & abi::HasBarriers) || !mayLoopOverWarps())
    return;
  const std::optional<WarpLoops> Made = waste::loopOverWarps(*Code.Entry, Cpu, Block);
  if (!Made)
    return;
  if (Made->HasCopies) {
    Interior->WarpsInOrder = Block->X * Block->Y * Block->Z / abi::WarpSize;
    Cpu.runPasses(*Code.Entry, TidyCopies);
    if (holdSharedLines(*Code.Entry, Cpu))
      Cpu.runPasses(*Code.Entry, TidyLines);
  }
  if (!isTooLarge(*Code.Entry))
    Cpu.runPasses(*Code.Entry, TidyLoops);
  Code.Flags ^= abi::HasBarriers | abi::LoopsOverWarps;
  Code.WarpFrameSize = Made->FrameSize;
}

void KernelVersion::switchFibersAtBarriers() {
  if (!(Code.Flags & abi::LoopsOverWarps))
    waste::switchFibersAtBarriers(*Code.Entry, Cpu);
}

void KernelVersion::printFindings(raw_ostream &Out) const {
  constexpr std::pair<uint32_t, StringLiteral> FlagNames[] = {
      {abi::HasBarriers, "barriers"},
      {abi::HasWaits, "waits"},
      {abi::Yields, "yields"},
      {abi::Recurses, "recurses"},
      {abi::LoopsOverWarps, "loops-over-warps"},
      {abi::ObservesWarps, "observes-warps"}};
  Out << "; flags:";
  for (auto [Flag, Name] : FlagNames)
    if (Code.Flags & Flag)
      Out << " " << Name;
  Out << "\n";
  for (const Instruction &I : instructions(Body))
    if (const Value *Distance = Ahead.lookup(&I)) {
      Out << "; fetches ahead by ";
      Distance->printAsOperand(Out, /*PrintType=*/false);
      Out << ":" << I << "\n";
    }
  if (!Values || Code.Entry != &Body)
    return;
  for (BasicBlock *Block : Flow->order()) {
    Out << "; block " << Block->getName();
    if (BasicBlock *Source = Flow->sourceOfLanes(Block))
      Out << ", lanes of " << Source->getName();
    else if (Flow->mayBeEmpty(Block))
      Out << ", may be empty";
    for (unsigned Position : Flow->waitingDuring(Block).set_bits())
      Out << ", " << Flow->order()[Position]->getName() << " waits";
    Out << (Flow->dropsLanes(Block) ? ", may part\n" : "\n");
    for (Instruction &I : *Block)
      if (I.hasName())
        Out << ";   " << I.getName() << ": " << Values->of(&I) << "\n";
  }
}

RowWidths defaultRowWidths(const KernelCopy &Kernel) {
  auto ReadsYOrZ = [](const Instruction &I) {
    return primitiveCalledBy(I) == Primitive::Register && primitiveIndex(I) > ThreadIdx &&
           primitiveIndex(I) < BlockIdx;
  };
  if (none_of(Kernel.functions(), [&](Function *F) { return any_of(instructions(F), ReadsYOrZ); }))
    return {{abi::WarpSize}, 1};
  const unsigned Launched = Kernel.info().RowWidths;
  RowWidths Widths{{}, 0};
  for (unsigned Width = abi::WarpSize; Width >= abi::NarrowestRow; Width /= 2) {
    const bool IsLikely = Launched == 0 || (Launched & Width);
    Widths.All.insert(IsLikely ? Widths.All.begin() + Widths.Likely++ : Widths.All.end(), Width);
  }
  return Widths;
}

} // namespace waste
