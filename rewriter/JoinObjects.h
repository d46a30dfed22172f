// Makes one object file of several.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace waste {

/// Takes and gives the files' contents. It runs the linker of HostCompiler.
llvm::Expected<std::string> joinObjects(llvm::StringRef HostCompiler,
                                        llvm::ArrayRef<std::string> Objects);

} // namespace waste
