// The functions of devrt/ptx/Operations.def, as bitcode.
#pragma once

#include "llvm/IR/Module.h"

namespace waste {

class OperationLibrary {
public:
  explicit OperationLibrary(llvm::Module &User);

  /// Declares the one with this index in ptx::operations().
  llvm::Function *declare(uint32_t Index);

  /// Gives bodies to those that were declared, and ends the library's use.
  void link();

private:
  llvm::Module &User;
  std::unique_ptr<llvm::Module> Library;
};

} // namespace waste
