#include "rewriter/lower/ScalarCode.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/Access.h"
#include "rewriter/lower/DebuggerVariables.h"
#include "rewriter/lower/MathCalls.h"
#include "rewriter/lower/Pieces.h"
#include "rewriter/lower/Products.h"
#include "rewriter/lower/Shadows.h"
#include "rewriter/lower/Waits.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace waste {
namespace {

class ScalarFunction {
public:
  /// With MayYield, threads take turns at volatile and atomic accesses. That keeps a warp in lock
  /// step for old code that counts on it.
  ScalarFunction(KernelCopy &Kernel, Function &F, bool MayYield)
      : Kernel(Kernel), F(F), B(F.getContext()), MayYield(MayYield) {}

  /// Returns the abi::CodeFlags that the function calls for.
  uint32_t lower() {
    SmallVector<Access> Accesses;
    SmallVector<CallInst *> Calls;
    for (Instruction &I : instructions(F)) {
      if (std::optional<Access> Found = Access::of(I))
        Accesses.push_back(*Found);
      else if (auto *Call = dyn_cast<CallInst>(&I))
        Calls.push_back(Call);
    }
    hoistLocals();
    B.SetInsertPointPastAllocas(&F);
    B.SetCurrentDebugLocation({});
    Block = WASTE_CALL(B, __wasteBlock);

    // A check moves the rest of its block, which is short if the last goes first.
    for (const Access &Found : reverse(Accesses))
      check(Found);
    for (const Access &Found : Accesses)
      unlockIfPrivate(*Found.Operation, Found);
    for (CallInst *Call : Calls) {
      B.SetInsertPoint(Call);
      if (Value *Result = lowerCall(*Call)) {
        // A waiting thread must go on in the line that a debugger showed it at.
        if (Kernel.program().Options.Debug && isa<CallInst>(Result))
          B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false), "nop", "", true));
        if (!Call->use_empty())
          Call->replaceAllUsesWith(Result);
        Call->eraseFromParent();
      }
    }
    return Flags;
  }

  CallInst *Block = nullptr;

private:
  /// A check splits its block, and a local variable must stay in the first.
  void hoistLocals() {
    BasicBlock &Entry = F.getEntryBlock();
    for (Instruction &I : make_early_inc_range(Entry))
      if (auto *Local = dyn_cast<AllocaInst>(&I);
          Local && Local->isStaticAlloca() && Local != &Entry.front())
        Local->moveBefore(Entry, Entry.begin());
  }

  void check(const Access &Checked) {
    Instruction *Operation = Checked.Operation;
    BasicBlock *Before = Operation->getParent();
    BasicBlock *After = Before->splitBasicBlock(Operation);
    Before->getTerminator()->eraseFromParent();
    B.SetInsertPoint(Before);
    B.SetCurrentDebugLocation(Operation->getDebugLoc());
    if (MayYield && (Operation->isVolatile() || Operation->isAtomic())) {
      WASTE_CALL(B, __wasteYield);
      Flags |= abi::Yields;
    }

    AccessCheck Check(B, Kernel, Block, Checked, {Checked.Object}, Checked.Size);
    Value *Offset = Check.offsetOf(Checked.Address);
    Value *Real = emitFastOrSlow(
        B, Check.admits(Offset), [&] { return B.CreatePtrAdd(Check.memory(), Offset); },
        [&] {
          return WASTE_CALL(B, __wasteResolve, Check.site(), Check.object(),
                            Check.asInteger(Checked.Address));
        });
    accessedPointer(*Operation)->set(Real);
    B.CreateBr(After);
    MergeBlockIntoPredecessor(After);
  }

  Value *lowerCall(CallInst &Call) {
    const Program &Whole = Kernel.program();
    if (isSleefCall(Call))
      return callSleef(B, Call, SmallVector<Value *>(Call.args()), Whole.Cpu,
                       Whole.Options.FastMath);
    if (Function *Callee = Call.getCalledFunction(); Callee && !Callee->isDeclaration())
      WASTE_CALL(B, __wasteCheckStack, Kernel.site(Call));
    std::optional<Primitive> Kind = primitiveCalledBy(Call);
    if (!Kind)
      return nullptr;
    if (Value *Fixed = Kernel.emitBlockValue(B, Block, Call))
      return Fixed;
    if (isMeeting(*Kind))
      return Kind == Primitive::PlacedProduct ? multiply(Call) : meet(Call);
    switch (*Kind) {
    case Primitive::Event:
      return WASTE_CALL(B, __wasteThreadEvent, Whole.EventSites[primitiveIndex(Call)],
                        Call.getOperand(1), Call.getOperand(2), Call.getOperand(3));
    case Primitive::Async: {
      Flags |= asyncFormOf(Call)->codeFlags();
      SmallVector<Value *> Arguments{Kernel.siteOfAsync(Call)};
      append_range(Arguments, drop_begin(Call.args(), AsyncOperandsAt));
      return WASTE_CALL(B, __wasteThreadAsync, Arguments);
    }
    case Primitive::Follow:
      return emitFollowForThread(B, Block, Call);
    case Primitive::Wait:
      Flags |= abi::HasWaits | abi::Yields;
      return WASTE_CALL(B, __wasteWait, Call.getOperand(0), Call.getOperand(1));
    case Primitive::Yield:
      Flags |= abi::Yields;
      return WASTE_CALL(B, __wasteSleep, ConstantPointerNull::get(B.getPtrTy()), B.getInt32(0));
    case Primitive::ExitThread:
      return WASTE_CALL(B, __wasteExitThread);
    default:
      return readThreadRegister(primitiveIndex(Call));
    }
  }

  Value *meet(CallInst &Call) {
    Flags |= abi::HasBarriers;
    auto [Meeting, Operands] = meetingCalledBy(Call);
    return WASTE_CALL(B, __wasteMeet, Kernel.siteOfMeeting(Call),
                      B.getInt32(static_cast<uint32_t>(Meeting)), Operands[0], Operands[1],
                      Operands[2]);
  }

  Value *multiply(CallInst &Call) {
    const unsigned Count = Call.arg_size() - PlacedFactors;
    AllocaInst *&Factors = FactorArrays[Count];
    if (!Factors)
      Factors = IRBuilder<>(&F.front().front()).CreateAlloca(ArrayType::get(B.getInt32Ty(), Count));
    for (auto [Index, Word] : enumerate(drop_begin(Call.args(), PlacedFactors)))
      B.CreateStore(Word, B.CreateConstGEP1_32(B.getInt32Ty(), Factors, Index));
    Value *Record = Call.getOperand(PlacedRecord), *Sums = Call.getOperand(PlacedSums);
    Value *NoWarp = ConstantPointerNull::get(B.getPtrTy());
    WASTE_CALL(B, __wasteOfferFactors, Record, NoWarp, B.getInt32(0), Factors, Sums);
    meet(Call);
    return WASTE_CALL(B, __wasteTakeSums, Record, NoWarp, B.getInt32(0), Sums);
  }

  Value *readThreadRegister(unsigned Register) {
    LoadInst *Read = loadField(B, B.getInt32Ty(), Block, offsetOfRegister(Register));
    setRegisterRange(*Read, Register);
    return Read;
  }

  KernelCopy &Kernel;
  Function &F;
  IRBuilder<> B;
  bool MayYield;
  uint32_t Flags = 0;
  DenseMap<unsigned, AllocaInst *> FactorArrays; ///< By length.
};

void tidy(KernelCopy &Kernel, Function &F) {
  Program &Whole = Kernel.program();
  F.removeFnAttr(Attribute::AlwaysInline);
  F.addFnAttr(Attribute::NoInline);
  if (Whole.Options.Debug)
    F.addFnAttr(Attribute::OptimizeNone);
  else if (!isTooLarge(F))
    Whole.Cpu.runPasses(F, "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg");
  describeForDebugger(Kernel, F);
}

bool hasInlinedCode(Function &F) {
  return any_of(instructions(F),
                [](Instruction &I) { return I.getDebugLoc() && I.getDebugLoc().getInlinedAt(); });
}

uint32_t lowerCallees(KernelCopy &Kernel, ArrayRef<Function *> Callees, bool MayYield) {
  uint32_t Flags = 0;
  for (Function *F : Callees) {
    Flags |= ScalarFunction(Kernel, *F, MayYield).lower();
    tidy(Kernel, *F);
  }
  return Flags;
}

} // namespace

EngineCode makeScalarCode(KernelCopy &Kernel) {
  Function &Body = Kernel.body();
  giveWayInLoops(Body, Kernel.program().Cpu);
  ScalarFunction Lowering(Kernel, Body, true);
  uint32_t Flags = Lowering.lower() | lowerCallees(Kernel, Kernel.callees(), true);

  Function *Entry = Kernel.createEntry(Body, "scalar");
  Entry->splice(Entry->end(), &Body);
  IRBuilder<> B(Lowering.Block);
  Value *Block = Entry->getArg(0);
  Body.getArg(0)->replaceAllUsesWith(
      loadFixedField(B, B.getPtrTy(), Block, offsetof(abi::Block, Params)));
  Lowering.Block->replaceAllUsesWith(Block);
  Lowering.Block->eraseFromParent();
  // All it does then is call the user's function, which alone should answer to the kernel's name.
  if (Kernel.program().Options.Debug && !hasInlinedCode(*Entry))
    stripDebugInfo(*Entry);
  tidy(Kernel, *Entry);
  return {Entry, 0, Flags};
}

void makeScalarCallees(KernelCopy &Kernel, ArrayRef<EngineCode> Callers) {
  SmallVector<Function *> Called =
      reachableFunctions(to_vector(map_range(Callers, std::mem_fn(&EngineCode::Entry))));
  const SmallPtrSet<Function *, 8> Scalar(Kernel.callees().begin(), Kernel.callees().end());
  erase_if(Called, [&](Function *F) { return !Scalar.contains(F); });
  lowerCallees(Kernel, Called, false);
}

} // namespace waste
