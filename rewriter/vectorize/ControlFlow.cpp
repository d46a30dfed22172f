// Emits a kernel's blocks in the order of its Linearization.
//
// Each block has an inbox on the stack: the mask of the lanes that wait for it, and the values that
// they brought for its phis. An edge adds to the inbox of its target, and a block begins by taking
// what is in its own. Promoting the inboxes to registers afterwards yields the phis of the new
// control flow, which would be hard to place directly.
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/Pieces.h"
#include "rewriter/vectorize/Parting.h"
#include "rewriter/vectorize/SsaForm.h"
#include "rewriter/vectorize/WarpBuilder.h"
#include "rewriter/vectorize/WideValues.h"

using namespace llvm;

namespace waste {
namespace {

void tidy(Function &F, Target &Cpu) {
  constexpr size_t MostBlocks = 5000, InstructionsPerBlock = 9;
  Cpu.runPasses(F, "sccp,simplifycfg,sroa,adce");
  if (!isTooLarge(F))
    Cpu.runPasses(F, "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
                     "loop-mssa(licm<no-allowspeculation>),early-cse<memssa>,adce,simplifycfg");
  // Pieces cannot see what the others have computed. This is slow only where branches are dense.
  else if (F.size() < MostBlocks && F.getInstructionCount() > F.size() * InstructionsPerBlock)
    Cpu.runPasses(F, "early-cse");
}

class ControlFlowEmitter {
public:
  ControlFlowEmitter(WarpBuilder &B, Function &Body, const LoopInfo &Loops,
                     const Linearization &Flow)
      : B(B), Body(Body), Entry(*B.GetInsertBlock()->getParent()), Loops(Loops), Flow(Flow) {
    if (B.PartsLanes)
      WhenParked.emplace(Flow);
  }

  void emit() {
    WarpStart = BasicBlock::Create(B.getContext(), "warp", &Entry);
    for (BasicBlock *Block : Flow.order())
      createInbox(*Block);
    WarpEnd = BasicBlock::Create(B.getContext(), "warp.done", &Entry);
    if (B.Warp)
      emitCalleeEnds();
    else
      emitLoopOverWarps();
    const DenseSet<const BasicBlock *> Compact = chooseCompactBlocks(Flow.order(), Loops);
    for (BasicBlock *Block : Flow.order()) {
      B.IsCompact = Compact.contains(Block);
      emitBlock(*Block);
    }

    Target &Cpu = B.Kernel.program().Cpu;
    for (Function *Shared : shareRepeats(B.Stretches))
      tidy(*Shared, Cpu);
    restoreSsaForm(Entry, Variables);
    tidy(Entry, Cpu);
  }

private:
  struct Inbox {
    BasicBlock *Start = nullptr;
    AllocaInst *Mask = nullptr;
    Value *Lanes = nullptr;      ///< What the block found there.
    ConstantInt *Sent = nullptr; ///< By the only edge that leads here, if that is a constant.
    /// For each phi, a variable in place of each member.
    SmallVector<WarpValue, 0> Phis;
  };

  void emitCalleeEnds() {
    Value *Given = B.Mask;
    ParkedInCallers = B.Parked;
    B.CreateBr(WarpStart);
    B.SetInsertPoint(WarpStart);
    start(Given);

    Kept = createVariable(B.getInt32(UINT32_MAX), WarpEnd);
    Returned = createVariable(B.getInt32(0), WarpEnd);
    B.SetInsertPoint(WarpEnd);
    Value *Remaining = B.CreateOr(B.CreateNot(Given), read(Returned));
    SmallVector<Value *> Results{B.CreateAnd(read(Kept), Remaining)};
    if (Type *Scalar = Body.getReturnType(); !Scalar->isVoidTy())
      Results.push_back(
          read(Result = createVariable(UndefValue::get(wideTypeOf(Scalar)), WarpEnd)));
    B.CreateAggregateRet(Results.data(), Results.size());
  }

  void start(Value *Lanes) {
    Inbox &First = Inboxes[&Body.getEntryBlock()];
    First.Sent = B.PartsLanes ? nullptr : dyn_cast<ConstantInt>(Lanes);
    B.CreateStore(Lanes, First.Mask);
    B.CreateBr(First.Start);
  }

  void emitLoopOverWarps() {
    B.defineUniform(Body.getArg(0),
                    loadFixedField(B, B.getPtrTy(), B.Block, offsetof(abi::Block, Params)));
    B.CreateBr(WarpStart);
    B.SetInsertPoint(WarpStart);
    PHINode *Warp = B.CreatePHI(B.getPtrTy(), 2);
    bool RunsOneWarp = B.Flags & (abi::HasBarriers | abi::Yields);
    B.Warp = Warp;
    Value *Lanes = B.getInt32(UINT32_MAX);
    if (!B.HasFullWarps)
      Lanes = loadFixedField(B, B.getInt32Ty(), Warp, offsetof(abi::Warp, Lanes));
    start(Lanes);

    B.SetInsertPoint(WarpEnd);
    Value *Next = fieldAddress(B, Warp, sizeof(abi::Warp));
    Warp->addIncoming(Entry.getArg(1), &Entry.getEntryBlock());
    Warp->addIncoming(Next, WarpEnd);
    BasicBlock *Done = B.createBlock("done");
    B.CreateCondBr(RunsOneWarp ? B.getTrue() : B.CreateICmpEQ(Next, Entry.getArg(2)), Done,
                   WarpStart);
    B.SetInsertPoint(Done);
    B.CreateRetVoid();
  }

  AllocaInst *createVariable(Constant *Initial, BasicBlock *Reader) {
    return Variables.emplace_back(B.createLocal(Initial->getType()), Initial, Reader).Memory;
  }

  void createInbox(BasicBlock &Block) {
    Inbox &Box = Inboxes[&Block];
    Box.Start = BasicBlock::Create(B.getContext(), Block.getName(), &Entry);
    Box.Mask = createVariable(B.getInt32(0), Box.Start);
    auto Create = [&](Type *T) { return createVariable(UndefValue::get(T), Box.Start); };
    for (PHINode &Phi : Block.phis()) {
      Shape S = B.Values.of(&Phi);
      WarpValue &Slots = Box.Phis.emplace_back();
      for (unsigned Row = 0; !S.IsVarying && Row < B.rowsOf(&Phi); ++Row)
        Slots.Rows.push_back(Create(Phi.getType()));
      if (S.IsGuarded)
        Slots.Guard = Create(B.getInt1Ty());
      if (S.IsVarying || S.IsGuarded)
        Slots.Vector = Create(wideTypeOf(Phi.getType()));
    }
  }

  Value *read(Value *Memory) {
    return B.CreateLoad(cast<AllocaInst>(Memory)->getAllocatedType(), Memory);
  }

  /// Empties the variable, so that an old value is not carried round a loop.
  Value *take(Value *Variable) {
    if (!Variable)
      return nullptr;
    Value *Contents = read(Variable);
    B.CreateStore(UndefValue::get(Contents->getType()), Variable);
    return Contents;
  }

  void emitBlock(BasicBlock &Block) {
    Inbox &Box = Inboxes[&Block];
    B.SetInsertPoint(Box.Start);
    B.SetCurrentDebugLocation({});
    BasicBlock *Source = Flow.sourceOfLanes(&Block);
    B.beginBlock(Box.Lanes = Source ? Inboxes[Source].Lanes : read(Box.Mask));
    B.CreateStore(B.getInt32(0), Box.Mask);
    for (auto [Phi, Slots] : zip(Block.phis(), Box.Phis))
      B.define(&Phi, {to_vector<4>(map_range(Slots.Rows, [&](Value *Row) { return take(Row); })),
                      take(Slots.Guard), take(Slots.Vector)});
    if (!Source && Flow.mayBeEmpty(&Block)) {
      BasicBlock *Active = B.createBlock(Block.getName() + ".active");
      B.CreateCondBr(B.CreateIsNotNull(B.Mask), Active, startOf(Flow.next(&Block, {})));
      B.SetInsertPoint(Active);
    }
    if (Source)
      Box.Sent = Inboxes[Source].Sent;
    if (Box.Sent)
      B.beginBlock(Box.Sent);
    if (Flow.dropsLanes(&Block) && B.PartsLanes)
      B.Parked = parkedDuring(Block);
    emitInstructions(B, Block);
    if (Flow.dropsLanes(&Block))
      keepOnly(B.Kept, Block);
    B.SetCurrentDebugLocation(Block.getTerminator()->getDebugLoc());
    if (B.Values.hasDivergentBranch(Block))
      emitDivergentBranch(Block);
    else
      emitUniformBranch(Block);
  }

  ParkedLanes parkedDuring(const BasicBlock &Block) {
    ParkedLanes Parked{B.getInt32(0), B.getInt32(0), B.getInt32(0)};
    if (Kept) {
      auto StillKept = [&, Own = read(Kept)](Value *Lanes) { return B.CreateAnd(Lanes, Own); };
      Parked = {StillKept(ParkedInCallers.All), StillKept(ParkedInCallers.Staying),
                StillKept(ParkedInCallers.Eager)};
    }
    for (unsigned Position : Flow.waitingDuring(&Block).set_bits()) {
      Value *Lanes = read(Inboxes[Flow.order()[Position]].Mask);
      Parked.All = B.CreateOr(Lanes, Parked.All);
      if (WhenParked->ActOrMeet[Position])
        Parked.Staying = B.CreateOr(Lanes, Parked.Staying);
      if (WhenParked->Act[Position])
        Parked.Eager = B.CreateOr(Lanes, Parked.Eager);
    }
    return Parked;
  }

  void keepOnly(Value *Lanes, const BasicBlock &Block) {
    auto Narrow = [&](AllocaInst *Mask) { B.CreateStore(B.CreateAnd(read(Mask), Lanes), Mask); };
    for (unsigned Position : Flow.waitingDuring(&Block).set_bits())
      Narrow(Inboxes[Flow.order()[Position]].Mask);
    if (Kept)
      Narrow(Kept);
    B.beginBlock(B.CreateAnd(B.Mask, Lanes));
  }

  BasicBlock *startOf(BasicBlock *Block) { return Block ? Inboxes[Block].Start : WarpEnd; }

  void send(BasicBlock &From, BasicBlock *To, Value *Lanes) {
    Inbox &Box = Inboxes[To];
    if (To->getSinglePredecessor() && Lanes != B.getInt32(0) && !B.PartsLanes &&
        Loops.getLoopFor(&From) == Loops.getLoopFor(To))
      Box.Sent = dyn_cast<ConstantInt>(Lanes);
    bool JoinsOthers = Flow.waitingDuring(&From)[Flow.positionOf(To)];
    B.CreateStore(JoinsOthers ? B.CreateOr(read(Box.Mask), Lanes) : Lanes, Box.Mask);
    for (auto [Phi, Slots] : zip(To->phis(), Box.Phis)) {
      Value *Brought = Phi.getIncomingValueForBlock(&From);
      for (auto [Row, Variable] : enumerate(Slots.Rows))
        B.CreateStore(B.rowOf(Brought, Row), Variable);
      if (Slots.Guard)
        B.CreateStore(B.guardOf(Brought), Slots.Guard);
      if (!Slots.Vector)
        continue;
      Value *Vector = B.vectorOf(Brought);
      if (JoinsOthers)
        Vector = B.blend(Phi.getType(), B.lanesOf(Lanes), Vector, read(Slots.Vector));
      B.CreateStore(Vector, Slots.Vector);
    }
  }

  void sendAll(BasicBlock &From, BasicBlock *To) {
    send(From, To, B.Mask);
    B.CreateBr(startOf(Flow.isBackEdge(&From, To) ? To : Flow.next(&From, To)));
  }

  void emitUniformBranch(BasicBlock &Block) {
    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()); Return && Returned) {
      B.CreateStore(B.Mask, Returned);
      if (Result)
        B.CreateStore(B.vectorOf(Return->getReturnValue()), Result);
    }
    if (!Branch) {
      B.CreateBr(startOf(Flow.next(&Block, {})));
      return;
    }
    if (Branch->isUnconditional()) {
      sendAll(Block, Branch->getSuccessor(0));
      return;
    }
    BasicBlock *Edges[] = {B.createBlock("edge"), B.createBlock("edge")};
    B.CreateCondBr(B.rowOf(Branch->getCondition()), Edges[0], Edges[1]);
    for (auto [Index, Edge] : enumerate(Edges)) {
      B.SetInsertPoint(Edge);
      B.beginBlock(B.Mask);
      sendAll(Block, Branch->getSuccessor(Index));
    }
  }

  void emitDivergentBranch(BasicBlock &Block) {
    auto *Branch = cast<BranchInst>(Block.getTerminator());
    SmallVector<BasicBlock *> Targets{Branch->getSuccessor(0), Branch->getSuccessor(1)};
    Value *Taken = nullptr;
    B.emitOperation([&] { Taken = lanesWhere(B, Branch->getCondition()); });
    Value *Lanes[] = {Taken, B.CreateXor(B.Mask, Taken)};
    for (auto [Target, Sent] : zip(Targets, Lanes))
      send(Block, Target, Sent);

    for (unsigned Back : {0, 1})
      if (Flow.isBackEdge(&Block, Targets[Back])) {
        B.CreateCondBr(B.CreateIsNotNull(Lanes[Back]), startOf(Targets[Back]),
                       startOf(Flow.next(&Block, Targets[1 - Back])));
        return;
      }
    B.CreateBr(startOf(Flow.next(&Block, Targets)));
  }

  WarpBuilder &B;
  Function &Body, &Entry;
  const LoopInfo &Loops;
  const Linearization &Flow;
  std::optional<NextEffects> WhenParked;
  BasicBlock *WarpStart = nullptr, *WarpEnd = nullptr;
  DenseMap<BasicBlock *, Inbox> Inboxes;
  SmallVector<Variable> Variables;

  // Only for a callee.
  ParkedLanes ParkedInCallers{};
  AllocaInst *Kept = nullptr, *Returned = nullptr, *Result = nullptr;
};

} // namespace

void emitControlFlow(WarpBuilder &B, Function &Body, const LoopInfo &Loops,
                     const Linearization &Flow) {
  ControlFlowEmitter(B, Body, Loops, Flow).emit();
}

} // namespace waste
