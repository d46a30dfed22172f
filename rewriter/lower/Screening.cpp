#include "rewriter/lower/Screening.h"

#include "rewriter/ir/DeviceModule.h"
#include "rewriter/lower/Steps.h"
#include "rewriter/ptx/Steps.h"

#include "llvm/IR/Constants.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace waste {

Screening::Screening(Module &Device) : MaxSharedSize(deviceOptions(Device).MaxSharedSize) {
  TimeTraceScope Timed("Screen kernels");
  if (MaxSharedSize == 0)
    MaxSharedSize = INT32_MAX;
  expandAsmStatements(Device);
  lowerFunctionPointers(Device);
  lowerLibraryCalls(Device);
  for (StringRef Name : {"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"})
    if (GlobalVariable *Builtin = Device.getNamedGlobal(Name))
      Builtin->setInitializer(Constant::getNullValue(Builtin->getValueType()));
  // These too are gone by the time of the real check.
  for (GlobalVariable &Register : Device.globals())
    if (Register.getName().starts_with(LastingRegisterPrefix))
      Register.setInitializer(Constant::getNullValue(Register.getValueType()));
  for (const Function &F : Device)
    if (errorToBool(checkSupported(F)))
      Doubtful.insert(&F);
  Reached.emplace(Device);
}

std::optional<uint32_t> Screening::sharedSizeIfFaultless(Function &Kernel) {
  uint64_t Size = 0;
  for (const GlobalObject *Symbol : Reached->from(&Kernel)) {
    if (Doubtful.contains(Symbol))
      return std::nullopt;
    if (!isa<GlobalVariable>(Symbol) || Symbol->isDeclaration())
      continue;
    if (std::optional<SymbolInfo> Info = symbolInfo(*Symbol);
        Info && Info->Space == SymbolSpace::Shared)
      Size += Symbol->getDataLayout().getTypeAllocSize(Symbol->getValueType());
  }
  return Size <= MaxSharedSize ? std::optional<uint32_t>(Size) : std::nullopt;
}

} // namespace waste
