// A function pointer in device memory outlives the code that stored it: the next kernel may run in
// another engine, from the JIT, with its own copy of every function. So a pointer is a place in a
// variable of the module, which no other module's pointer can equal, and an indirect call is a
// switch over the functions of its type. That also completes the call graph, lets virtual calls
// inline, and makes a bad pointer a report.
#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/Steps.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace waste {
namespace {

/// Pointers to members keep a flag in the lowest bit.
constexpr uint64_t NumberSpacing = 16;

constexpr StringLiteral NumberAttribute = "waste.number";

struct Callee {
  Function *Code;
  ConstantInt *Number;
};

void expandCall(CallInst &Call, Constant *Base, ArrayRef<Callee> Callees) {
  Function *Caller = Call.getFunction();
  BasicBlock *Before = Call.getParent();
  BasicBlock *After = Before->splitBasicBlock(&Call);
  Before->getTerminator()->eraseFromParent();
  auto NewBlock = [&] { return BasicBlock::Create(Call.getContext(), "", Caller, After); };

  IRBuilder<> B(&Call);
  PHINode *Result = Call.use_empty() ? nullptr : B.CreatePHI(Call.getType(), 0);
  B.SetInsertPoint(Before);
  SwitchInst *Switch =
      B.CreateSwitch(B.CreatePtrDiff(B.getInt8Ty(), Call.getCalledOperand(), Base), NewBlock());
  B.SetInsertPoint(Switch->getDefaultDest());
  WASTE_CALL(B, __wasteBadCall, createPrimitive(B, Primitive::Site));
  createPrimitive(B, Primitive::ExitThread);
  B.CreateUnreachable();

  for (const Callee &Candidate : Callees) {
    if (Candidate.Code->getFunctionType() != Call.getFunctionType())
      continue;
    B.SetInsertPoint(NewBlock());
    Switch->addCase(Candidate.Number, B.GetInsertBlock());
    CallInst *Direct = B.CreateCall(Candidate.Code, SmallVector<Value *>(Call.args()));
    Direct->setAttributes(Call.getAttributes());
    B.CreateBr(After);
    if (Result)
      Result->addIncoming(Direct, B.GetInsertBlock());
  }
  if (Result)
    Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

/// Gives a library function whose address is taken a body to point at.
void wrapIfAddressTaken(Function &F) {
  if (!F.hasAddressTaken() || F.isVarArg())
    return;
  Function *Wrapper = Function::Create(F.getFunctionType(), GlobalValue::InternalLinkage,
                                       F.getName() + ".wrapper", F.getParent());
  F.replaceUsesWithIf(Wrapper, [](Use &U) {
    auto *Call = dyn_cast<CallInst>(U.getUser());
    return !Call || !Call->isCallee(&U);
  });
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", Wrapper));
  Value *Result = B.CreateCall(&F, SmallVector<Value *>(make_pointer_range(Wrapper->args())));
  B.CreateRet(Result->getType()->isVoidTy() ? nullptr : Result);
}

/// Without the variable, as in the bitcode of older objects, pointers count from null.
Constant *baseOfAddresses(Module &M) {
  if (Constant *Base = M.getNamedGlobal(FunctionAddressesName))
    return Base;
  return ConstantPointerNull::get(PointerType::getUnqual(M.getContext()));
}

} // namespace

void reserveFunctionAddresses(Module &M) {
  uint64_t Count = count_if(M, [](const Function &F) { return F.hasAddressTaken(); });
  if (Count == 0)
    return;
  Type *Room = ArrayType::get(Type::getInt8Ty(M.getContext()), (Count + 1) * NumberSpacing);
  auto *Addresses = cast<GlobalVariable>(M.getOrInsertGlobal(FunctionAddressesName, Room));
  Addresses->setInitializer(Constant::getNullValue(Room));
  Addresses->setLinkage(GlobalValue::InternalLinkage);
  Addresses->setAlignment(Align(NumberSpacing));
}

void numberFunctions(Module &M) {
  Constant *Base = baseOfAddresses(M);
  uint64_t Next = 0;
  for (Function &F : M) {
    F.removeDeadConstantUsers();
    if (F.isDeclaration() && (isDeviceLibraryFunction(F.getName()) || symbolInfo(F)))
      wrapIfAddressTaken(F);
    if (!F.hasAddressTaken())
      continue;
    ConstantInt *Number = ConstantInt::get(Type::getInt64Ty(M.getContext()), Next += NumberSpacing);
    F.replaceUsesWithIf(
        ConstantExpr::getGetElementPtr(Type::getInt8Ty(M.getContext()), Base, Number,
                                       Base->isNullValue() ? GEPNoWrapFlags::none()
                                                           : GEPNoWrapFlags::inBounds()),
        [&](Use &U) {
          auto *Call = dyn_cast<CallInst>(U.getUser());
          return !isa<BlockAddress>(U.getUser()) &&
                 (!Call || !Call->isCallee(&U) || Call->getFunctionType() != F.getFunctionType());
        });
    F.addFnAttr(NumberAttribute, std::to_string(Next));
  }
}

uint64_t functionNumber(const Function &F) {
  return F.getFnAttributeAsParsedInteger(NumberAttribute);
}

void lowerFunctionPointers(Module &M) {
  numberFunctions(M);
  Constant *Base = baseOfAddresses(M);
  SmallVector<Callee> Callees;
  for (Function &F : M)
    if (uint64_t Number = functionNumber(F); Number && !F.isDeclaration())
      Callees.push_back({&F, ConstantInt::get(Type::getInt64Ty(M.getContext()), Number)});

  SmallVector<CallInst *> Indirect;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && !Call->getCalledFunction() && !Call->isInlineAsm())
        Indirect.push_back(Call);
  for (CallInst *Call : Indirect)
    expandCall(*Call, Base, Callees);
}

} // namespace waste
