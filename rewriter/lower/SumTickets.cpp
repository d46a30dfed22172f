// Tells the checks where a thread uses the sums of a `wgmma`, which it must have waited for.
//
// The start of a product gives a ticket, which goes wherever its sums are moved:
//
//   t = matrix_read(b); d = product(...)        u = phi(0, t)
//   e = phi(0, d)                         =>    uses_sums(u)
//   x = e * y                                   x = e * y
//
// Moves are no uses, since the GPU's compiler leaves the sums in their registers. Nor is arithmetic
// with constants, which LLVM may have moved above the wait.
#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Products.h"
#include "rewriter/lower/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace waste {
namespace {

bool passesOn(const Instruction &I) {
  if (isa<PHINode, SelectInst, InsertValueInst, InsertElementInst, ShuffleVectorInst>(I) ||
      I.getOpcode() == Instruction::Or)
    return true;
  return !I.mayReadOrWriteMemory() && !I.isTerminator() && !I.getType()->isVoidTy() &&
         count_if(I.operands(), std::not_fn(IsaPred<Constant>)) == 1;
}

/// Sums that go to a variable or to another function are lost sight of.
bool isUse(const Use &U) {
  const auto &I = *cast<Instruction>(U.getUser());
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return !isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand(), 0));
  if (primitiveCalledBy(I) == Primitive::Product) {
    const auto Form = std::bit_cast<abi::MatrixForm>(
        cast<ConstantInt>(I.getOperand(ProductForm))->getZExtValue());
    return !Form.has(abi::MatrixForm::BIsShared) ||
           U.getOperandNo() < ProductWords + Form.factorCount();
  }
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Call ? Callee && Callee->isDeclaration() && primitiveOf(*Callee) != Primitive::Event
              : !isa<ReturnInst>(I);
}

class TicketTaker {
public:
  explicit TicketTaker(Function &F) : F(F), B(F.getContext()) {}

  void run() {
    findCarriers();
    if (Carriers.empty())
      return;
    const ReversePostOrderTraversal<Function *> Blocks(&F);
    for (BasicBlock *Block : Blocks)
      for (Instruction &I : make_early_inc_range(*Block))
        if (Carriers.contains(&I) && !Tickets.contains(&I))
          Tickets[&I] = makeTicket(I);
    for (Instruction *Each : Carriers)
      if (auto *Phi = dyn_cast<PHINode>(Each); Phi && Tickets.contains(Phi))
        for (Use &Incoming : Phi->incoming_values())
          cast<PHINode>(Tickets[Phi])
              ->addIncoming(ticketOf(Incoming), Phi->getIncomingBlock(Incoming));
    // All words of a product mostly go the same way.
    SmallPtrSet<PHINode *, 8> Repeats;
    for (BasicBlock *Block : Blocks)
      EliminateDuplicatePHINodes(Block, Repeats);
    for (BasicBlock *Block : Blocks)
      markUses(*Block);
    for (PHINode *Each : Repeats)
      Each->eraseFromParent();
  }

private:
  void findCarriers() {
    for (BasicBlock &Block : F) {
      Instruction *Start = nullptr;
      for (Instruction &I : Block)
        if (std::optional<abi::AsyncForm> Form = asyncFormOf(I);
            Form && Form->Op == abi::AsyncOp::MatrixRead)
          Start = &I;
        else if (Start && primitiveCalledBy(I) == Primitive::Product)
          for (Value *Ticket = std::exchange(Start, nullptr); User * Word : I.users()) {
            Carriers.insert(cast<Instruction>(Word));
            Tickets[Word] = Ticket;
          }
    }
    for (size_t Next = 0; Next < Carriers.size(); ++Next)
      for (User *Each : Carriers[Next]->users())
        if (auto *I = cast<Instruction>(Each); passesOn(*I))
          Carriers.insert(I);
  }

  Value *ticketOf(Value *V) {
    Value *Found = Tickets.lookup(V);
    return Found ? Found : B.getInt64(0);
  }

  /// Later products have higher tickets.
  Value *makeTicket(Instruction &I) {
    B.SetInsertPoint(&I);
    if (auto *Phi = dyn_cast<PHINode>(&I))
      return B.CreatePHI(B.getInt64Ty(), Phi->getNumIncomingValues());
    if (auto *Choice = dyn_cast<SelectInst>(&I); Choice &&
                                                 !Choice->getCondition()->getType()->isVectorTy() &&
                                                 !Tickets.contains(Choice->getCondition()))
      return B.CreateSelect(Choice->getCondition(), ticketOf(Choice->getTrueValue()),
                            ticketOf(Choice->getFalseValue()));
    Value *Latest = nullptr;
    for (Value *Operand : I.operands())
      if (Value *Own = Tickets.lookup(Operand); Own && Own != Latest)
        Latest = Latest ? B.CreateBinaryIntrinsic(Intrinsic::umax, Latest, Own) : Own;
    return Latest ? Latest : B.getInt64(0);
  }

  void markUses(BasicBlock &Block) {
    SmallPtrSet<Value *, 8> Marked;
    for (Instruction &I : Block) {
      if (Carriers.contains(&I) || isa<PHINode>(I))
        continue;
      for (Use &Operand : I.operands())
        if (Value *Ticket = Tickets.lookup(Operand);
            Ticket && isUse(Operand) && Marked.insert(Ticket).second) {
          B.SetInsertPoint(&I);
          SmallVector<Value *> Arguments(size_t{AsyncOperandsAt} + abi::AsyncOperandCount,
                                         B.getInt64(0));
          Arguments[0] = B.getInt32(std::bit_cast<uint32_t>(abi::AsyncForm{abi::AsyncOp::UseSums}));
          Arguments[AsyncEventsAt] = B.getInt32(UINT32_MAX);
          Arguments[size_t{AsyncOperandsAt} + abi::Amount] = Ticket;
          createPrimitive(B, Primitive::Async, Arguments);
        }
    }
  }

  Function &F;
  IRBuilder<> B;
  SmallSetVector<Instruction *, 32> Carriers;
  DenseMap<Value *, WeakTrackingVH> Tickets;
};

} // namespace

void markUsesOfSums(Function &F) { TicketTaker(F).run(); }

} // namespace waste
