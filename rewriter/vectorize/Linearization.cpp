#include "rewriter/vectorize/Linearization.h"

#include "rewriter/lower/Offsets.h"
#include "rewriter/target/Target.h"
#include "rewriter/vectorize/Callees.h"

#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace waste {
namespace {

/// Takes the block that became ready last, which keeps the arms of a branch together. A ready block
/// outside the current loop stays on the list until the whole loop has been placed.
SmallVector<BasicBlock *> compactOrder(Function &F, const LoopInfo &Loops) {
  auto IsBackEdge = [&](BasicBlock *From, BasicBlock *To) {
    return Loops.isLoopHeader(To) && Loops.getLoopFor(To)->contains(From);
  };
  DenseMap<BasicBlock *, unsigned> MissingEdges;
  for (BasicBlock &Block : F)
    for (BasicBlock *Successor : successors(&Block))
      MissingEdges[Successor] += !IsBackEdge(&Block, Successor);

  SmallVector<BasicBlock *> Order, Ready{&F.getEntryBlock()};
  const Loop *Current = nullptr;
  while (!Ready.empty()) {
    auto Next = find_if(reverse(Ready),
                        [&](BasicBlock *Block) { return !Current || Current->contains(Block); });
    if (Next == Ready.rend()) {
      Current = Current->getParentLoop();
      continue;
    }
    BasicBlock *Block = *Next;
    Ready.erase(std::next(Next).base());
    Order.push_back(Block);
    Current = Loops.getLoopFor(Block);
    for (BasicBlock *Successor : reverse(successors(Block)))
      if (!IsBackEdge(Block, Successor) && --MissingEdges[Successor] == 0)
        Ready.push_back(Successor);
  }
  // Lanes that have returned from a callee are parked there until all have.
  if (traitsOf(F) & HasWarpForm)
    if (auto *End = find_if(Order, [](auto *Block) { return isa<ReturnInst>(Block->back()); });
        End != Order.end())
      std::rotate(End, End + 1, Order.end());
  return Order;
}

} // namespace

void canonicalizeControlFlow(Function &F, Target &Cpu) {
  Cpu.runPasses(F, "lower-switch");
  EliminateUnreachableBlocks(F);
  Cpu.runPasses(F, "fix-irreducible,loop-simplify,lcssa");
  exposeOffsetsBehindPhis(F);
}

Linearization::Linearization(Function &F, const LoopInfo &Loops,
                             ArrayRef<BasicBlock *> PartingPoints)
    : Order(compactOrder(F, Loops)), Waiting(Order.size(), BitVector(Order.size())),
      MayBeEmpty(Order.size()), Mixes(Order.size()), Drops(Order.size()) {
  assert(Order.size() == F.size() && "every block is reachable, and every cycle is a loop");
  for (auto [Position, Block] : enumerate(Order)) {
    assert(succ_size(Block) <= 2 && "switches have been lowered");
    Positions[Block] = Position;
  }
  for (BasicBlock *Block : PartingPoints)
    Drops.set(positionOf(Block));
}

bool Linearization::update(function_ref<bool(const BasicBlock &)> HasDivergentBranch) {
  bool EverChanged = false;
  do {
    Changed = false;
    for (BasicBlock *Block : Order)
      visit(Block, HasDivergentBranch(*Block));
    EverChanged |= Changed;
  } while (Changed);
  return EverChanged;
}

void Linearization::visit(BasicBlock *Block, bool Diverges) {
  if (mayBeEmpty(Block) || succ_empty(Block))
    leave(Block, {}, false);

  SmallVector<BasicBlock *, 2> Forward;
  BasicBlock *Header = nullptr;
  for (BasicBlock *Successor : successors(Block)) {
    if (isBackEdge(Block, Successor))
      Header = Successor;
    else
      Forward.push_back(Successor);
  }

  BitVector LeftBehind = waitingDuring(Block);
  for (BasicBlock *Successor : Forward) {
    if (waitingDuring(Block)[positionOf(Successor)])
      set(Mixes, positionOf(Successor));
    if (Diverges)
      LeftBehind.set(positionOf(Successor));
    else
      leave(Block, Successor, !dropsLanes(Block));
  }
  // A latch goes on to its exit only once every lane has left, and some then have just arrived.
  if (Diverges)
    leave(Block, Forward, Header != nullptr);
  if (Header)
    addWaiting(positionOf(Header), LeftBehind);
}

BasicBlock *Linearization::sourceOfLanes(BasicBlock *Block) const {
  unsigned End = positionOf(Block), FirstEntry = End, FirstTarget = End;
  for (unsigned Start = End; Start > 0;) {
    for (BasicBlock *Before : predecessors(Order[Start])) {
      if (positionOf(Before) >= End)
        return nullptr;
      FirstEntry = std::min(FirstEntry, positionOf(Before));
    }
    --Start;
    if (succ_empty(Order[Start]) || Drops[Start])
      return nullptr;
    for (BasicBlock *After : successors(Order[Start])) {
      if (positionOf(After) > End)
        return nullptr;
      FirstTarget = std::min(FirstTarget, positionOf(After));
    }
    if (FirstEntry >= Start && FirstTarget > Start)
      return Order[Start];
  }
  return nullptr;
}

std::vector<BitVector> Linearization::reach(const LoopInfo &Loops) const {
  std::vector<BitVector> Reach(Order.size(), BitVector(Order.size()));
  for (BasicBlock *Block : reverse(Order)) {
    BitVector &Reached = Reach[positionOf(Block)];
    Reached.set(positionOf(Block));
    SmallVector<BasicBlock *> Later;
    for (BasicBlock *Successor : successors(Block)) {
      if (isBackEdge(Block, Successor))
        Loops.getLoopFor(Successor)->getExitBlocks(Later);
      else
        Later.push_back(Successor);
    }
    for (BasicBlock *Next : Later)
      Reached |= Reach[positionOf(Next)];
  }
  return Reach;
}

BasicBlock *Linearization::next(const BasicBlock *Block, ArrayRef<BasicBlock *> Targets) const {
  unsigned First = std::min<unsigned>(waitingDuring(Block).find_first(), Order.size());
  for (BasicBlock *Target : Targets)
    First = std::min(First, positionOf(Target));
  return First < Order.size() ? Order[First] : nullptr;
}

/// HasLanes says that the one target is sure to have some.
void Linearization::leave(const BasicBlock *Block, ArrayRef<BasicBlock *> Targets, bool HasLanes) {
  BasicBlock *Next = next(Block, Targets);
  if (!Next)
    return;
  BitVector Others = waitingDuring(Block);
  for (BasicBlock *Target : Targets)
    Others.set(positionOf(Target));
  Others.reset(positionOf(Next));
  addWaiting(positionOf(Next), Others);
  if (!HasLanes || Next != Targets.front())
    set(MayBeEmpty, positionOf(Next));
}

void Linearization::addWaiting(unsigned Position, const BitVector &More) {
  Changed |= More.test(Waiting[Position]);
  Waiting[Position] |= More;
}

void Linearization::set(BitVector &Flags, unsigned Position) {
  Changed |= !Flags[Position];
  Flags.set(Position);
}

} // namespace waste
