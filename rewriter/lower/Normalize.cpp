#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/Promises.h"
#include "rewriter/lower/Steps.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace waste {
namespace {

/// Other threads write through `__restrict__` pointers between barriers, and a load moved above
/// its condition would be reported as an overrun.
AttributeMask falsePromises() {
  AttributeMask Mask;
  for (Attribute::AttrKind Kind :
       {Attribute::NoAlias, Attribute::Dereferenceable, Attribute::DereferenceableOrNull,
        Attribute::NonNull, Attribute::NoUndef, Attribute::Alignment})
    Mask.addAttribute(Kind);
  return Mask;
}

AttributeList withoutPromises(LLVMContext &Context, AttributeList List, unsigned ArgumentCount) {
  AttributeMask Mask = falsePromises();
  Mask.addAttribute(Attribute::ByVal);
  for (unsigned I = 0; I < ArgumentCount; ++I)
    List = List.removeParamAttributes(Context, I, Mask);
  // `__attribute__((const))` on a function that reads threadIdx or shuffles is common enough.
  return List.removeRetAttributes(Context, Mask).removeFnAttribute(Context, Attribute::Memory);
}

/// The copy that `byval` hides would read device addresses unchecked and untranslated.
void copyByValueArguments(Function &F) {
  const DataLayout &Layout = F.getDataLayout();
  for (Argument &Parameter : F.args()) {
    Type *Copied = Parameter.getParamByValType();
    if (!Copied)
      continue;
    IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
    AllocaInst *Copy = B.CreateAlloca(Copied);
    Copy->setAlignment(std::max(Copy->getAlign(), Parameter.getParamAlign().valueOrOne()));
    Parameter.replaceAllUsesWith(Copy);
    B.SetInsertPointPastAllocas(&F);
    B.SetCurrentDebugLocation({});
    B.CreateMemCpy(Copy, Copy->getAlign(), &Parameter, Layout.getABITypeAlign(Copied),
                   Layout.getTypeAllocSize(Copied));
  }
}

/// A lane may offer a shuffle a value that it never set.
void allowUndefinedArguments(CallInst &Call) {
  Function &Callee = *Call.getCalledFunction();
  for (unsigned I = 0; I < Call.arg_size() && !Callee.isIntrinsic(); ++I) {
    Call.removeParamAttr(I, Attribute::NoUndef);
    Callee.removeParamAttr(I, Attribute::NoUndef);
  }
}

void normalizeCalls(Function &F) {
  for (BasicBlock &Block : F)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
      changeToCall(Invoke);
  removeUnreachableBlocks(F);
  F.setPersonalityFn(nullptr);

  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call)
      continue;
    if (Call->getCalledFunction() && Call->getCalledFunction()->isDeclaration())
      allowUndefinedArguments(*Call);
    else
      Call->setAttributes(withoutPromises(F.getContext(), Call->getAttributes(), Call->arg_size()));
  }
}

/// Parameters are constant memory, which lets the optimizer read large ones in place.
void describeParams(Function &Entry, const KernelInfo &Info) {
  Entry.addParamAttr(0, Attribute::NoAlias);
  Entry.addParamAttr(0, Attribute::ReadOnly);
  Entry.addParamAttr(0, Attribute::getWithAlignment(Entry.getContext(), Align(64)));
  if (!Info.Parameters.empty())
    Entry.addDereferenceableParamAttr(0,
                                      Info.Parameters.back().Offset + Info.Parameters.back().Size);
}

void limitAlignment(Value &Pointer, Align Most) {
  for (User *Each : Pointer.users()) {
    if (isa<GetElementPtrInst>(Each))
      limitAlignment(*Each, Most);
    else if (auto *Read = dyn_cast<LoadInst>(Each))
      Read->setAlignment(std::min(Read->getAlign(), Most));
    else if (auto *Copy = dyn_cast<MemTransferInst>(Each); Copy && Copy->getRawSource() == &Pointer)
      Copy->setSourceAlignment(std::min(Copy->getSourceAlign().valueOrOne(), Most));
  }
}

/// Clang takes a struct that is passed in memory to be aligned as a slot of the stack. One that is
/// read in place among the parameters may have only the alignment of its type.
void alignArgumentsInPlace(Function &Entry) {
  constexpr Align StackSlot = Align::Constant<8>();
  for (Instruction &I : instructions(Entry)) {
    auto *Call = dyn_cast<CallInst>(&I);
    Function *Body = Call ? Call->getCalledFunction() : nullptr;
    if (!Body)
      continue;
    for (auto [Passed, Parameter] : zip(Call->args(), Body->args())) {
      int64_t Offset = 0;
      if (Passed->getType()->isPointerTy() &&
          GetPointerBaseWithConstantOffset(Passed, Offset, Entry.getDataLayout()) ==
              Entry.getArg(0) &&
          !isAligned(StackSlot, Offset))
        limitAlignment(Parameter, commonAlignment(StackSlot, Offset));
    }
  }
}

} // namespace

void normalize(Module &M) {
  markRestrictedParameters(M);
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases())) {
    Alias.replaceAllUsesWith(Alias.getAliasee());
    Alias.eraseFromParent();
  }
  for (GlobalVariable &Variable : M.globals()) {
    // The host may write a `const __constant__` variable.
    std::optional<SymbolInfo> Info = symbolInfo(Variable);
    if (Info && Info->Space != SymbolSpace::Global)
      Variable.setConstant(false);
    if (Info && Info->Space == SymbolSpace::Shared)
      Variable.setThreadLocal(false);
    Variable.setComdat(nullptr);
  }
  for (Function &F : M) {
    if (primitiveOf(F))
      describePrimitive(F);
    if (F.isDeclaration())
      continue;
    copyByValueArguments(F);
    F.setAttributes(withoutPromises(M.getContext(), F.getAttributes(), F.arg_size()));
    F.setDoesNotThrow();
    F.removeFnAttr(Attribute::OptimizeNone);
    F.setComdat(nullptr);
    F.setLinkage(GlobalValue::InternalLinkage);
    normalizeCalls(F);
    if (std::optional<KernelInfo> Info = kernelInfo(F)) {
      describeParams(F, *Info);
      alignArgumentsInPlace(F);
    }
  }
  M.getComdatSymbolTable().clear();
}

} // namespace waste
