// Emits a kernel's blocks in the order of its Linearization.
//
// Each block has an inbox on the stack: the mask of the lanes that wait for it, and the values that
// they brought for its phis. An edge adds to the inbox of its target, and a block begins by taking
// what is in its own. Promoting the inboxes to registers afterwards yields the phis of the new
// control flow, which would be hard to place directly.
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/vectorize/Parting.h"
#include "rewriter/vectorize/WarpBuilder.h"
#include "rewriter/vectorize/WideValues.h"

#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace waste {
namespace {

class ControlFlowEmitter {
public:
  ControlFlowEmitter(WarpBuilder &B, Function &Body, const LoopInfo &Loops,
                     const Linearization &Flow)
      : B(B), Body(Body), Entry(*B.GetInsertBlock()->getParent()), Loops(Loops), Flow(Flow) {
    if (B.PartsLanes)
      WhenParked.emplace(Flow);
  }

  void emit() {
    B.defineUniform(Body.getArg(0),
                    loadFixedField(B, B.getPtrTy(), B.Block, offsetof(abi::Block, Params)));
    WarpStart = BasicBlock::Create(B.getContext(), "warp", &Entry);
    for (BasicBlock *Block : Flow.order())
      Inboxes[Block].Start = BasicBlock::Create(B.getContext(), Block->getName(), &Entry);
    WarpEnd = BasicBlock::Create(B.getContext(), "warp.done", &Entry);
    emitLoopOverWarps();
    for (BasicBlock *Block : Flow.order())
      emitBlock(*Block);

    DominatorTree Dominators(Entry);
    repairDominance(Dominators);
    PromoteMemToReg(Variables, Dominators);
  }

private:
  struct Inbox {
    BasicBlock *Start = nullptr;
    AllocaInst *Mask = nullptr;
    Value *Lanes = nullptr; ///< What the block found there.
    /// For each phi, a variable in place of each member.
    SmallVector<WarpValue, 0> Phis;
  };

  void emitLoopOverWarps() {
    B.CreateBr(WarpStart);
    B.SetInsertPoint(WarpStart);
    PHINode *Warp = B.CreatePHI(B.getPtrTy(), 2);
    bool RunsOneWarp = B.Flags & (abi::HasBarriers | abi::Yields);
    B.Warp = Warp;
    for (BasicBlock *Block : Flow.order())
      createInbox(*Block);
    Inbox &First = Inboxes[&Body.getEntryBlock()];
    Value *Lanes = B.getInt32(UINT32_MAX);
    if (!B.HasFullWarps)
      Lanes = loadFixedField(B, B.getInt32Ty(), Warp, offsetof(abi::Warp, Lanes));
    B.CreateStore(Lanes, First.Mask);
    B.CreateBr(First.Start);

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

  AllocaInst *createVariable(Constant *Initial) {
    Variables.push_back(B.createLocal(Initial->getType()));
    B.CreateStore(Initial, Variables.back());
    return Variables.back();
  }

  void createInbox(BasicBlock &Block) {
    Inbox &Box = Inboxes[&Block];
    Box.Mask = createVariable(B.getInt32(0));
    auto Create = [&](Type *Contents) { return createVariable(UndefValue::get(Contents)); };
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

  Value *read(Value *Variable) {
    return B.CreateLoad(cast<AllocaInst>(Variable)->getAllocatedType(), Variable);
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

    if (Flow.dropsLanes(&Block))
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

  void keepOnly(Value *Kept, const BasicBlock &Block) {
    for (unsigned Position : Flow.waitingDuring(&Block).set_bits()) {
      AllocaInst *Mask = Inboxes[Flow.order()[Position]].Mask;
      B.CreateStore(B.CreateAnd(read(Mask), Kept), Mask);
    }
    B.beginBlock(B.CreateAnd(B.Mask, Kept));
  }

  BasicBlock *startOf(BasicBlock *Block) { return Block ? Inboxes[Block].Start : WarpEnd; }

  void send(BasicBlock &From, BasicBlock *To, Value *Lanes) {
    Inbox &Box = Inboxes[To];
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
    Value *Taken = lanesWhere(B, Branch->getCondition());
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

  /// The warp may skip a definition and come to the start of a block that uses it, but then that
  /// block has no lanes either. So on such paths the value can be anything.
  void repairDominance(const DominatorTree &Dominators) {
    BasicBlock *IterationStart = WarpStart;
    ArrayRef<BasicBlock *> Ahead = Flow.order();
    for (BasicBlock &Emitted : Entry) {
      if (!Ahead.empty() && startOf(Ahead.front()) == &Emitted) {
        const Loop *Around = Loops.getLoopFor(Ahead.front());
        IterationStart = Around ? startOf(Around->getHeader()) : WarpStart;
        Ahead = Ahead.drop_front();
      }
      for (Instruction &I : Emitted)
        repairUses(I, IterationStart, Dominators);
    }
  }

  static void repairUses(Instruction &I, BasicBlock *IterationStart,
                         const DominatorTree &Dominators) {
    SmallVector<Use *> Broken;
    for (Use &U : I.uses())
      if (cast<Instruction>(U.getUser())->getParent() != I.getParent() &&
          !Dominators.dominates(&I, U))
        Broken.push_back(&U);
    if (Broken.empty())
      return;
    SSAUpdater Updater;
    Updater.Initialize(I.getType(), I.getName());
    Updater.AddAvailableValue(IterationStart, UndefValue::get(I.getType()));
    Updater.AddAvailableValue(I.getParent(), &I);
    for (Use *U : Broken)
      Updater.RewriteUse(*U);
  }

  WarpBuilder &B;
  Function &Body, &Entry;
  const LoopInfo &Loops;
  const Linearization &Flow;
  std::optional<NextEffects> WhenParked;
  BasicBlock *WarpStart = nullptr, *WarpEnd = nullptr;
  DenseMap<BasicBlock *, Inbox> Inboxes;
  SmallVector<AllocaInst *> Variables;
};

} // namespace

void emitControlFlow(WarpBuilder &B, Function &Body, const LoopInfo &Loops,
                     const Linearization &Flow) {
  ControlFlowEmitter(B, Body, Loops, Flow).emit();
}

} // namespace waste
