// The parts of PTX that reach beyond one function of the source, and so wait for inlining.
#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ptx/Steps.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral ExitSymbol = "waste.ptx.exit";

SmallVector<Instruction *> usersIn(Function &F, Value &Used) {
  SmallVector<Instruction *> Found;
  for (User *Each : Used.users())
    if (auto *I = dyn_cast<Instruction>(Each); I && I->getFunction() == &F)
      Found.push_back(I);
  return Found;
}

void localizeRegisters(Function &F) {
  SmallVector<AllocaInst *> Slots;
  for (GlobalVariable &Register : F.getParent()->globals()) {
    if (!Register.getName().starts_with(LastingRegisterPrefix))
      continue;
    SmallVector<Instruction *> Users = usersIn(F, Register);
    if (Users.empty())
      continue;
    IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
    Slots.push_back(B.CreateAlloca(Register.getValueType()));
    B.CreateStore(Constant::getNullValue(Register.getValueType()), Slots.back());
    for (Instruction *Each : Users)
      Each->replaceUsesOfWith(&Register, Slots.back());
  }
  if (Slots.empty())
    return;
  DominatorTree Dominators(F);
  PromoteMemToReg(Slots, Dominators);
}

} // namespace

void requirePtxInlining(Module &M) {
  SetVector<Function *> Needed;
  auto AddUsers = [&](Value &Used) {
    for (User *Each : Used.users())
      if (auto *I = dyn_cast<Instruction>(Each))
        Needed.insert(I->getFunction());
  };
  if (Function *Exit = M.getFunction(ExitSymbol))
    AddUsers(*Exit);
  for (size_t Next = 0; Next < Needed.size(); ++Next)
    AddUsers(*Needed[Next]);
  for (GlobalVariable &Register : M.globals())
    if (Register.getName().starts_with(LastingRegisterPrefix))
      AddUsers(Register);
  for (Function *F : Needed) {
    F->removeFnAttr(Attribute::NoInline);
    F->addFnAttr(Attribute::AlwaysInline);
    F->addFnAttr(NeedsInliningAttribute);
  }
}

void finishPtx(Function &F) {
  localizeRegisters(F);
  Function *Exit = F.getParent()->getFunction(ExitSymbol);
  if (!Exit)
    return;
  for (Instruction *Call : usersIn(F, *Exit)) {
    if (!kernelInfo(F)) {
      cast<CallInst>(Call)->addFnAttr(
          Attribute::get(F.getContext(), PtxProblemAttribute,
                         "wastecc does not support 'exit' in a function that cannot be inlined"));
      continue;
    }
    BasicBlock *Block = Call->getParent();
    DebugLoc Place = Call->getDebugLoc();
    Block->erase(Call->getIterator(), Block->end());
    ReturnInst::Create(F.getContext(), Block)->setDebugLoc(Place);
  }
}

} // namespace waste
