// What a command line asks for, checked and translated into the terms of the tools that do the
// work.
#pragma once

#include "driver/Inputs.h"
#include "driver/Toolkit.h"
#include "rewriter/Compile.h"

namespace waste {

/// In the order of the work. If several are asked for, the earliest counts.
enum class Goal : uint8_t {
  Dependencies,
  Preprocessed,
  PlainCpp,
  ModuleFile,
  Objects,
  Archive,
  DeviceLink,
  Program,
};

struct Request {
  const llvm::opt::ArgList &Args;
  Toolkit Kit;
  std::vector<Input> Inputs;
  Goal Wanted;
  std::string HostCompiler;
  Words HostFlags;    ///< For C and C++ sources.
  CompileJob CudaJob; ///< All that CUDA sources have in common.
};

/// For the processor that the host compiler makes code for.
llvm::Expected<Toolkit> toolkitFor(const llvm::opt::ArgList &Args);

llvm::Expected<Request> understand(const llvm::opt::ArgList &Args, const Toolkit &Kit);

/// The flags that C++ and CUDA sources get, and C sources do not.
Words cppFlags(const llvm::opt::ArgList &Args);

} // namespace waste
