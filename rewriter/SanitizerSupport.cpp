#include "rewriter/SanitizerSupport.h"

#include "clang/Basic/Sanitizers.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace waste {
namespace {

BasicBlock *defineWeakly(Function &Declared) {
  Declared.setLinkage(GlobalValue::WeakAnyLinkage);
  return BasicBlock::Create(Declared.getContext(), "", &Declared);
}

void setDefaultOptions(Module &Host, StringRef Hook, StringRef Options) {
  if (Host.getNamedValue(Hook))
    return;
  auto *Type = FunctionType::get(PointerType::getUnqual(Host.getContext()), false);
  IRBuilder<> B(defineWeakly(*Function::Create(Type, GlobalValue::ExternalLinkage, Hook, Host)));
  B.CreateRet(B.CreateGlobalString(Options));
}

/// Clang calls __tsan_memcpy and the like, which the library of GCC 12 lacks. These announce their
/// accesses themselves, since those that the C library makes are ignored.
void defineCheckedMove(Module &Host, StringRef Name) {
  Function *Move = Host.getFunction(("__tsan_" + Name).str());
  if (!Move || Move->use_empty() || !Move->isDeclaration())
    return;
  IRBuilder<> B(defineWeakly(*Move));
  Move->setVisibility(GlobalValue::HiddenVisibility);
  Value *To = Move->getArg(0), *From = Move->getArg(1), *Size = Move->getArg(2);
  auto Announce = [&](StringRef Service, Value *Address) {
    B.CreateCall(Host.getOrInsertFunction(Service, B.getVoidTy(), B.getPtrTy(), Size->getType()),
                 {Address, Size});
  };
  if (From->getType()->isPointerTy())
    Announce("__tsan_read_range", From);
  Announce("__tsan_write_range", To);
  B.CreateRet(
      B.CreateCall(Host.getOrInsertFunction(Name, Move->getFunctionType()), {To, From, Size}));
}

} // namespace

void addSanitizerSupport(Module &Host, const clang::SanitizerSet &Sanitizers) {
  using clang::SanitizerKind;
  // The leak checker guesses the size of the thread-local storage of a library that is opened at
  // run time, such as the JIT's LLVM, and crashes at exit when it has guessed wrongly.
  if (Sanitizers.hasOneOf(SanitizerKind::Address | SanitizerKind::Leak))
    setDefaultOptions(Host, "__lsan_default_options", "intercept_tls_get_addr=0");
  if (!Sanitizers.has(SanitizerKind::Thread))
    return;
  // It sees the calls that the runtime and OpenMP make of the C library, and not the atomic
  // operations that order them.
  setDefaultOptions(Host, "__tsan_default_options", "ignore_noninstrumented_modules=1");
  for (StringRef Name : {"memcpy", "memmove", "memset"})
    defineCheckedMove(Host, Name);
}

} // namespace waste
