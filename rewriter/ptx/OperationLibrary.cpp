#include "rewriter/ptx/OperationLibrary.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/Linker/Linker.h"

extern "C" const char WasteOperationBitcode[], WasteOperationBitcodeEnd[];

using namespace llvm;

namespace waste {

OperationLibrary::OperationLibrary(Module &User) : User(User) {
  StringRef Bitcode(WasteOperationBitcode, WasteOperationBitcodeEnd - WasteOperationBitcode);
  Library = cantFail(getLazyBitcodeModule({Bitcode, "operations"}, User.getContext()));
}

Function *OperationLibrary::declare(uint32_t Index) {
  auto *Defined = cast<Function>(
      Library->getNamedGlobal("Operations")->getInitializer()->getAggregateElement(Index));
  Defined->addFnAttr(Attribute::AlwaysInline);
  return cast<Function>(
      User.getOrInsertFunction(Defined->getName(), Defined->getFunctionType()).getCallee());
}

void OperationLibrary::link() {
  cantFail(Library->materializeMetadata());
  if (NamedMDNode *Flags = Library->getModuleFlagsMetadata())
    Flags->eraseFromParent();
  // Its functions take and give only numbers, so they suit any processor.
  Library->setTargetTriple(User.getTargetTriple());
  Library->setDataLayout(User.getDataLayout());
  if (Linker::linkModules(User, std::move(Library), Linker::LinkOnlyNeeded))
    report_fatal_error("cannot link the operations of PTX");
}

} // namespace waste
