// Writes and reads the format of devrt/base/abi/ModuleFileFormat.h.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace waste {

std::string printModuleFile(const llvm::Module &Device, llvm::ArrayRef<std::string> Names);

/// Links the modules that Text holds into one.
llvm::Expected<std::unique_ptr<llvm::Module>> parseModuleFile(llvm::StringRef Text,
                                                              llvm::LLVMContext &Context);

} // namespace waste
