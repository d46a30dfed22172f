#include "rewriter/frontend/Unit.h"

#include "llvm/IR/Function.h"

using namespace llvm;

namespace waste {

FunctionTraits Declarations::traitsOf(const Function &Subject) const {
  if (auto Found = Functions.find(Subject.getName()); Found != Functions.end())
    return Found->second;
  bool ServesBoth = !Subject.isDeclaration() || Subject.isIntrinsic() ||
                    isDeviceLibraryFunction(Subject.getName());
  return {.Space = ServesBoth ? ExecutionSpace::HostDevice : ExecutionSpace::Host};
}

const VariableTraits *Declarations::variable(const GlobalValue &Subject) const {
  auto Found = Variables.find(Subject.getName());
  return Found == Variables.end() ? nullptr : &Found->second;
}

bool isBuiltinVariable(StringRef Name) {
  return is_contained<StringRef>({"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"},
                                 Name);
}

} // namespace waste
