// A function pointer in device memory outlives the code that stored it: the next kernel may run in
// another engine, from the JIT, with its own copy of every function. So a pointer is a place in a
// variable of the module, which no other module's pointer can equal, and an indirect call is a
// switch over the functions of its type. That also completes the call graph, lets virtual calls
// inline, and makes a bad pointer a report.
#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/Steps.h"

#include "llvm/ADT/MapVector.h"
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

/// Beyond this many cases in all, the calls of one type share a function that has their switch.
constexpr size_t MaxRepeatedCases = 200;

/// Without a Site, a bad pointer is reported at the call itself.
void expandCall(CallInst &Call, Constant *Base, ArrayRef<Callee> Callees, Value *Site = nullptr) {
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
  WASTE_CALL(B, __wasteBadCall, Site ? Site : createPrimitive(B, Primitive::Site));
  createPrimitive(B, Primitive::ExitThread);
  B.CreateUnreachable();

  for (const Callee &Candidate : Callees) {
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

/// The calls have one type.
void shareSwitch(ArrayRef<CallInst *> Calls, Constant *Base, ArrayRef<Callee> Callees) {
  FunctionType *Called = Calls.front()->getFunctionType();
  IRBuilder<> B(Called->getContext());
  SmallVector<Type *> Parameters{B.getPtrTy(), B.getPtrTy()};
  append_range(Parameters, Called->params());
  Function *Shared =
      Function::Create(FunctionType::get(Called->getReturnType(), Parameters, false),
                       GlobalValue::InternalLinkage, "waste_call", Calls.front()->getModule());
  Shared->setDoesNotThrow();
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Shared));
  CallInst *Only =
      B.CreateCall(Called, Shared->getArg(1),
                   SmallVector<Value *>(make_pointer_range(drop_begin(Shared->args(), 2))));
  B.CreateRet(Only->getType()->isVoidTy() ? nullptr : Only);
  expandCall(*Only, Base, Callees, Shared->getArg(0));

  for (CallInst *Call : Calls) {
    B.SetInsertPoint(Call);
    SmallVector<Value *> Arguments{createPrimitive(B, Primitive::Site), Call->getCalledOperand()};
    append_range(Arguments, Call->args());
    Call->replaceAllUsesWith(B.CreateCall(Shared, Arguments));
    Call->eraseFromParent();
  }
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
  DenseMap<FunctionType *, SmallVector<Callee, 0>> Callees;
  for (Function &F : M)
    if (uint64_t Number = functionNumber(F); Number && !F.isDeclaration())
      Callees[F.getFunctionType()].push_back(
          {&F, ConstantInt::get(Type::getInt64Ty(M.getContext()), Number)});

  MapVector<FunctionType *, SmallVector<CallInst *, 0>> Indirect;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && !Call->getCalledFunction() && !Call->isInlineAsm())
        Indirect[Call->getFunctionType()].push_back(Call);
  for (auto &[Type, Calls] : Indirect) {
    if ((Calls.size() - 1) * Callees[Type].size() > MaxRepeatedCases && !Type->isVarArg())
      shareSwitch(Calls, Base, Callees[Type]);
    else
      for (CallInst *Call : Calls)
        expandCall(*Call, Base, Callees[Type]);
  }
}

} // namespace waste
