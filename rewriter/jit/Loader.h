// Puts the JIT's object files into the process, and takes them out again.
#pragma once

#include "devrt/base/abi/JitABI.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace waste {

/// The plug-in's own file.
const char *plugInPath();

/// The address of Symbol in the loaded object, which stays loaded for as long as the result lives.
llvm::Expected<std::shared_ptr<const void>> loadObject(std::unique_ptr<llvm::MemoryBuffer> Object,
                                                       llvm::StringRef Symbol,
                                                       const abi::JitSettings &Settings);

} // namespace waste
