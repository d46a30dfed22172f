// NVRTC asks for the symbol behind an expression such as `fill<int>` by adding a pointer to it to
// the source. See devrt/base/abi/ModuleFileFormat.h.
#pragma once

#include "rewriter/frontend/DeviceSide.h"

namespace waste {

/// Removes the pointers, and returns the IR names of what they point to.
std::vector<std::string> takeNameRequests(llvm::Module &Code);

/// Their names in the device module; empty for one that is neither a kernel nor a device variable.
std::vector<std::string> answerNameRequests(llvm::ArrayRef<std::string> Requests,
                                            const Declarations &Declared, const DeviceSide &Device);

} // namespace waste
